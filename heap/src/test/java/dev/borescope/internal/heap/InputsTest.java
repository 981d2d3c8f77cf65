package dev.borescope.internal.heap;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.borescope.heap.HeapDump;
import dev.borescope.heap.HeapObject;
import dev.borescope.internal.codecs.hprof.HeapTag;
import dev.borescope.internal.codecs.hprof.RecordTag;
import dev.borescope.internal.heap.analysis.Warnings;
import dev.borescope.internal.heap.graph.OpenOptions;
import dev.borescope.internal.heap.store.Progress;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The forms that a dump's file can have. */
class InputsTest {
  private static final int WHOLE = 1 << 20;

  @TempDir Path directory;

  @Test
  void theFirstVersionHasOneRecordAndNoEnd() throws IOException {
    HeapDump dump = open(TestDump.chain().unsegmented());
    assertThat(dump.warnings()).isEmpty();
    assertThat(dump.object(1).orElseThrow().retainedBytes()).isEqualTo(32);
  }

  @Test
  void androidHasItsOwnRootsHeapsAndArraysWithoutValues() throws IOException {
    TestDump android =
        new TestDump(4).heapSwitch().array(1, 1, 2).root(HeapTag.ROOT_INTERNED_STRING, 1);
    android
        .longs(HeapTag.PRIMITIVE_ARRAY_WITHOUT_DATA, 2, 1000)
        .root(HeapTag.UNREACHABLE, 3)
        .array(3, 0);
    HeapDump dump = open(android.bytes("1.0.3", WHOLE));
    assertThat(dump.object(1).orElseThrow().retainedBytes()).isEqualTo(16 + 8016);
    assertThat(dump.object(2).orElseThrow().elements()).isEmpty();
    assertThat(dump.object(3).orElseThrow().isReachable()).isFalse();
  }

  @Test
  void eachOfSeveralDumpsCanBeOpened() throws IOException {
    ByteArrayOutputStream both = new ByteArrayOutputStream();
    both.write(TestDump.chain().bytes("1.0.2", WHOLE));
    both.write(TestDump.chain().array(3, 0).bytes("1.0.2", WHOLE));
    Path file = Files.write(directory.resolve("both"), both.toByteArray());
    assertThat(HeapDump.open(file).object(3)).isEmpty();
    assertThat(HeapDump.open(file, 2, null).object(3)).isPresent();
    assertThat(HeapDump.open(file).warnings()).containsExactly("This is dump 1 of 2 in the file.");
    assertThatThrownBy(() -> HeapDump.open(file, 3, null)).hasMessageContaining("from 1 to 2");
  }

  @Test
  void readsGzipWithManyMembers() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    for (byte one : TestDump.chain().bytes("1.0.2", WHOLE)) {
      try (OutputStream member = new GZIPOutputStream(packed)) {
        member.write(one);
      }
    }
    HeapDump dump = open(packed.toByteArray());
    assertThat(dump.warnings()).isEmpty();
    assertThat(dump.object(1).orElseThrow().retainedBytes()).isEqualTo(32);
    assertThat(open(Arrays.copyOf(packed.toByteArray(), packed.size() - 100)).warnings())
        .singleElement()
        .asString()
        .contains("cut off");
  }

  /** The array's values are a hole in the file, so it takes no room. */
  @Test
  void anArrayAndItsRecordMayHaveOverTwoGigabytes() throws IOException {
    int length = 400_000_000;
    byte[] start = TestDump.chain().longs(HeapTag.PRIMITIVE_ARRAY, 3, length).bytes("1.0.2", WHOLE);
    byte[] holder = new TestDump(4).array(4, 1, 3).root(HeapTag.ROOT_UNKNOWN, 4).records();
    byte[] rest = Arrays.copyOfRange(holder, new TestDump(4).records().length, holder.length);
    int values = start.length - TestDump.RECORD_HEADER;
    int segment =
        values - TestDump.chain().longs(HeapTag.PRIMITIVE_ARRAY, 3, length).records().length;
    ByteBuffer.wrap(start)
        .putInt(segment - Integer.BYTES, (int) (values - segment + 8L * length + rest.length));
    Path file = Files.write(directory.resolve("huge"), Arrays.copyOf(start, values));
    try (FileChannel out = FileChannel.open(file, WRITE)) {
      ByteBuffer end = ByteBuffer.allocate(Long.BYTES + rest.length + TestDump.RECORD_HEADER);
      out.write(
          end.putLong(42).put(rest).put((byte) RecordTag.HEAP_DUMP_END).clear(),
          values + 8L * (length - 1));
    }
    HeapDump dump = HeapDump.open(file);
    assertThat(dump.warnings()).isEmpty();
    assertThat(dump.object(4).orElseThrow().retainedBytes()).isEqualTo(16 + 16 + 8L * length);
    List<Object> elements = dump.object(3).flatMap(HeapObject::elements).orElseThrow();
    assertThat(elements.get(length - 1)).isEqualTo(42L);
  }

  /** HotSpot writes (2^32 - 1 - 18) / 8 of a longer array's longs. */
  @Test
  void anArrayThatTheJvmCutIsWarnedOf() throws IOException {
    for (int length : new int[] {536_870_908, 536_870_909}) {
      TestDump dump = new TestDump(8).longs(HeapTag.PRIMITIVE_ARRAY_WITHOUT_DATA, 8, length);
      List<String> warnings = open(dump.bytes("1.0.2", WHOLE)).warnings();
      assertThat(warnings).hasSize(length % 2).allMatch(line -> line.contains("an array at 4 GiB"));
      OpenOptions file = new OpenOptions(directory.resolve("dump"), 1, null, Progress.NONE);
      assertThat(Warnings.of(file.open())).isEqualTo(warnings);
      assertThat(Warnings.of(file.census(), 1)).isEqualTo(warnings);
    }
  }

  /** Release 0.1.0 wrote version 3, in a file that is sound in all other ways. */
  @Test
  void anOlderIndexIsRebuiltWithoutAWord() throws IOException {
    open(TestDump.chain().bytes("1.0.2", WHOLE));
    Path index = directory.resolve("dump.borescope-index");
    byte[] current = Files.readAllBytes(index);
    FileTime stamp = Files.getLastModifiedTime(index);
    byte[] older = current.clone();
    older[6] = 3;
    Files.delete(index);
    Files.setLastModifiedTime(Files.write(index, older), stamp);

    assertThat(HeapDump.open(directory.resolve("dump")).warnings()).isEmpty();
    assertThat(Files.readAllBytes(index)[6]).isGreaterThan((byte) 3).isEqualTo(current[6]);
  }

  @Test
  void aCutDumpGivesWhatItHolds() throws IOException {
    byte[] whole = TestDump.chain().bytes("1.0.2", WHOLE);
    HeapDump dump = open(Arrays.copyOf(whole, whole.length - 20));
    assertThat(dump.warnings()).singleElement().asString().contains("cut off");
    assertThat(dump.object(1).orElseThrow().isReachable()).isTrue();
    assertThat(dump.object(2)).isEmpty();
  }

  @Test
  void aLengthThatTheFileCannotHoldIsRefused() {
    for (TestDump dump :
        List.of(
            TestDump.chain().array(3, Integer.MAX_VALUE),
            TestDump.chain().longs(HeapTag.PRIMITIVE_ARRAY, 3, Integer.MAX_VALUE))) {
      assertThatThrownBy(() -> open(dump.bytes("1.0.2", WHOLE)))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("claims");
      assertThat(directory.toFile().list()).containsExactly("dump");
    }
  }

  private HeapDump open(byte[] bytes) throws IOException {
    Files.deleteIfExists(directory.resolve("dump"));
    return HeapDump.open(Files.write(directory.resolve("dump"), bytes));
  }
}

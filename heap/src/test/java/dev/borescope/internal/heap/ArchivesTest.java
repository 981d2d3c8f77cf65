package dev.borescope.internal.heap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.borescope.heap.HeapDump;
import dev.borescope.internal.heap.dump.DumpFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Dumps as the usual programs pack them. The packed file's name never says what it is. */
class ArchivesTest {
  private static final int ARRAYS = 400;

  @TempDir Path directory;

  @BeforeEach
  void writeMembers() throws IOException {
    Random random = new Random(1);
    TestDump large = TestDump.chain();
    for (int at = 0; at < ARRAYS; at++) {
      byte[] values = new byte[1000];
      random.nextBytes(values);
      large.values(10 + at, values);
    }
    Files.write(directory.resolve("a"), large.bytes("1.0.2", 1 << 20));
    Files.write(directory.resolve("b"), TestDump.chain().array(3, 0).bytes("1.0.2", 1 << 20));
    Files.writeString(directory.resolve("log.hprof"), "no dump");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "bzip2 -1 <a",
        "split -b 150000 --filter 'bzip2 -1' a",
        "zstd --zstd=wlog=14 <a",
        "split -b 150000 --filter zstd a",
        "zip -q - log.hprof a | cat",
        "zip -q0 z.zip log.hprof a && cat z.zip",
        "zip -qfz z.zip a && cat z.zip",
        "tar -c log.hprof a",
        "tar -cz log.hprof a",
        "tar -c a | zstd --zstd=wlog=14",
        "split -b 1000 --filter gzip a >g && head -c 5 g >broken && zip -q - broken g | cat"
      })
  void aWholeFileGivesAllAndACutOneWarnsOrIsRefused(String command) throws Exception {
    byte[] packed = pack(command);
    // The second time it comes from the index.
    Path file = write(packed);
    for (HeapDump dump : List.of(HeapDump.open(file), HeapDump.open(file))) {
      assertThat(dump.warnings()).isEmpty();
      assertThat(dump.object(10 + ARRAYS - 1)).isPresent();
    }
    assertThat(DumpFile.isJvmDump(file)).isTrue();

    HeapDump most = HeapDump.open(write(Arrays.copyOf(packed, packed.length * 9 / 10)));
    assertThat(most.warnings()).singleElement().asString().contains("dump is cut off");
    assertThat(most.object(10 + ARRAYS / 4)).isPresent();
    Random random = new Random(2);
    for (int length : new int[] {4, 9, 40, random.nextInt(600), random.nextInt(90_000)}) {
      try {
        assertThat(HeapDump.open(write(Arrays.copyOf(packed, length))).warnings()).isNotEmpty();
      } catch (IOException refusal) {
        assertThat(refusal).hasMessageMatching(".*(cut off|not an HPROF).*");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"bzip2 -1 <a", "zstd <a", "zip -q - a | cat", "tar -cz a", "gzip <a"})
  void aChangedByteIsNoticed(String command) throws Exception {
    byte[] packed = pack(command);
    packed[packed.length / 2] ^= 1;
    assertThatThrownBy(() -> HeapDump.open(write(packed)))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("cannot read");
  }

  @Test
  void eachOfSeveralDumpsIsNamedAndCanBeChosen() throws Exception {
    byte[] packed = pack("tar -cz b log.hprof a");
    Path file = write(packed);
    assertThat(HeapDump.open(file).object(3)).isPresent();
    assertThat(HeapDump.open(file).warnings())
        .containsExactly("This is dump 1 of 2 in the archive, b; --dump N picks another.");
    assertThat(HeapDump.open(file, 2, null).object(10)).isPresent();
    assertThatThrownBy(() -> HeapDump.open(file, 3, null)).hasMessageContaining("from 1 to 2");
    assertThat(HeapDump.open(write(Arrays.copyOf(packed, packed.length / 2))).warnings())
        .anyMatch(warning -> warning.startsWith("The archive is cut off after"));
  }

  @Test
  void whatCannotBeOpenedSaysWhy() throws Exception {
    assertRefused(pack("zip -q - log.hprof | cat"), "holds no HPROF heap dump");
    assertRefused(pack("zstd <log.hprof"), "is not an HPROF heap dump");
    assertRefused(pack("zip -q -P word - a | cat"), "encryption");
    assertRefused(pack("gzip <b | gzip | gzip | gzip | gzip | gzip | gzip"), "layers deep");
  }

  /** Each has 64 GiB of zeros, in zstd's blocks of one repeated byte. */
  @Test
  void bombsAreRefusedAndLeaveNothing() throws Exception {
    ByteBuffer zeros = ByteBuffer.allocate(6 + (4 << 19)).order(ByteOrder.LITTLE_ENDIAN);
    zeros.putInt(0xFD2FB528).put((byte) 0).put((byte) 0x58);
    while (zeros.hasRemaining()) {
      zeros.putInt(128 << 13 | 1 << 1 | (zeros.remaining() == 4 ? 1 : 0));
    }
    Files.write(directory.resolve("zeros"), zeros.array());
    assertRefused(zeros.array(), "is not an HPROF heap dump");
    assertRefused(pack("head -c 31 a | zstd; cat zeros"), "before its heap dump begins");
    assertRefused(
        pack("truncate -s 64G big && tar -c big | head -c 512 | zstd; cat zeros"),
        "times its size");
  }

  private void assertRefused(byte[] packed, String cause) throws IOException {
    Path file = write(packed);
    assertThatThrownBy(() -> HeapDump.open(file))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(cause);
    assertThat(directory.toFile().list()).noneMatch(name -> name.contains("borescope"));
  }

  private byte[] pack(String command) throws IOException, InterruptedException {
    Process shell = new ProcessBuilder("sh", "-c", command).directory(directory.toFile()).start();
    byte[] packed = shell.getInputStream().readAllBytes();
    assertThat(shell.waitFor())
        .as(new String(shell.getErrorStream().readAllBytes(), UTF_8))
        .isZero();
    return packed;
  }

  private Path write(byte[] bytes) throws IOException {
    return Files.write(Files.createTempFile(directory, "packed", ""), bytes);
  }
}

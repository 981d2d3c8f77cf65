package dev.borescope.internal.heap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.borescope.internal.codecs.hprof.HeapTag;
import dev.borescope.internal.heap.analysis.Branch;
import dev.borescope.internal.heap.analysis.Folding;
import dev.borescope.internal.heap.analysis.Leaks;
import dev.borescope.internal.heap.analysis.Members;
import dev.borescope.internal.heap.analysis.Paths;
import dev.borescope.internal.heap.analysis.Route;
import dev.borescope.internal.heap.analysis.Suspect;
import dev.borescope.internal.heap.analysis.Waste;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.OpenOptions;
import dev.borescope.internal.heap.store.Progress;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The questions that read objects by the block, on more of them than a block holds. */
class ScansTest {
  private static final int COUNT = 10_000;
  private static final int FIRST = 10;

  @TempDir Path directory;

  /** Lengths lie around the eight bytes that are read at once, and past those that are sketched. */
  @Test
  void arraysAreCopiesOnlyIfEveryByteIsEqual() throws IOException {
    Random random = new Random(1);
    TestDump dump = holder();
    Map<ByteBuffer, Long> copies = new HashMap<>();
    for (int at = 0; at < COUNT; at++) {
      byte[] values = new byte[random.nextInt(70)];
      if (values.length > 0) {
        values[random.nextInt(values.length)] = (byte) random.nextInt(-2, 2);
      }
      dump.values(FIRST + at, values);
      copies.merge(ByteBuffer.wrap(values), 1L, Long::sum);
    }
    copies.values().removeIf(count -> count == 1);

    Waste.Part<Waste.Duplicate> found = Waste.of(open(dump), COUNT).duplicateArrays();
    assertThat(found.rows().stream().map(row -> row.copies() + " of " + row.length()).sorted())
        .containsExactlyElementsOf(
            copies.entrySet().stream()
                .map(group -> group.getValue() + " of " + group.getKey().capacity())
                .sorted()
                .toList());
  }

  /** Every third element is an array like its holder, which has the bytes in its place. */
  @Test
  void smallChildrenAreFoldedCountedAndRouted() throws IOException {
    TestDump dump = holder();
    int wrapped = 0;
    for (int at = 0; at < COUNT; at++) {
      int object = FIRST + at;
      if (at % 3 == 1) {
        dump.array(object, 1, object + COUNT).values(object + COUNT, new byte[4]);
        wrapped++;
      } else {
        dump.values(object, new byte[at == 9000 ? 20 : 4]);
      }
    }
    Heap heap = open(dump);
    long bytes = 16L * COUNT + 16;

    Branch top = Folding.openedAt(heap, heap.find(1), 10, 10);
    assertThat(top.nested()).isZero();
    assertThat(top.children())
        .extracting(Branch::className, Branch::objects, Branch::retainedBytes)
        .containsExactly(
            tuple("byte[]", (long) COUNT - wrapped, bytes - 16L * wrapped),
            tuple("Node[]", (long) wrapped, 32L * wrapped),
            tuple("java.lang.Class", 1L, 0L));
    Branch opened = Folding.openedAt(heap, 0, 10, 10).children().get(0);
    assertThat(opened.nested()).isEqualTo(wrapped);
    assertThat(opened.children())
        .extracting(Branch::id, Branch::objects, Branch::retainedBytes)
        .containsExactly(tuple("0x" + Integer.toHexString(FIRST + 9000), (long) COUNT, bytes));

    Suspect suspect = Leaks.of(heap, 0.05, 10, null).suspects().get(0);
    assertThat(suspect.pile()).isEqualTo(new Suspect.Pile("byte[]", COUNT, null, null));
    assertThat(suspect.contents().get(0).shallowBytes()).isEqualTo(bytes);

    assertThat(Paths.toClass(heap, "byte[]", false, 10).routes())
        .extracting(Route::objects)
        .containsExactly((long) COUNT);
  }

  /**
   * Each element is an array of one byte array, and one in a hundred has a further array between.
   */
  @Test
  void foldedGroupsAreOpenedAndTheirMembersListed() throws IOException {
    TestDump dump = holder();
    for (int at = 0; at < COUNT; at++) {
      int object = FIRST + at;
      dump.array(object, 1, object + (at % 100 == 0 ? 2 : 1) * COUNT);
      if (at % 100 == 0) {
        dump.array(object + 2 * COUNT, 1, object + COUNT);
      }
      dump.values(object + COUNT, new byte[at == 7001 ? 100 : at == 300 ? 52 : 4]);
    }
    Heap heap = open(dump);
    long bytes = 16L * COUNT + 96 + 48;

    Branch group = Folding.openedAt(heap, heap.find(1), 10, 10).children().get(0);
    assertThat(List.of(group.objects(), group.nested(), group.shallowBytes()))
        .containsExactly((long) COUNT, COUNT / 100L, 16L * (COUNT + COUNT / 100));
    assertThat(group.children())
        .extracting(Branch::className, Branch::objects, Branch::retainedBytes)
        .containsExactly(tuple("byte[]", (long) COUNT, bytes));
    assertThat(Folding.openedAt(heap, heap.find(1), 1, 10).children().get(0).children()).isEmpty();

    Branch members = Members.of(heap, 0, "byte[]", true, 2);
    assertThat(members.children())
        .extracting(row -> Integer.decode(row.id()) - FIRST - COUNT, Branch::retainedBytes)
        .containsExactly(tuple(7001, 112L), tuple(300, 64L));
    assertThat(List.of(members.moreObjects(), members.moreBytes()))
        .containsExactly(COUNT - 2L, 16L * (COUNT - 2));
    assertThat(Members.of(heap, 0, "byte[]", false, 2).children()).isEmpty();
  }

  private static TestDump holder() {
    return new TestDump(4)
        .array(1, COUNT, IntStream.range(FIRST, FIRST + COUNT).toArray())
        .root(HeapTag.ROOT_UNKNOWN, 1);
  }

  private Heap open(TestDump dump) throws IOException {
    Path file = Files.write(directory.resolve("dump"), dump.bytes("1.0.2", 1 << 20));
    return new OpenOptions(file, 1, null, Progress.NONE).open();
  }
}

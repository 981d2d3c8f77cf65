package dev.borescope.internal.heap;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.codecs.hprof.HeapTag;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.OpenOptions;
import dev.borescope.internal.heap.store.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReferrersTest {
  @TempDir Path directory;

  private final List<String> steps = new ArrayList<>();

  /** With nulls, repeats and garbage, and with working arrays on the heap and in files. */
  @Test
  void theyAreTheReferencesReversed() throws IOException {
    for (int seed = 0; seed < 20; seed++) {
      Random random = new Random(seed);
      int size = 2 + random.nextInt(600);
      List<TreeSet<Long>> expected = Stream.generate(TreeSet<Long>::new).limit(size).toList();
      TestDump dump = new TestDump(seed % 2 == 0 ? 4 : 8).root(HeapTag.ROOT_UNKNOWN, 1);
      for (int node = size - 1; node > 0; node--) {
        int[] targets = random.ints(random.nextInt(50) == 0 ? 2000 : seed % 4, 0, size).toArray();
        dump.array(node, targets.length, targets);
        for (int target : targets) {
          expected.get(target).add((long) node);
        }
      }
      Path file = Files.write(directory.resolve("graph" + seed), dump.bytes("1.0.2", 1 << 20));
      OpenOptions options = new OpenOptions(file, 1, null, Progress.NONE, seed % 3 == 0 ? 0 : -1);
      for (Heap heap : List.of(options.open(), options.open())) {
        for (int node = 1; node < size; node++) {
          assertThat(ids(heap, node))
              .as("seed %d, node %d", seed, node)
              .isEqualTo(List.copyOf(expected.get(node)));
        }
      }
    }
  }

  @Test
  void theyAreStoredWhenAskedForAndReusedOnlyWhileSound() throws IOException {
    Path file = Files.write(directory.resolve("a"), TestDump.chain().bytes("1.0.2", 1 << 20));
    Path stored = directory.resolve("a.borescope-referrers");
    Heap heap = open(file);
    assertThat(stored).doesNotExist();
    assertThat(ids(heap, 2)).containsExactly(1L);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(stored)))
        .isEqualTo("rw-------");
    assertThat(ids(open(file), 2)).containsExactly(1L);
    assertThat(steps).isEmpty();

    FileTime time = Files.getLastModifiedTime(stored);
    byte[] bytes = Files.readAllBytes(stored);
    bytes[bytes.length - 1] ^= 1;
    Files.setLastModifiedTime(Files.write(stored, bytes), time);
    assertThat(ids(open(file), 2)).containsExactly(1L);
    assertThat(steps).containsOnly("indexing referrers");

    Files.copy(stored, heap.opening.indexFile(), REPLACE_EXISTING, COPY_ATTRIBUTES);
    assertThat(ids(open(file), 2)).containsExactly(1L);

    Files.write(file, TestDump.chain().array(3, 1, 2).bytes("1.0.2", 1 << 20));
    assertThat(ids(open(file), 2)).containsExactly(1L, 3L);
  }

  @Test
  void theyAreFoundEvenIfTheyCannotBeKept() throws IOException {
    Path file = Files.write(directory.resolve("a"), TestDump.chain().bytes("1.0.2", 1 << 20));
    Files.createDirectories(directory.resolve("a.borescope-referrers/taken"));
    Heap heap = open(file);

    assertThat(ids(heap, 2)).containsExactly(1L);
    assertThat(heap.notes).singleElement().asString().contains("could not be kept");
    assertThat(directory.toFile().list()).hasSize(3);
  }

  private Heap open(Path file) {
    steps.clear();
    return new OpenOptions(file, 1, null, (step, done, total) -> steps.add(step)).open();
  }

  private static List<Long> ids(Heap heap, long id) {
    int[] referrers = heap.referrers().of(heap.find(id)).toIntArray();
    assertThat(referrers).isSorted();
    return Arrays.stream(referrers).mapToObj(heap::id).sorted().toList();
  }
}

package dev.borescope.internal.heap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.heap.analysis.Selection;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.OpenOptions;
import dev.borescope.internal.heap.store.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SelectionTest {
  @Test
  void anExactNameBeatsOneThatDiffersByADollar(@TempDir Path directory) throws IOException {
    TestDump dump = new TestDump(4).virtualThread(1, 0).renameClasses("a/b/c", "a/b$c");
    Path file = Files.write(directory.resolve("a"), dump.bytes("1.0.2", 1 << 20));
    Heap heap = new OpenOptions(file, 1, null, Progress.NONE).open();

    assertThat(Selection.className(heap, "a.b$c")).isEqualTo("a.b$c");
    assertThat(Selection.className(heap, "a.b.c")).isEqualTo("a.b.c");
    assertThat(Selection.className(heap, "a/b$c")).isEqualTo("a.b$c");
  }
}

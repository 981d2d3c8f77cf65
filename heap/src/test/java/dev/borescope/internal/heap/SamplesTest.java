package dev.borescope.internal.heap;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.borescope.internal.heap.analysis.Classes;
import dev.borescope.internal.heap.analysis.Item;
import dev.borescope.internal.heap.analysis.Overview;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Opening;
import dev.borescope.internal.heap.store.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Other people's dumps, against the answers of Eclipse MAT. */
class SamplesTest {
  private static final Path SAMPLES = Path.of("../../shared/heap/samples");

  @Test
  void everyExpectedNumberIsReproduced(@TempDir Path indexes) throws IOException {
    if (!Files.isDirectory(SAMPLES)) {
      System.err.println("The public heap dumps are not tested: there is no " + SAMPLES);
      abort("no samples");
    }
    List<String> sections =
        List.of(Files.readString(SAMPLES.resolve("EXPECTED.md")).split("\n## ", -1));
    assertThat(sections).hasSizeGreaterThan(2);
    for (String section : sections.subList(2, sections.size())) {
      Path file = SAMPLES.resolve(section.lines().findFirst().orElseThrow());
      Heap heap = new Opening(file, 1, indexes, Progress.NONE).open();
      Overview all = Overview.of(heap);
      Classes classes =
          Classes.of(
              heap, new Classes.Query(null, Classes.Grouping.CLASS, Classes.Order.SHALLOW, 3));
      assertThat(section)
          .contains(
              "**"
                  + all.objects()
                  + " objects, "
                  + all.classes()
                  + " classes, "
                  + all.roots()
                  + " roots, used heap "
                  + all.usedBytes()
                  + "**; "
                  + all.topLevelObjects()
                  + " top",
              "Unreachable: "
                  + all.unreachableObjects()
                  + " objects, "
                  + all.unreachableBytes()
                  + " ",
              classes.classes().stream()
                  .map(row -> "`" + row.name() + "` " + row.objects() + ", " + row.shallowBytes())
                  .collect(joining("; ")));
      assertThat(all.largest()).hasSize(5);
      for (Item item : all.largest()) {
        assertThat(section)
            .contains(
                "| "
                    + item.id()
                    + " | "
                    + item.shallowBytes()
                    + " | "
                    + item.retainedBytes()
                    + " |");
      }
    }
  }
}

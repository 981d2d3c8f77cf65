package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Layout;
import dev.borescope.internal.heap.dump.Outline;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Tree;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dump in a few figures. All but the unreachable ones are of reachable objects. */
public record Overview(
    String format,
    @Nullable String time,
    long objects,
    long classes,
    long roots,
    long usedBytes,
    long unreachableObjects,
    long unreachableBytes,
    long topLevelObjects,
    Layout layout,
    List<Item> largest) {
  private static final int LARGEST = 5;

  public static Overview of(Heap heap) {
    Tree tree = heap.tree;
    List<Integer> largest = new ArrayList<>();
    long least = -1;
    long topLevel = 0;
    for (int position = 1; position <= heap.reachableCount(); position = tree.end(position)) {
      topLevel++;
      if (tree.retained(position) > least) {
        largest.add(position);
        largest.sort((one, other) -> Long.compare(tree.retained(other), tree.retained(one)));
        if (largest.size() > LARGEST) {
          least = tree.retained(largest.remove(LARGEST));
        }
      }
    }
    long classes = 0;
    for (Type type : heap.types.all()) {
      classes += heap.isReachable(heap.graph.classObject(type.index)) ? 1 : 0;
    }
    Outline outline = heap.outline;
    return new Overview(
        "HPROF "
            + outline.version().strip()
            + (outline.isText() ? "" : ", " + outline.idSize() + "-byte ids"),
        outline.isText() ? null : Instant.ofEpochSecond(outline.timeMillis() / 1000).toString(),
        heap.reachableCount(),
        classes,
        heap.facts.statedRoots(),
        heap.usedBytes(),
        heap.graph.size - 1L - heap.reachableCount(),
        heap.facts.bytes() - heap.usedBytes(),
        topLevel,
        heap.facts.layout(),
        largest.stream().map(position -> Item.of(heap, tree.object(position))).toList());
  }
}

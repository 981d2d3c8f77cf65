package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Tree;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import org.jspecify.annotations.Nullable;

/** The containers in one field of a pile's objects, such as the history of each account. */
final class Nested {
  final IntArrayList containers = new IntArrayList();
  long bytes;

  private Nested() {}

  /**
   * Returns those that take half of a finding or more, or null.
   *
   * @param outer the containers of the pile itself
   */
  static @Nullable Nested in(LeakScene scene, Finding finding, IntArrayList outer) {
    Heap heap = scene.heap();
    Tree tree = heap.tree;
    IntOpenHashSet own = new IntOpenHashSet();
    long[] ownCounts = new long[heap.types.size()];
    for (int container : outer.toIntArray()) {
      for (int layer : scene.containers().layers(container).toIntArray()) {
        ownCounts[heap.graph.type(layer)] += own.add(layer) ? 1 : 0;
      }
    }
    boolean[] isWanted = new boolean[heap.types.size()];
    boolean hasAny = false;
    Inside inside = Inside.of(heap, finding);
    for (int at = 0; at < inside.types().size(); at++) {
      int type = inside.types().getInt(at);
      isWanted[type] =
          scene.containers().isContainerType(type) && inside.counts().getLong(at) > ownCounts[type];
      hasAny |= isWanted[type];
    }
    Long2ObjectLinkedOpenHashMap<Nested> byField = new Long2ObjectLinkedOpenHashMap<>();
    int[] ranges = hasAny ? finding.ranges(tree).toIntArray() : new int[0];
    for (int range = 0; range < ranges.length; range += 2) {
      for (int at = ranges[range]; at < ranges[range + 1]; at++) {
        if (isWanted[tree.type(at)]
            && tree.end(at) <= ranges[range + 1]
            && !own.contains(tree.object(at))) {
          Nested nested =
              byField.computeIfAbsent(
                  scene.holders().field(tree.object(at)), (long field) -> new Nested());
          nested.containers.add(tree.object(at));
          nested.bytes += tree.retained(at);
          at = tree.end(at) - 1;
        }
      }
    }
    for (Nested nested : byField.values()) {
      if (2 * nested.bytes >= finding.bytes) {
        return nested;
      }
    }
    return null;
  }
}

package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The reachable objects of a class, those that retain most first.
 *
 * @param subclassObjects those of its subclasses, which are not counted or listed
 */
public record Instances(
    String className, long objects, long shallowBytes, long subclassObjects, List<Row> instances) {
  /**
   * One of them.
   *
   * @param size that of a string, an array or a collection
   * @param value its value or its first fields, if they were asked for
   */
  public record Row(Item object, String holder, @Nullable Long size, @Nullable String value) {}

  public static Instances of(Heap heap, String text, int limit, boolean showsValues) {
    boolean[] wanted = Selection.types(heap, text);
    String name = Selection.className(heap, text);
    long objects = 0;
    long bytes = 0;
    long below = 0;
    for (Type type : heap.types.all()) {
      if (wanted[type.index]) {
        objects += heap.histogram.count(type.index);
        bytes += heap.histogram.shallow(type.index);
      } else if (type.isA(name)) {
        below += heap.histogram.count(type.index);
      }
    }
    IntComparator smallerFirst =
        (one, other) -> {
          int order = Long.compare(heap.retained(one), heap.retained(other));
          return order != 0 ? order : Integer.compare(other, one);
        };
    IntHeapPriorityQueue largest = new IntHeapPriorityQueue(smallerFirst);
    heap.forEachReachable(
        wanted,
        object -> {
          if (largest.size() < limit) {
            largest.enqueue(object);
          } else if (smallerFirst.compare(object, largest.firstInt()) > 0) {
            largest.dequeueInt();
            largest.enqueue(object);
          }
        });
    Values values = new Values(heap);
    List<Row> rows = new ArrayList<>();
    while (!largest.isEmpty()) {
      int object = largest.dequeueInt();
      rows.add(
          new Row(
              Item.of(heap, object),
              Paths.holderAndStrength(heap, object),
              Values.size(heap, object),
              showsValues ? values.summary(object) : null));
    }
    Collections.reverse(rows);
    return new Instances(name, objects, bytes, below, rows);
  }
}

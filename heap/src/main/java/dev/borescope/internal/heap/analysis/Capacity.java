package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a kind of collection keeps its size and its array.
 *
 * @param arrayField empty if it has no array
 * @param slotsPerElement how many slots it needs for each, just before it grows
 */
record Capacity(String className, String sizeField, String arrayField, double slotsPerElement) {
  private static final String CONCURRENT_MAP = "java.util.concurrent.ConcurrentHashMap";
  private static final double HASHED = 4 / 3.0;
  private static final List<Capacity> KNOWN =
      List.of(
          new Capacity("java.util.ArrayList", "size", "elementData", 1),
          new Capacity("java.util.Vector", "elementCount", "elementData", 1),
          new Capacity("java.util.PriorityQueue", "size", "queue", 1),
          new Capacity("java.util.ArrayDeque", "tail", "elements", 1),
          new Capacity("java.util.HashMap", "size", "table", HASHED),
          new Capacity("java.util.WeakHashMap", "size", "table", HASHED),
          new Capacity("java.util.Hashtable", "count", "table", HASHED),
          new Capacity("java.util.IdentityHashMap", "size", "table", 3),
          new Capacity(CONCURRENT_MAP, "baseCount", "table", HASHED),
          new Capacity("java.util.LinkedList", "size", "", 0),
          new Capacity("java.util.TreeMap", "size", "", 0));

  /** Since JDK 9, Properties leaves the fields of its Hashtable unused. */
  static @Nullable Capacity of(Type type) {
    for (Capacity known : KNOWN) {
      if (type.isA(known.className)
          && !(type.isA("java.util.Properties") && type.field("map") != null)) {
        Field size = type.field(known.sizeField);
        return size == null || size.slot() >= 0 ? null : known;
      }
    }
    return null;
  }

  /** The size of a collection that keeps count, or of a set or view with one behind it. */
  static @Nullable Long sizeOf(Heap heap, int object) {
    int wrapped = Contents.wrapped(heap, object);
    int collection = wrapped == 0 ? object : wrapped;
    Capacity capacity = of(heap.type(collection));
    return capacity == null ? null : Long.valueOf(capacity.size(heap, collection));
  }

  /** The same, or the length of an array. Neither takes a walk of the elements. */
  static @Nullable Long sizeOrLength(Heap heap, int object) {
    return heap.type(object).isArray()
        ? Long.valueOf(heap.arrayLength(object))
        : sizeOf(heap, object);
  }

  long size(Heap heap, int collection) {
    if (sizeField.equals("tail")) {
      return Contents.dequeSize(heap, collection);
    }
    long size = heap.number(collection, sizeField, 0);
    int cells = className.equals(CONCURRENT_MAP) ? heap.follow(collection, "counterCells") : 0;
    for (long at = 0; heap.isObjectArray(cells) && at < heap.arrayLength(cells); at++) {
      size += heap.number(heap.slot(cells, at), "value", 0);
    }
    return size;
  }
}

package dev.borescope.internal.heap.query;

import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Finds the rows of the table {@code refs}, for one query. A join on {@code target} searches a
 * list's array once for each element, so a long array that is searched often is sorted, in 8 bytes
 * an element.
 */
final class References {
  private static final int LEAST_SORTED_LENGTH = 1 << 10;

  /** So many scans take about as long as a sort. */
  private static final int MOST_SCANS = 64;

  record Reference(int source, int slot, int target) {}

  private final Heap heap;
  private final Int2IntOpenHashMap scans = new Int2IntOpenHashMap();

  /** By array: each element, then its slot. */
  private final Int2ObjectOpenHashMap<long[]> sorted = new Int2ObjectOpenHashMap<>();

  References(Heap heap) {
    this.heap = heap;
  }

  Stream<Reference> from(int source) {
    return scan(source, 0);
  }

  Stream<Reference> between(int source, int target) {
    long[] elements = sorted.get(source);
    if (elements == null) {
      boolean isLong =
          heap.isObjectArray(source) && heap.arrayLength(source) >= LEAST_SORTED_LENGTH;
      if (!isLong || scans.addTo(source, 1) < MOST_SCANS) {
        return scan(source, target);
      }
      elements = sort(source);
      sorted.put(source, elements);
    }
    Stream.Builder<Reference> found = Stream.builder();
    int first = Arrays.binarySearch(elements, (long) target << Integer.SIZE);
    for (int at = first < 0 ? ~first : first;
        at < elements.length && elements[at] >> Integer.SIZE == target;
        at++) {
      found.add(new Reference(source, (int) elements[at], target));
    }
    return found.build();
  }

  /** An object's references to another, or to any if that is 0. */
  private Stream<Reference> scan(int source, int only) {
    Stream.Builder<Reference> found = Stream.builder();
    long first = heap.graph.firstSlot(source);
    for (int slot = 0, target; (target = heap.graph.slot(first + slot)) >= 0; slot++) {
      if (target != 0 && (only == 0 || target == only)) {
        found.add(new Reference(source, slot, target));
      }
    }
    return found.build();
  }

  private long[] sort(int array) {
    LongArrayList found = new LongArrayList();
    for (int slot = 0, target; (target = heap.slot(array, slot)) >= 0; slot++) {
      if (target != 0) {
        found.add((long) target << Integer.SIZE | slot);
      }
    }
    long[] elements = found.toLongArray();
    Arrays.sort(elements);
    return elements;
  }
}

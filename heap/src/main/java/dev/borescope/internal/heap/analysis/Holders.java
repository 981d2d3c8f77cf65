package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntLinkedOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the containers that hold objects which none of them retains. */
final class Holders {
  private static final int SAMPLE = 64;
  private static final int REACH = 12;

  /** A smaller container, in an object of which there are many, is a detail of that object. */
  private static final int LEAST_SIZE = 16;

  /**
   * The containers in one field.
   *
   * @param held how many of the {@code sampled} objects they hold
   */
  record Holder(long field, IntSet containers, int held, int sampled) {}

  private final Heap heap;
  private final Containers containers;
  private final Sharing sharing;

  Holders(Heap heap, Containers containers) {
    this.heap = heap;
    this.containers = containers;
    sharing = new Sharing(heap, heap.paths, false);
  }

  /** Those that hold a quarter or more of some objects, the one with the most first. */
  List<Holder> of(IntArrayList objects) {
    int[] sample = Finding.spread(objects, SAMPLE).toIntArray();
    Map<Long, Holder> byField = new LinkedHashMap<>();
    for (int object : sample) {
      IntArrayList referrers = sharing.otherReferrers(object);
      referrers.add(0, heap.paths.before(object));
      Set<Long> seen = new HashSet<>();
      for (int referrer : referrers.toIntArray()) {
        int container = from(referrer);
        if (container != 0) {
          long field = field(container);
          Holder known = byField.get(field);
          IntSet all = known == null ? new IntLinkedOpenHashSet() : known.containers;
          all.add(container);
          int held = (known == null ? 0 : known.held) + (seen.add(field) ? 1 : 0);
          byField.put(field, new Holder(field, all, held, sample.length));
        }
      }
    }
    List<Holder> holders = new ArrayList<>(byField.values());
    holders.removeIf(holder -> 4 * holder.held < sample.length);
    holders.sort((one, other) -> other.held - one.held);
    return holders;
  }

  /** The nearest container on the way up from an object, itself included, or 0. */
  int from(int start) {
    int detail = 0;
    int object = start;
    for (int step = 0; step < REACH && object != 0 && !isJunction(heap, object); step++) {
      int container = containers.around(object);
      object = heap.paths.before(container == 0 ? object : container);
      if (container != 0) {
        if (object == 0
            || isJunction(heap, object)
            || heap.histogram.count(heap.graph.type(object)) < LEAST_SIZE
            || containers.size(container) >= LEAST_SIZE) {
          return container;
        }
        detail = detail == 0 ? container : detail;
      }
    }
    return detail;
  }

  /** Equal for objects that are in the same field of like owners. */
  long field(int object) {
    int owner = heap.paths.before(object);
    return owner == 0
        ? -object
        : Labels.childKey(0, Labels.link(heap, owner, object), Labels.likeness(heap, owner));
  }

  /** Unrelated things meet in a class, a thread or a loader. */
  static boolean isJunction(Heap heap, int object) {
    return heap.described(object) != null || Labels.isThreadOrLoader(heap.type(object));
  }
}

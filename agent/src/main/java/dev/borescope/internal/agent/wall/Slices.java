package dev.borescope.internal.agent.wall;

import java.util.List;
import java.util.Set;
import java.util.Spliterator;
import java.util.function.Consumer;

/**
 * Cuts a concurrent hash set into equal ranges of its table, at the cost of one range. A virtual
 * thread's hash is its id, so those that start together share a range, and would be seen all at
 * once or not at all. The last cuts are therefore made by id, which scatters them.
 */
final class Slices {
  /**
   * A table never shrinks, so it may be far larger than its members need. Reading these takes 10
   * µs.
   */
  private static final int LOG_MAX_BINS = 14;

  /** Each doubles the members that are read for one that is kept. */
  private static final int MAX_CUTS_BY_ID = 4;

  private Slices() {}

  /** How many of a set's cuts can be made by {@link #hasId}. The others are by {@link #add}. */
  static int cutsById(Set<?> set, int cuts) {
    return Math.min(MAX_CUTS_BY_ID, cuts - leastCuts(set));
  }

  /** Whether an id is in one of 2^cuts slices, chosen by the low bits of a number. */
  static boolean hasId(int cuts, long number, long id) {
    // Multiples of the golden ratio spread any run of ids evenly.
    long slice = Long.rotateLeft(id * 0x9E3779B97F4A7C15L, cuts);
    return ((slice ^ number) & ((1L << cuts) - 1)) == 0;
  }

  /** The logarithm of how many slices it takes to keep each one's range short. */
  static int leastCuts(Set<?> set) {
    int cuts = -LOG_MAX_BINS;
    for (Spliterator<?> rest = set.spliterator(); rest.trySplit() != null; ) {
      cuts++;
    }
    return Math.max(0, cuts);
  }

  /** The logarithm of how many slices leave no more than so many members in each. */
  static int cutsFor(long members, long perSlice) {
    return members <= perSlice
        ? 0
        : Long.SIZE - Long.numberOfLeadingZeros((members - 1) / perSlice);
  }

  /** Adds the members of one of 2^cuts slices, chosen by the low bits of a number. */
  static void add(Set<?> set, int cuts, long number, List<Object> to) {
    Spliterator<?> slice = set.spliterator();
    for (int cut = 0; cut < cuts; cut++) {
      Spliterator<?> upper = slice.trySplit();
      if ((number >>> cut & 1) != 0) {
        // A single bin stays in the lower half.
        if (upper == null) {
          return;
        }
        slice = upper;
      }
    }
    slice.forEachRemaining(
        new Consumer<Object>() {
          @Override
          public void accept(Object member) {
            to.add(member);
          }
        });
  }
}

package dev.borescope.internal.agent.time;

import dev.borescope.internal.agent.instrument.RawAccess;
import org.jspecify.annotations.Nullable;

/** A million slots that cost memory only where they are used. Any thread may fill an empty one. */
final class SparseArray<T> {
  private static final int BITS = 5;
  private static final int FAN_OUT = 1 << BITS;
  private static final int TOP_SHIFT = 3 * BITS;

  static final int LENGTH = FAN_OUT << TOP_SHIFT;

  /** What a new slot may cost at worst. */
  static final int BRANCH_BYTES = 3 * (16 + 4 * FAN_OUT);

  private final @Nullable Object[] root = new Object[FAN_OUT];

  /** Null for an empty slot, and for an index out of range. */
  @SuppressWarnings("unchecked") // The last level holds only what putIfAbsent was given.
  @Nullable T get(int index) {
    Object node = index >= 0 && index < LENGTH ? root : null;
    for (int shift = TOP_SHIFT; shift >= 0 && node != null; shift -= BITS) {
      node = ((Object[]) node)[(index >> shift) & (FAN_OUT - 1)];
    }
    return (T) node;
  }

  /** Returns whichever value the slot then has. */
  @SuppressWarnings("unchecked") // As above.
  T putIfAbsent(int index, T value) {
    Object node = root;
    for (int shift = TOP_SHIFT; shift >= 0; shift -= BITS) {
      Object[] slots = (Object[]) node;
      int slot = (index >> shift) & (FAN_OUT - 1);
      if (slots[slot] == null) {
        RawAccess.replace(slots, slot, null, shift == 0 ? value : new Object[FAN_OUT]);
      }
      node = slots[slot];
    }
    return (T) node;
  }
}

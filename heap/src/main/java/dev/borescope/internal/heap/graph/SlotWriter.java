package dev.borescope.internal.heap.graph;

import dev.borescope.internal.heap.dump.Addresses;
import dev.borescope.internal.heap.store.Output;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Writes one thread's share of a {@link Graph}'s slots, in blocks that it claims. Each block starts
 * with the end of an empty list, so slot 0 is one.
 */
final class SlotWriter {
  private static final int WINDOW = 1 << 10;

  private final Output out;
  private final Addresses addresses;
  private final AtomicLong claimed;
  private final int blockSlots;

  private final int[] window = new int[WINDOW];
  private int count;

  // The ids in the window. They are looked up together, and so wait for memory together.
  private final long[] ids = new long[WINDOW];
  private final int[] places = new int[WINDOW];
  private int idCount;

  private long next;
  private long blockEnd;

  SlotWriter(Output out, Addresses addresses, AtomicLong claimed, int blockSlots) {
    this.out = out;
    this.addresses = addresses;
    this.claimed = claimed;
    this.blockSlots = blockSlots;
  }

  /** Returns the first of so many slots, which the caller must then put. */
  long reserve(long slots) {
    if (next + slots > blockEnd) {
      claimBlock(slots);
    }
    next += slots;
    return next - slots;
  }

  void put(int slot) {
    window[count++] = slot;
    if (count == WINDOW) {
      writeWindow();
    }
  }

  void putId(long id) {
    ids[idCount] = id;
    places[idCount] = count;
    idCount += id == 0 ? 0 : 1;
    put(0);
  }

  /** Fills the block with nulls, which belong to no list. */
  void finish() {
    writeWindow();
    out.putZeros((blockEnd - next) * Integer.BYTES);
    out.flush();
  }

  private void claimBlock(long slots) {
    finish();
    long length = (slots / blockSlots + 1) * blockSlots;
    next = claimed.getAndAdd(length);
    blockEnd = next + length;
    out.seek(next++ * Integer.BYTES);
    put(~0);
  }

  private void writeWindow() {
    for (int at = 0; at < idCount; at++) {
      window[places[at]] = addresses.numberOf(ids[at]);
    }
    out.putInts(window, count);
    count = 0;
    idCount = 0;
  }
}

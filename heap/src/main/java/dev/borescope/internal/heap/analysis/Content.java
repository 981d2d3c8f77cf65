package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.store.Mapped;
import it.unimi.dsi.fastutil.HashCommon;

/** Where an object's content is in the dump. Only those of one kind can be equal. */
record Content(int kind, long start, long length) {
  private static final long MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;

  /** Covers the first bytes, up to a limit, and the last eight. */
  long hash(Mapped dump, long limit) {
    long hash = length * MULTIPLIER + kind;
    for (long at = 0; at < Math.min(limit, length - Long.BYTES); at += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ dump.s8(start + at)) * MULTIPLIER, 29);
    }
    return HashCommon.murmurHash3(hash ^ tail(dump));
  }

  boolean isCopyOf(Content other, Mapped dump) {
    boolean same = kind == other.kind && length == other.length && tail(dump) == other.tail(dump);
    for (long at = 0; same && at < length - Long.BYTES; at += Long.BYTES) {
      same = dump.s8(start + at) == dump.s8(other.start + at);
    }
    return same;
  }

  /** For less than eight bytes, this reads back into the array's header and masks that out. */
  private long tail(Mapped dump) {
    long mask = length < Long.BYTES ? ~(-1L << (Byte.SIZE * length)) : -1;
    return dump.s8(start + length - Long.BYTES) & mask;
  }
}

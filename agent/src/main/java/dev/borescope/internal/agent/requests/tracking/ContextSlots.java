package dev.borescope.internal.agent.requests.tracking;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.model.Span;
import dev.borescope.internal.recording.bore.RawContext;

/**
 * The native table from which a sample takes its thread's context. Bound in {@code
 * context_slots.c}.
 *
 * <pre>
 * table   key * SLOTS, context * SLOTS
 * key     a virtual thread's Java id, minus a platform thread's kernel id, or zero
 * context the words of a RawContext
 * </pre>
 */
final class ContextSlots {
  static final int NONE = -1;

  private static final int WAYS = 8;
  private static final int SLOTS = 1 << 15;
  private static final int CONTEXT_BYTES = 4 * Long.BYTES;

  private final long keys = open();
  private final long contexts = keys + (long) SLOTS * Long.BYTES;

  /** Once it is set, the table may be the next recording's. */
  private volatile boolean isClosed;

  /** For the thread itself. Returns {@link #NONE} if its set is full. */
  int claim(Thread current) {
    long key = RawAccess.isVirtual(current) ? RawAccess.idOf(current) : -Linux.tid();
    int first = (int) (key * WAYS) & (SLOTS - 1);
    for (int slot = first; slot < first + WAYS && !isClosed; slot++) {
      if (RAW.compareAndSetLong(null, keys + (long) slot * Long.BYTES, 0, key)) {
        return slot;
      }
    }
    return NONE;
  }

  void setState(int slot, long state) {
    put(slot, 0, state);
  }

  /** For another thread than the slot's. It does nothing unless the state has that request. */
  void replaceState(int slot, long request, long state) {
    if (slot != NONE && !isClosed) {
      long address = contexts + (long) slot * CONTEXT_BYTES;
      long old = RAW.getLongVolatile(null, address);
      if (RawContext.requestOf(old) == request) {
        RAW.compareAndSetLong(null, address, old, state);
      }
    }
  }

  /** A signal may come between any two stores, so the state must not admit to a span meanwhile. */
  void setSpan(int slot, Span span) {
    put(slot, 1, span.traceHigh());
    put(slot, 2, span.traceLow());
    put(slot, 3, span.spanId());
  }

  void free(int slot) {
    if (slot != NONE && !isClosed) {
      setState(slot, 0);
      RAW.putLongRelease(null, keys + (long) slot * Long.BYTES, 0);
    }
  }

  void shut() {
    isClosed = true;
    close();
  }

  private void put(int slot, int word, long value) {
    if (slot != NONE && !isClosed) {
      RAW.putLongRelease(
          null, contexts + (long) slot * CONTEXT_BYTES + (long) word * Long.BYTES, value);
    }
  }

  /** Empties the table, and returns its address. */
  private static native long open();

  private static native void close();
}

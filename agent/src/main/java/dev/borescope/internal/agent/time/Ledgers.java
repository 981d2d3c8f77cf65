package dev.borescope.internal.agent.time;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

import dev.borescope.internal.agent.instrument.RawAccess;

/** Hands out ledgers, and keeps all but the common one within 2% of the heap and 32 MB. */
final class Ledgers {
  private static final long UNSPENT = RAW.objectFieldOffset(Ledgers.class, "unspentBytes");

  final Ledger common = new Ledger(this, true);

  /** Several, so that carriers seldom meet on one cache line. */
  final Ledger[] virtual;

  private long unspentBytes;

  Ledgers(long heapBytes) {
    unspentBytes = Math.min(32 << 20, heapBytes / 50);
    int processors = Runtime.getRuntime().availableProcessors();
    virtual = new Ledger[Math.min(32, 2 * Integer.highestOneBit(processors))];
    for (int index = 0; index < virtual.length; index++) {
      virtual[index] = new Ledger(this, true);
    }
  }

  Ledger forVirtual(Thread thread) {
    return virtual[(int) RawAccess.idOf(thread) & (virtual.length - 1)];
  }

  Ledger forPlatformThread() {
    return spend(Ledger.BYTES) ? new Ledger(this, false) : common;
  }

  /** Takes back the memory of a platform thread that has ended. */
  void release(Ledger ledger) {
    RAW.getAndAddLong(this, UNSPENT, ledger.spentBytes);
  }

  /** Threads that race here may overspend by one request each. */
  boolean spend(int bytes) {
    if (unspentBytes < bytes) {
      return false;
    }
    RAW.getAndAddLong(this, UNSPENT, -bytes);
    return true;
  }
}

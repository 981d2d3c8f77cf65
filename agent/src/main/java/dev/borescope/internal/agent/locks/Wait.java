package dev.borescope.internal.agent.locks;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

import dev.borescope.internal.agent.instrument.ThreadTable;
import org.jspecify.annotations.Nullable;

/**
 * One thread's wait for one lock. The recording's thread claims the time of a long wait as it goes,
 * and the waiter claims what is left, so no stretch is written twice.
 */
final class Wait extends ThreadTable.Entry {
  private static final long CLAIMED_UNTIL = RAW.objectFieldOffset(Wait.class, "claimedUntil");

  /** The monitor's object or the lock's synchronizer; null if the JVM did not say which. */
  final @Nullable Object lock;

  final boolean isMonitor;
  final String lockClass;
  final long start = System.nanoTime();
  private volatile long claimedUntil = start;
  volatile boolean ended;

  /** Its stack's number in the recording, or -1. For the recording's thread. */
  int stack = -1;

  Wait(Thread thread, @Nullable Object lock, boolean isMonitor, String lockClass) {
    super(thread);
    this.lock = lock;
    this.isMonitor = isMonitor;
    this.lockClass = lockClass;
  }

  /** Returns when the unclaimed time began. That is {@link #start} for the first to claim any. */
  long claimUntil(long now) {
    while (true) {
      long from = claimedUntil;
      if (now - from <= 0) {
        return now;
      }
      if (RAW.compareAndSetLong(this, CLAIMED_UNTIL, from, now)) {
        return from;
      }
    }
  }
}

package dev.borescope.internal.agent.locks;

import dev.borescope.internal.agent.core.JavaStates;
import dev.borescope.internal.agent.core.Measurements;
import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.instrument.ThreadStateTable;
import dev.borescope.internal.boot.LockProbe;
import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.model.Kind;
import dev.borescope.jvmti.Threads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The waits in progress, and what the application's threads do as one begins and ends. They are
 * kept by Java thread, since a virtual one may change carriers meanwhile. Nothing here takes a
 * lock, and nothing allocates until hundreds of threads wait at once.
 */
final class Waits extends LockProbe {
  /** After this many looks at a thread that does not wait, the end of its wait was missed. */
  private static final int MAX_DOUBTS = 3;

  private static final long DOUBT_AFTER_NANOS = 100_000_000;

  final WaitSampler sampler = new WaitSampler();
  final SpareWaits spares = new SpareWaits(this);
  private final ThreadStateTable<Wait> table = new ThreadStateTable<>();
  private final Measurements measurements;
  private final long[] missed = new long[1];

  /** By the low bits of a thread's id: when it last got a lock that it had waited for. */
  private final long[] acquiredAt = new long[1024];

  private volatile boolean stopped;

  /** The feed's thread, whose own waits are not the application's. */
  volatile @Nullable Thread own;

  Waits(Measurements measurements) {
    this.measurements = measurements;
    Arrays.fill(acquiredAt, System.nanoTime());
  }

  /** For the feed's thread. */
  List<Wait> inProgress() {
    List<Wait> waits = new ArrayList<>();
    for (Wait wait : table.entries()) {
      if (wait.watch() && (stopped || (!wait.ended && wait.doubts == 0))) {
        waits.add(wait);
      }
    }
    return waits;
  }

  /** For a new file. It covers the waits in doubt too, which may be in progress after all. */
  void forgetStacks() {
    for (Wait wait : table.entries()) {
      wait.stack = -1;
    }
  }

  /**
   * Drops the waits whose ends were missed, as on a full stack. They would seem to last for ever.
   */
  void dropStale(long now, Threads threads) {
    for (Wait wait : table.entries()) {
      if (now - wait.start > DOUBT_AFTER_NANOS && wait.watch()) {
        Thread.State state = JavaStates.of(wait.thread, threads);
        boolean moved =
            wait.isMonitor
                ? state != Thread.State.BLOCKED
                : state == Thread.State.TERMINATED || state == Thread.State.RUNNABLE;
        wait.doubts = moved ? wait.doubts + 1 : 0;
        if (wait.doubts == MAX_DOUBTS) {
          table.remove(wait);
        }
      }
    }
  }

  /** No later than now, and no earlier than the end of the thread's last wait. */
  long acquiredAt(Thread thread) {
    return acquiredAt[(int) RawAccess.idOf(thread) & (acquiredAt.length - 1)];
  }

  boolean isWaiting(Thread thread) {
    return table.find(thread) != null;
  }

  /** How many waits went unrecorded for want of heap, or of room in the table. */
  long missedCount() {
    return RawAccess.getAndAdd(missed, 0, 0);
  }

  /** Leaves the waits that end from now on to the feed's thread. */
  void stop() {
    stopped = true;
  }

  void beginMonitor(Object monitor) {
    Thread thread = Thread.currentThread();
    // A thread inside a lock's slow path is being charged already, should it load a class there.
    Wait earlier = table.find(thread);
    if (thread == own || (earlier != null && !earlier.isMonitor && !earlier.ended)) {
      return;
    }
    if (earlier != null) {
      earlier.ended = true;
      table.remove(earlier);
    }
    begin(thread, monitor, true);
  }

  void endMonitor(Object monitor) {
    Wait wait = table.find(Thread.currentThread());
    if (wait != null && wait.isMonitor && wait.lock == monitor) {
      end(wait);
    }
  }

  @Override
  protected @Nullable Token onEnter(Object synchronizer) {
    Thread thread = Thread.currentThread();
    if (JdkLocks.lockClassOf(synchronizer) == null || thread == own) {
      return null;
    }
    Wait wait = begin(thread, synchronizer, false);
    return wait == null ? null : wait.token;
  }

  private @Nullable Wait begin(Thread thread, Object lock, boolean isMonitor) {
    try {
      Wait wait = spares.take(thread);
      wait.begin(thread, lock, isMonitor);
      // With no room in the table, a lock's wait is still recorded as it ends.
      if (table.add(wait) || !isMonitor) {
        return wait;
      }
    } catch (OutOfMemoryError e) {
      FullHeap.met(e);
    }
    RawAccess.add(missed, 0, 1);
    return null;
  }

  void end(Wait wait) {
    long now = System.nanoTime();
    wait.ended = true;
    if (stopped) {
      return;
    }
    acquiredAt[(int) wait.threadId() & (acquiredAt.length - 1)] = now;
    table.remove(wait);
    long from = wait.claimUntil(now);
    boolean whole = from == wait.start;
    Class<?> lockClass = wait.lockClass();
    boolean ofClass = wait.isOfClass();
    if (wait.recycle()) {
      spares.giveBack(wait, Thread.currentThread());
    }
    long weight = sampler.weigh(now - from);
    if (weight > 0 && lockClass != null) {
      // It stands for weight / length waits. The clock's low bits round that without bias.
      double random = ((now * 0x9E3779B97F4A7C15L) >>> 11) * 0x1p-53;
      long count = whole ? (long) ((double) weight / (now - from) + random) : 0;
      measurements.add(Kind.LOCKS, lockClass, ofClass, count, weight);
    }
  }
}

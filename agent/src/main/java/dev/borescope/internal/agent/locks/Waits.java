package dev.borescope.internal.agent.locks;

import dev.borescope.internal.agent.instrument.FullHeap;
import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.instrument.ThreadTable;
import dev.borescope.internal.agent.stacks.Measurement;
import dev.borescope.internal.agent.stacks.Measurements;
import dev.borescope.internal.boot.LockProbe;
import dev.borescope.internal.recording.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The waits in progress, and what the application's threads do as one begins and ends. They are
 * kept by Java thread, since a virtual one may change carriers meanwhile. Nothing here takes a
 * lock.
 */
final class Waits extends LockProbe {
  static {
    RawAccess.preload(FullHeap.class);
  }

  final WaitSampler sampler = new WaitSampler();
  private final ThreadTable<Wait> table = new ThreadTable<>();
  private final Measurements measurements;
  private volatile boolean stopped;

  /** Whether a monitor's wait was missed because the table was full. */
  volatile boolean overflowed;

  /** The recording's thread, whose own waits are not the application's. */
  volatile @Nullable Thread own;

  Waits(Measurements measurements) {
    this.measurements = measurements;
  }

  List<Wait> inProgress() {
    return table.entries();
  }

  boolean isWaiting(Thread thread) {
    return table.find(thread) != null;
  }

  /** Leaves the waits that end from now on to the recording's thread. */
  void stop() {
    stopped = true;
  }

  void beginMonitor(Object monitor) {
    Thread thread = Thread.currentThread();
    // A thread inside a lock's slow path is being charged already, should it load a class there.
    Wait earlier = table.find(thread);
    if (thread == own || (earlier != null && !earlier.isMonitor)) {
      return;
    }
    if (earlier != null) {
      earlier.ended = true;
      table.remove(earlier);
    }
    String lockClass =
        monitor instanceof Class<?> type
            ? "class " + type.getTypeName()
            : monitor.getClass().getTypeName();
    if (!table.add(new Wait(thread, monitor, true, lockClass))) {
      overflowed = true;
    }
  }

  void endMonitor(Object monitor) {
    Wait wait = table.find(Thread.currentThread());
    if (wait != null && wait.isMonitor && wait.lock == monitor) {
      end(wait);
    }
  }

  @Override
  protected @Nullable Token onEnter(Object synchronizer) {
    Class<?> lockClass = JdkLocks.lockClassOf(synchronizer);
    Thread thread = Thread.currentThread();
    if (lockClass == null || thread == own) {
      return null;
    }
    try {
      FullHeap.check();
      return begin(thread, synchronizer, lockClass);
    } catch (OutOfMemoryError e) {
      throw FullHeap.met(e);
    }
  }

  private Token begin(Thread thread, Object synchronizer, Class<?> lockClass) {
    Wait wait = new Wait(thread, synchronizer, false, lockClass.getName());
    Token token =
        new Token() {
          @Override
          protected void onExit() {
            end(wait);
          }
        };
    // With no room it is still recorded, as it ends.
    table.add(wait);
    return token;
  }

  private void end(Wait wait) {
    long now = System.nanoTime();
    wait.ended = true;
    if (stopped) {
      return;
    }
    table.remove(wait);
    long from = wait.claimUntil(now);
    long weight = sampler.weigh(now - from);
    if (weight > 0) {
      // It stands for weight / length waits. The clock's low bits round that without bias.
      double random = ((now * 0x9E3779B97F4A7C15L) >>> 11) * 0x1p-53;
      long count = from == wait.start ? (long) ((double) weight / (now - from) + random) : 0;
      measurements.add(new Measurement(Kind.LOCKS, wait.lockClass, count, weight));
    }
  }
}

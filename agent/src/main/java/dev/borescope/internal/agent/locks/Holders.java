package dev.borescope.internal.agent.locks;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.platform.PlatformThreads;
import dev.borescope.internal.agent.platform.ThreadIds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.Threads;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Samples what the holders of contended locks are doing. Each round picks one waiter at random and
 * charges all waiters' time since the last round to the stack of the thread that it waits for, so a
 * round costs the same however many locks are contended.
 *
 * <p>That value says nothing of how long the lock was held. So a sample starts at the latest of the
 * last round, the start of the wait, and the end of the holder's own wait.
 */
final class Holders {
  private static final ThreadIdentity UNKNOWN_THREAD = ThreadIdentity.named("(unknown)");
  private static final long LATE_NANOS = 200_000_000;

  private final Threads threads;
  private final Waits allWaits;
  private final Output output;
  private final SplittableRandom random = new SplittableRandom();
  private final Map<String, Integer> marks = new HashMap<>();
  private long sampledAt = System.nanoTime();
  private long plannedNanos;

  Holders(Threads threads, Waits allWaits, Output output) {
    this.allWaits = allWaits;
    this.threads = threads;
    this.output = output;
  }

  /** A wait for the next round, uneven so as not to keep step with the application. */
  long jitter(long nanos) {
    plannedNanos = nanos / 2 + random.nextLong(nanos);
    return plannedNanos;
  }

  void forgetStacks() {
    marks.clear();
  }

  void sample(List<Wait> waits, long now) {
    long last = sampledAt;
    if (!waits.isEmpty() && now - last > 0) {
      write(waits, last, now);
    }
    sampledAt = now;
  }

  private void write(List<Wait> waits, long last, long now) {
    // After a late round, as in a full heap, a new waiter must not stand for the whole gap.
    long usual = plannedNanos + LATE_NANOS;
    long nanos = 0;
    for (Wait waiting : waits) {
      nanos += Math.min(now - last, Math.max(usual, now - waiting.start));
    }
    Wait wait = waits.get(random.nextInt(waits.size()));
    Thread holder = holderFor(wait);
    int stack = holder == null ? -1 : stackWhileHolding(holder, wait);
    ThreadIdentity thread =
        holder == null || stack < 0 ? UNKNOWN_THREAD : ThreadIds.identityOf(holder);
    if (stack < 0) {
      stack = markOf(holder == null ? whyNoHolder(wait) : "the holder let go too soon to be seen");
    }
    long heldNanos = Math.min(now - last, now - wait.start);
    if (holder != null) {
      heldNanos = Math.min(heldNanos, now - allWaits.acquiredAt(holder));
    }
    long start = output.since(now - Math.max(0, heldNanos));
    LabelSet lock = Kind.HOLDERS.labelled(wait.label());
    output.write(
        new Sample(
            Kind.HOLDERS, start, output.since(now) - start, thread, stack, lock, null, 1, nanos),
        holder == null ? null : output.contextOf(holder));
  }

  /** Returns -1 if the lock changed hands meanwhile, since the stack could then be of anything. */
  private int stackWhileHolding(Thread holder, Wait wait) {
    try {
      int stack = output.threadStacks().of(holder);
      return holderFor(wait) == holder ? stack : -1;
    } catch (JvmtiException ended) {
      return holder.isAlive() ? -1 : markOf("the holder has ended without unlocking");
    }
  }

  private @Nullable Thread holderFor(Wait wait) {
    Object lock = wait.lock;
    if (lock == null) {
      return BlockedThreads.holderFor(wait.thread, threads.all());
    }
    Thread holder = wait.isMonitor ? threads.monitorUsage(lock).owner() : JdkLocks.ownerOf(lock);
    // JDK 21 names the carrier of a virtual holder, whose stack shows only the scheduler.
    return holder != null && PlatformThreads.isCarrier(holder) ? null : holder;
  }

  private static String whyNoHolder(Wait wait) {
    if (wait.isMonitor) {
      return "the monitor was changing hands, or a virtual thread held it";
    }
    return switch (wait.label()) {
      case "java.util.concurrent.locks.StampedLock" ->
          "a StampedLock keeps no record of its holder";
      case "java.util.concurrent.locks.ReentrantLock" -> "the lock was changing hands";
      default -> "the lock was changing hands, or readers held it";
    };
  }

  private int markOf(String reason) {
    Integer stack = marks.get(reason);
    if (stack == null) {
      stack = output.stacks.broken(reason);
      marks.put(reason, stack);
    }
    return stack;
  }
}

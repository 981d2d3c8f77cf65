package dev.borescope.internal.agent.requests;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.ThreadStacks;
import dev.borescope.internal.agent.requests.tracking.Activity;
import dev.borescope.internal.agent.requests.tracking.Name;
import dev.borescope.internal.agent.requests.tracking.Request;
import dev.borescope.internal.agent.requests.tracking.Requests;
import dev.borescope.internal.agent.requests.tracking.ThreadContext;
import dev.borescope.internal.agent.requests.tracking.Tracker;
import dev.borescope.internal.model.Kind;
import dev.borescope.jvmti.JvmtiException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the threads from outside. It claims the time of long statements, calls and tasks, and
 * takes a few of their stacks, which for a pool say what its threads were doing. For the feed's
 * thread.
 */
final class ThreadWatch {
  private static final int STACKS_PER_LOOK = 4;

  /** A shorter task would be over before its stack came. */
  private static final long SHORTEST_NANOS = 1_000_000;

  private final Tracker tracker;
  private final Output output;
  private final Sites sites;
  private final SplittableRandom random = new SplittableRandom();
  private long lookedAt = System.nanoTime();

  private record Seen(
      Thread thread, Activity activity, Name name, String endpoint, long request, long start) {}

  ThreadWatch(Tracker tracker, Output output, Sites sites) {
    this.tracker = tracker;
    this.output = output;
    this.sites = sites;
  }

  /**
   * @param minNanos how long something must have lasted to be claimed
   */
  void look(long now, long minNanos) {
    List<Seen> running = new ArrayList<>();
    for (ThreadContext context : tracker.threads.living()) {
      context.withdrawIfLongOver();
      context.claimWait(now - (minNanos == 0 ? 0 : Requests.MAX_PRELUDE_NANOS));
      for (Activity activity : context.activities()) {
        see(context.thread, activity, now, running);
      }
    }
    takeStacks(running, now);
    for (Seen seen : running) {
      if (now - seen.start > minNanos && seen.activity.start() == seen.start) {
        seen.activity.claim(now);
      }
    }
    lookedAt = now;
  }

  private static void see(
      @Nullable Thread thread, @Nullable Activity activity, long now, List<Seen> into) {
    if (thread == null || activity == null || !activity.isRunning()) {
      return;
    }
    long start = activity.start();
    Name name = now - start >= SHORTEST_NANOS ? activity.name() : null;
    Request request = Request.unlessLongOver(activity.request());
    if (name != null) {
      into.add(
          new Seen(
              thread,
              activity,
              name,
              request == null ? "" : request.endpoint().name,
              request == null ? 0 : request.number,
              start));
    }
  }

  /** First those that have none, from a random place on. */
  private void takeStacks(List<Seen> running, long now) {
    int first = running.isEmpty() ? 0 : random.nextInt(running.size());
    int left = STACKS_PER_LOOK;
    for (int step = 0; step < 2 * running.size() && left > 0; step++) {
      Seen seen = running.get((first + step) % running.size());
      boolean isFirstPass = step < running.size();
      // A call that ends soon gives its own stack.
      boolean needsOne = seen.name.kind.equals(Kind.BUSY) || now - seen.start > Tracker.LONG_NANOS;
      if (needsOne && isFirstPass == (sites.of(seen.name, seen.endpoint) == null)) {
        left--;
        takeStack(seen, (now - lookedAt) * Math.max(1, running.size() / STACKS_PER_LOOK));
      }
    }
  }

  /** CPU samples say what a pool's running threads do, and stop none of them. */
  private void takeStack(Seen seen, long weight) {
    try {
      boolean mayStopIt =
          !seen.name.kind.equals(Kind.BUSY) && sites.of(seen.name, seen.endpoint) == null;
      int stack =
          mayStopIt
              ? output.threadStacks().of(seen.thread)
              : output.threadStacks().ofResting(seen.thread);
      if (stack != ThreadStacks.MOVING
          && seen.activity.isRunning()
          && seen.activity.start() == seen.start) {
        sites.add(seen.name, seen.endpoint, seen.request, stack, Math.max(1, weight));
      }
    } catch (JvmtiException ended) {
      // It has no stack.
    }
  }
}

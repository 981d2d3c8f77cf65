package dev.borescope.internal.agent.requests.tracking;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.platform.PlatformThreads;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Carries requests from the thread that submits a task to the one that runs it, and times the wait.
 */
public final class Tasks {
  /**
   * Forks can be nanoseconds apart. Past this many of one request, they are not followed singly.
   */
  private static final int MAX_FORKS = 10_000;

  final Attachments<Handoff> queued;

  /** A future's stages, each with the request that added it. */
  final Attachments<Request> stages;

  private final Tracker tracker;

  /** The latest request to pass {@link #MAX_FORKS}. */
  private @Nullable Request forking;

  Tasks(Tracker tracker) {
    this.tracker = tracker;
    queued = new Attachments<>(tracker);
    stages = new Attachments<>(tracker);
  }

  /**
   * Hears that a task has been given to a pool.
   *
   * @param dueAt the {@link System#nanoTime} from which it waits for a thread, or zero for now
   */
  public void submit(Object task, @Nullable Request request, long dueAt) {
    // A future runs once, and several probes may see it on its way.
    if (!(task instanceof Future<?>) || queued.get(task) == null) {
      long covered = request == null ? 0 : request.covered();
      add(task, request, dueAt != 0 ? dueAt : System.nanoTime(), covered);
    }
  }

  /** The same for a part of the thread's own work, which waits for no one. */
  public void fork(Object task, Request request) {
    if (request.forks < MAX_FORKS) {
      request.forks++;
      add(task, request, Handoff.UNTIMED, 0);
    } else if (forking != request) {
      forking = request;
    }
  }

  /** Hears that a task will not run. */
  public void withdraw(@Nullable Object task, boolean newest) {
    if (newest) {
      queued.takeNewest(task);
    } else {
      queued.takeOldest(task);
    }
  }

  /**
   * Begins a task's scope. Returns null, and changes nothing, if its submission was not seen.
   *
   * @param isOnPool false if a thread from outside the pool is helping
   */
  public @Nullable Scope begin(@Nullable Object task, boolean isOnPool) {
    if (task == null || !queued.mayHave(task)) {
      return null;
    }
    ThreadContext context = tracker.threads.current();
    Handoff handoff = context != null && context.isRunning(task) ? null : queued.takeOldest(task);
    context = handoff == null || context != null ? context : tracker.threads.obtain();
    return handoff == null || context == null ? null : begin(context, task, handoff, isOnPool);
  }

  /** The same for a fork. A thief's unseen one is most likely of the request that has too many. */
  public @Nullable Scope beginFork(@Nullable Object task) {
    Thread thread = Thread.currentThread();
    Scope scope = begin(task, thread instanceof ForkJoinWorkerThread);
    Request guess = scope == null ? forking : null;
    if (guess == null || guess.hasEnded() || PlatformThreads.isCarrier(thread)) {
      return scope;
    }
    ThreadContext context = tracker.threads.obtain();
    return context == null || context.request() != null ? null : context.enter(guess);
  }

  /** For a pool whose thread is seen between tasks, and not around them. It ends the last one. */
  public void nextOfWorker(@Nullable Object task) {
    ThreadContext context = task == null ? tracker.threads.current() : tracker.threads.obtain();
    if (context == null || (task != null && context.isRunning(task))) {
      return;
    }
    if (context.ofWorker != null) {
      context.ofWorker.end();
      context = task == null ? null : tracker.threads.obtain();
    }
    if (task != null && context != null) {
      Handoff handoff = queued.takeOldest(task);
      context.ofWorker =
          handoff == null ? context.enter(null, task, 0) : begin(context, task, handoff, true);
    }
  }

  public void addStage(Object stage, Request request) {
    stages.add(stage, request);
  }

  /** A stage may be tried before it is ready, so it stays until {@link #removeStage}. */
  public @Nullable Scope beginStage(@Nullable Object stage) {
    Request request = stages.get(stage);
    ThreadContext context = request == null ? null : tracker.threads.obtain();
    return context == null ? null : context.enter(request);
  }

  public void removeStage(@Nullable Object stage) {
    stages.takeOldest(stage);
  }

  void addWait(ThreadContext context, Request request, Handoff wait, long end, long pausedAtEnd) {
    Name waiting = context.pool().waiting();
    long from = end - Math.max(0, end - wait.queuedAt());
    tracker.add(waiting, request, 1, end - from, from, end);
    request.cover(
        requireNonNull(waiting.part), from - wait.paused(), end - pausedAtEnd, wait.covered(), end);
  }

  private void add(Object task, @Nullable Request request, long queuedAt, long covered) {
    Room.check();
    queued.add(task, new Handoff(request, queuedAt, tracker.pauses.nanos(), covered));
  }

  private Scope begin(ThreadContext context, Object task, Handoff handoff, boolean isOnPool) {
    Request request = handoff.request();
    // A task inside its executor's wrapper has had its wait counted.
    boolean isWrapped = request != null && context.isInTaskOf(request);
    if (handoff.queuedAt() == Handoff.UNTIMED || !isOnPool || isWrapped) {
      return context.enter(request, isOnPool ? task : null, 0);
    }
    long now = System.nanoTime();
    long paused = tracker.pauses.nanos();
    if (request != null) {
      addWait(context, request, handoff, now, paused);
    } else {
      // It may be a server's, and the wait then belongs to the request that it is about to read.
      context.pool();
      context.claimWait(now);
      context.waitEnd = now;
      context.pausedAtWaitEnd = paused;
      RawAccess.release(context.unclaimedWait, 0, handoff);
    }
    return context.enter(request, task, now);
  }
}

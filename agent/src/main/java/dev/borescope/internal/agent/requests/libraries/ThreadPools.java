package dev.borescope.internal.agent.requests.libraries;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

import dev.borescope.internal.agent.requests.tracking.Request;
import java.util.List;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * {@link ThreadPoolExecutor}, Tomcat's copy of it, and the executors built on it. A worker's loop
 * is running before the probes come, so a task begins and ends in what that loop calls.
 */
final class ThreadPools extends Library {
  private static final String JDK = "java.util.concurrent.ThreadPoolExecutor";
  private static final long FACTORY =
      RAW.objectFieldOffset(ThreadPoolExecutor.class, "threadFactory");

  private final FieldPath firstTask = field("firstTask");
  private final FieldPath dueAt = anyField("time");
  private final FieldPath period = anyField("period");

  ThreadPools(Libraries all) {
    super("ThreadPoolExecutor", all);
    Hook submit = new TaskHooks.Submit();
    Hook next =
        new Hook() {
          @Override
          @Nullable Object enter(Object pool) {
            tracker.tasks.nextOfWorker(null);
            return null;
          }

          @Override
          void returned(Object pool, @Nullable Object task) {
            begin(pool, task);
          }
        };
    // For a worker that was already waiting. A subclass may not call it.
    Hook before =
        new Hook() {
          @Override
          @Nullable Object enter(
              Object pool, @Nullable Object thread, @Nullable Object task, long number) {
            begin(pool, task);
            return null;
          }
        };
    Hook first =
        new Hook() {
          @Override
          @Nullable Object enter(Object pool, @Nullable Object worker) {
            begin(pool, firstTask.get(worker));
            return null;
          }
        };
    for (String pool : List.of(JDK, "org.apache.tomcat.util.threads.ThreadPoolExecutor")) {
      // Before 9.0.53 Tomcat's was a subclass of the JDK's.
      onAny(pool, submit, pool.equals(JDK) ? "execute(" : "executeInternal(");
      onAny(pool, next, "getTask(", "processWorkerExit(");
      onAny(pool, before, "beforeExecute(");
      onAny(pool, first, "runWorker(");
      onAny(pool, new TaskHooks.Withdraw(false), "remove(");
    }
    // Tomcat queues a rejected task after all.
    on(JDK, new TaskHooks.Withdraw(true), "reject(");
    on(JDK + "$DiscardOldestPolicy", new TaskHooks.Withdraw(false), "rejectedExecution(");
    on(
        "java.util.concurrent.ScheduledThreadPoolExecutor",
        new Hook() {
          @Override
          @Nullable Object enter(Object pool, @Nullable Object task) {
            if (task != null && !isJdks(pool) && period.number(task) == 0) {
              schedule(task, dueAt.number(task));
            }
            return null;
          }
        },
        "delayedExecute(");
  }

  private void begin(Object pool, @Nullable Object task) {
    if (task != null && !isJdks(pool)) {
      tracker.tasks.nextOfWorker(task);
    }
  }

  /** A timer that is for no request is mostly a timeout, which is never run. */
  private void schedule(Object task, long due) {
    Request request = tracker.threads.request();
    if (request != null || due - System.nanoTime() <= 0) {
      tracker.tasks.submit(task, request, due);
    }
  }

  private static boolean isJdks(Object pool) {
    return pool instanceof ThreadPoolExecutor
        && TaskHooks.servesVirtualThreads(RAW.getReference(pool, FACTORY));
  }
}

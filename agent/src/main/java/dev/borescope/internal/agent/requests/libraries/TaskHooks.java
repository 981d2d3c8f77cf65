package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.requests.tracking.Request;
import org.jspecify.annotations.Nullable;

/** The hooks that most executors need. A task is the first argument, or else the object itself. */
final class TaskHooks {
  private TaskHooks() {}

  /** For a method that is given a task to queue. */
  static class Submit extends Hook {
    /** Whether its wait is wanted. */
    boolean wants(Object executor, Object task, @Nullable Request request) {
      return true;
    }

    @Override
    @Nullable Object enter(Object self, @Nullable Object task) {
      Request request = library.tracker.threads.request();
      if (task != null && wants(self, task, request)) {
        library.tracker.tasks.submit(task, request, 0);
      }
      return null;
    }
  }

  /** For the constructor of a task that is queued at once. */
  static final class Created extends Hook {
    private final boolean onlyForRequests;

    Created(boolean onlyForRequests) {
      this.onlyForRequests = onlyForRequests;
    }

    @Override
    void returned(Object task, @Nullable Object result) {
      Request request = library.tracker.threads.request();
      if (request != null || !onlyForRequests) {
        library.tracker.tasks.submit(task, request, 0);
      }
    }
  }

  /** For a task's own {@code run}. */
  static final class Run extends Hook {
    @Override
    @Nullable Object enter(Object task) {
      return library.tracker.tasks.begin(task, true);
    }
  }

  /** For a method that runs the task that it is given. */
  static final class RunArgument extends Hook {
    @Override
    @Nullable Object enter(Object self, @Nullable Object task) {
      return library.tracker.tasks.begin(task, true);
    }
  }

  /** For a method that is given a task that will not run. */
  static final class Withdraw extends Hook {
    private final boolean newest;

    /** One object may be queued many times over. */
    Withdraw(boolean newest) {
      this.newest = newest;
    }

    @Override
    @Nullable Object enter(Object self, @Nullable Object task) {
      library.tracker.tasks.withdraw(task, newest);
      return null;
    }
  }

  /** Whether an executor's thread factory is that of the scheduler or timer of virtual threads. */
  static boolean servesVirtualThreads(@Nullable Object factory) {
    return factory != null && factory.getClass().getName().startsWith("java.lang.VirtualThread");
  }
}

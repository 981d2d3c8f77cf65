package dev.borescope.internal.agent.requests.libraries;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

import dev.borescope.internal.agent.platform.PlatformThreads;
import dev.borescope.internal.agent.requests.tracking.Request;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/**
 * {@link ForkJoinPool}, and so parallel streams. These probes also run as virtual threads are
 * scheduled, where they must return at once.
 */
final class ForkJoin extends Library {
  private static final String TASK = "java.util.concurrent.ForkJoinTask";
  private static final long FACTORY = RAW.objectFieldOffset(ForkJoinPool.class, "factory");

  ForkJoin(Libraries all) {
    super("ForkJoinPool", all);
    onAny(
        "java.util.concurrent.ForkJoinPool",
        new TaskHooks.Submit() {
          @Override
          boolean wants(Object pool, Object task, @Nullable Request request) {
            return !TaskHooks.servesVirtualThreads(RAW.getReference(pool, FACTORY));
          }
        },
        "externalSubmit(",
        "poolSubmit(");
    on(
        TASK,
        new Hook() {
          @Override
          @Nullable Object enter(Object task) {
            Request request = tracker.threads.request();
            if (request != null && !PlatformThreads.isCarrier(Thread.currentThread())) {
              tracker.tasks.fork(task, request);
            }
            return null;
          }
        },
        "fork(");
    on(
        TASK,
        new Hook() {
          @Override
          @Nullable Object enter(Object task) {
            return tracker.tasks.beginFork(task);
          }
        },
        "doExec(");
  }
}

package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.requests.tracking.Request;
import org.jspecify.annotations.Nullable;

/**
 * Reactor Netty's routes, Reactor's pool, and the one scheduler of Reactor's that is no {@code
 * ThreadPoolExecutor}.
 */
final class Reactor extends Library {
  private static final String TASK =
      "reactor.core.scheduler.BoundedElasticThreadPerTaskScheduler$SchedulerTask";

  private static final String BORROWER = "reactor.pool.AbstractPool$Borrower";

  private final FieldPath path = anyField("path");

  Reactor(Libraries all) {
    super("Reactor", all);
    onAny(
        "reactor.netty.http.server.DefaultHttpServerRoutes$HttpRouteHandler",
        new Hook() {
          @Override
          @Nullable Object enter(Object handler) {
            route(path.text(handler));
            return null;
          }
        },
        "apply(");
    // A request that comes before the last one's clean-up is put off to a task of that one's.
    onAny(
        "reactor.netty.http.server.HttpTrafficHandler",
        new Hook() {
          private final FieldPath channel = anyField("ctx.pipeline.channel");

          @Override
          @Nullable Object enter(Object handler) {
            return resume(channel.get(handler));
          }
        },
        "run(");
    // It may be a timer, so its wait is not known.
    onAny(
        TASK,
        new Hook() {
          private final FieldPath period = anyField("fixedRatePeriod");

          @Override
          void returned(Object task, @Nullable Object result) {
            Request request = tracker.threads.request();
            if (request != null && period.number(task) < 0) {
              tracker.tasks.fork(task, request);
            }
          }
        },
        "<init>(");
    onAny(TASK, new TaskHooks.Run(), "run(");
    // One request's release of a connection runs the next one that waits for it.
    onAny(
        BORROWER,
        new Hook() {
          @Override
          void returned(Object borrower, @Nullable Object result) {
            Request request = tracker.threads.request();
            if (request != null) {
              tracker.database.beginWaitUnder(borrower, "Reactor's pool", request);
            }
          }
        },
        "<init>(");
    onAny(
        BORROWER,
        new Hook() {
          @Override
          @Nullable Object enter(Object borrower) {
            Request request = tracker.database.release(borrower);
            return request == null ? null : scope(request);
          }
        },
        "deliver(",
        "fail(",
        "cancel(",
        "run(");
  }
}

package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.requests.tracking.Request;
import org.jspecify.annotations.Nullable;

/**
 * Reactor Netty's routes, and the one scheduler of Reactor's that is no {@code ThreadPoolExecutor}.
 */
final class Reactor extends Library {
  private static final String TASK =
      "reactor.core.scheduler.BoundedElasticThreadPerTaskScheduler$SchedulerTask";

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
  }
}

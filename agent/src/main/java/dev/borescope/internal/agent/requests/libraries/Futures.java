package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.requests.tracking.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code CompletableFuture}, {@code FutureTask}, and the executors that make a thread for each
 * task.
 */
final class Futures extends Library {
  private static final String PACKAGE = "java.util.concurrent.";
  private static final String FUTURE = PACKAGE + "CompletableFuture$";
  private static final String STAGES =
      "UniApply UniAccept UniRun UniWhenComplete UniHandle UniExceptionally UniComposeExceptionally UniCompose BiApply BiAccept BiRun OrApply OrAccept OrRun";

  private final FieldPath dependent = field("dep");

  Futures(Libraries all) {
    super("CompletableFuture", all);
    Hook added =
        new Hook() {
          @Override
          void returned(Object stage, @Nullable Object result) {
            Request request = tracker.threads.request();
            if (request != null) {
              tracker.tasks.addStage(stage, request);
            }
          }
        };
    Hook fired =
        new Hook() {
          @Override
          @Nullable Object enter(Object stage) {
            return tracker.tasks.beginStage(stage);
          }

          @Override
          void exit(Object stage, @Nullable Object state, @Nullable Object result, long number) {
            super.exit(stage, state, result, number);
            if (state != null && dependent.get(stage) == null) {
              tracker.tasks.removeStage(stage);
            }
          }
        };
    for (String stage : STAGES.split(" ", 0)) {
      on(FUTURE + stage, added, "<init>(");
      on(FUTURE + stage, fired, "tryFire(");
    }
    Hook run = new TaskHooks.Run();
    Hook inRequest = new TaskHooks.Created(true);
    Hook always = new TaskHooks.Created(false);
    for (String task :
        List.of(
            FUTURE + "AsyncSupply",
            FUTURE + "AsyncRun",
            PACKAGE + "StructuredTaskScope$SubtaskImpl",
            PACKAGE + "StructuredTaskScopeImpl$SubtaskImpl")) {
      onAny(task, inRequest, "<init>(");
      onAny(task, run, "run(");
    }
    onAny(PACKAGE + "ThreadPerTaskExecutor$ThreadBoundFuture", always, "<init>(");
    onAny(PACKAGE + "ThreadPerTaskExecutor$TaskRunner", always, "<init>(");
    onAny(PACKAGE + "ThreadPerTaskExecutor$TaskRunner", run, "run(");
    on(PACKAGE + "FutureTask", run, "run(");
    on(
        PACKAGE + "FutureTask",
        new Hook() {
          @Override
          @Nullable Object enter(Object task) {
            tracker.tasks.withdraw(task, false);
            return null;
          }
        },
        "cancel(");
  }
}

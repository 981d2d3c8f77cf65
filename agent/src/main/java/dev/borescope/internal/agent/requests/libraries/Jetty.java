package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.instrument.ClassCache;
import dev.borescope.internal.agent.requests.tracking.Request;
import dev.borescope.internal.agent.requests.tracking.Scope;
import org.jspecify.annotations.Nullable;

/** Jetty 9.4 and later, below the Servlet API. */
final class Jetty extends Library {
  private static final String SERVER = "org.eclipse.jetty.server.";
  private static final String STATE = SERVER + "internal.HttpChannelState";
  private static final String POOL = "org.eclipse.jetty.util.thread.QueuedThreadPool";

  /** Tasks that select, accept or wait in reserve, for as long as they like. */
  private static final String[] ENDLESS = {
    "org.eclipse.jetty.util.thread.strategy.",
    "org.eclipse.jetty.util.thread.Reserved",
    "org.eclipse.jetty.io.ManagedSelector",
    SERVER + "AbstractConnector"
  };

  private final TypeTest oldChannels = new TypeTest(SERVER + "HttpChannel");
  private final FieldPath outer = field("this$0");
  private final FieldPath head = field("_request._metaData");
  private final FieldPath method = field("_method");
  private final FieldPath path = field("_uri._path");
  private final FieldPath status = field("_response._status");

  private final ClassCache<Boolean> endless =
      new ClassCache<>() {
        @Override
        protected Boolean compute(Class<?> task) {
          for (String name : ENDLESS) {
            if (task.getName().contains(name)) {
              return true;
            }
          }
          return false;
        }
      };

  Jetty(Libraries all) {
    super("Jetty", all);
    Hook completed =
        new Hook() {
          @Override
          @Nullable Object enter(Object self) {
            Object channel =
                self.getClass().getName().endsWith("$HandlerInvoker") ? outer.get(self) : self;
            end(channel, status.number(channel));
            return null;
          }
        };
    on(
        STATE + "$HandlerInvoker",
        new Hook() {
          @Override
          @Nullable Object enter(Object invoker) {
            return begin(outer.get(invoker));
          }
        },
        "run(");
    onAny(STATE, completed, "completeStream(");
    onAny(STATE + "$HandlerInvoker", completed, "completeStream(");
    // Before 12.
    onAny(
        SERVER + "Server",
        new Hook() {
          @Override
          @Nullable Object enter(Object server, @Nullable Object channel) {
            if (!oldChannels.has(channel)) {
              return null;
            }
            Scope resumed = resume(channel);
            return resumed != null ? resumed : begin(channel);
          }
        },
        "handle(",
        "handleAsync(");
    onAny(SERVER + "HttpChannel", completed, "onCompleted(");
    on(
        POOL,
        new TaskHooks.Submit() {
          @Override
          boolean wants(Object pool, Object task, @Nullable Request request) {
            return !endless.get(task.getClass());
          }
        },
        "execute(");
    on(POOL, new TaskHooks.RunArgument(), "runJob(");
  }

  private @Nullable Scope begin(@Nullable Object channel) {
    Object request = head.get(channel);
    return serve(channel, method.text(request), path.text(request), -1);
  }
}

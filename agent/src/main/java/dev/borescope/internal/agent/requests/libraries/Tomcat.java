package dev.borescope.internal.agent.requests.libraries;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.borescope.internal.agent.requests.tracking.Request;
import dev.borescope.internal.agent.requests.tracking.Room;
import org.jspecify.annotations.Nullable;

/** Tomcat 8.5 and later, below the Servlet API, so filters count and javax is as jakarta. */
final class Tomcat extends Library {
  private static final String ADAPTER = "org.apache.catalina.connector.CoyoteAdapter";

  /** MessageBytes.T_BYTES. */
  private static final int BYTES = 2;

  private final FieldPath method = field("method|methodMB");
  private final FieldPath uri = field("uriMB");
  private final FieldPath carrier = field("coyoteRequest");
  private final FieldPath status = field("response.status");
  private final FieldPath type = field("type");
  private final FieldPath string = field("strValue");
  private final FieldPath chunk = field("byteC");
  private final FieldPath bytes = field("buff");
  private final FieldPath start = field("start");
  private final FieldPath end = field("end");

  Tomcat(Libraries all) {
    super("Tomcat", all);
    on(
        ADAPTER,
        new Hook() {
          @Override
          @Nullable Object enter(Object adapter, @Nullable Object request) {
            return serve(request, textOf(method.get(request)), textOf(uri.get(request)), -1);
          }
        },
        "service(");
    on(
        ADAPTER,
        new Hook() {
          @Override
          @Nullable Object enter(Object adapter, @Nullable Object request) {
            return resume(request);
          }
        },
        "asyncDispatch(");
    on(
        "org.apache.catalina.connector.Request",
        new Hook() {
          @Override
          @Nullable Object enter(Object servletRequest) {
            Object request = carrier.get(servletRequest);
            end(request, status.number(request));
            return null;
          }
        },
        "recycle()");
    onAny(
        "org.apache.tomcat.util.threads.VirtualThreadExecutor",
        new TaskHooks.Submit() {
          private final TypeTest processors = new TypeTest("SocketProcessorBase");

          @Override
          boolean wants(Object executor, Object task, @Nullable Request request) {
            return processors.has(task);
          }
        },
        "execute(");
    onAny("org.apache.tomcat.util.net.SocketProcessorBase", new TaskHooks.Run(), "run(");
  }

  /** It copies, since the buffer will soon hold the next request's headers. */
  private @Nullable String textOf(@Nullable Object message) {
    if (message == null || message instanceof String) {
      return (String) message;
    }
    Object range = type.number(message) == BYTES ? chunk.get(message) : null;
    if (bytes.get(range) instanceof byte[] buffer) {
      int from = (int) start.number(range);
      Room.check();
      return new String(buffer, from, (int) end.number(range) - from, ISO_8859_1);
    }
    return string.text(message);
  }
}

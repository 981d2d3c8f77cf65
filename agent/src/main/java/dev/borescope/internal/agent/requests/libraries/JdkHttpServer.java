package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.requests.tracking.Requests;
import dev.borescope.internal.agent.requests.tracking.Scope;
import dev.borescope.internal.agent.requests.tracking.ThreadContext;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** {@code com.sun.net.httpserver}. A handler may answer after it has returned. */
final class JdkHttpServer extends Library {
  private static final String PACKAGE = "sun.net.httpserver.";

  private final FieldPath exchangeOfHandler = anyField("impl");
  private final FieldPath exchangeOfEvent = anyField("exchange");
  private final FieldPath method = field("method");
  private final FieldPath uri = field("uri");
  private final FieldPath status = field("rcode");
  private final FieldPath descriptor = anyField("connection.chan.fdVal");
  private final TypeTest exchanges = new TypeTest(PACKAGE + "ExchangeImpl");

  JdkHttpServer(Libraries all) {
    super("The JDK's HttpServer", all);
    on(
        "com.sun.net.httpserver.Filter$Chain",
        new Hook() {
          @Override
          @Nullable Object enter(Object chain, @Nullable Object wrapper) {
            return begin(exchangeOfHandler.get(wrapper));
          }

          @Override
          void threw(Object chain, @Nullable Object state) {
            ThreadContext context = tracker.threads.current();
            if (state != null && context != null) {
              end(context.channel(), Requests.ABORTED);
            }
          }
        },
        "doFilter(");
    on(
        PACKAGE + "ServerImpl",
        new Hook() {
          @Override
          @Nullable Object enter(Object server, @Nullable Object event) {
            finish(exchangeOfEvent.get(event));
            return null;
          }
        },
        "addEvent(");
    on(
        PACKAGE + "ExchangeImpl",
        new Hook() {
          @Override
          void returned(Object exchange, @Nullable Object result) {
            finish(exchange);
          }
        },
        "close(");
  }

  /** Each filter calls the chain again. */
  private @Nullable Scope begin(@Nullable Object exchange) {
    ThreadContext context = tracker.threads.current();
    if (exchange == null
        || !exchanges.has(exchange)
        || (context != null && context.channel() == exchange)) {
      return null;
    }
    Scope scope = resume(exchange);
    if (scope == null && uri.get(exchange) instanceof URI target) {
      scope =
          serve(
              exchange,
              method.text(exchange),
              target.getRawPath(),
              (int) descriptor.number(exchange));
    }
    if (scope != null) {
      scope.setChannel(exchange);
    }
    return scope;
  }

  private void finish(@Nullable Object exchange) {
    long code = status.number(exchange);
    end(exchange, code < 0 ? Requests.ABORTED : code);
  }
}

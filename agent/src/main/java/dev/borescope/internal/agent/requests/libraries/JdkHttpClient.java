package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.requests.tracking.Names;
import dev.borescope.internal.agent.requests.tracking.Tracker;
import dev.borescope.internal.memory.FullHeap;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** {@code java.net.http}, whose sockets are read on a thread of its own. */
final class JdkHttpClient extends Library {
  private static final String PACKAGE = "jdk.internal.net.http.";

  private final FieldPath uri = field("request.uri");

  JdkHttpClient(Libraries all) {
    super("The JDK's HttpClient", all);
    RawAccess.preload(Ending.class);
    on(
        PACKAGE + "MultiExchange",
        new Hook() {
          @Override
          @Nullable Object enter(Object exchange) {
            if (uri.get(exchange) instanceof URI target && target.getHost() != null) {
              int usual = "https".equalsIgnoreCase(target.getScheme()) ? 443 : 80;
              tracker.peers.beginCall(
                  exchange,
                  tracker.names.peer(
                      target.getHost(), target.getPort() < 0 ? usual : target.getPort()));
            }
            return null;
          }

          @Override
          @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for it.
          void exit(Object exchange, @Nullable Object state, @Nullable Object result, long number) {
            if (result instanceof CompletableFuture<?> answer && !FullHeap.isFull()) {
              answer.whenComplete(new Ending(tracker, exchange));
            } else {
              tracker.peers.endCall(exchange);
            }
          }
        },
        "responseAsync(");
    // A body that is read as a stream comes after the call has ended.
    onAny(
        PACKAGE + "ResponseSubscribers$HttpResponseInputStream",
        new Blocking() {
          private final FieldPath buffer = anyField("currentBuffer");

          @Override
          @Nullable Object enter(Object stream) {
            boolean waits =
                !(buffer.get(stream) instanceof ByteBuffer current && current.hasRemaining());
            Names.Peer peer = waits ? tracker.peers.lastCalled() : null;
            return peer == null ? null : tracker.peers.begin(peer);
          }
        },
        "current(");
  }

  private static final class Ending implements BiConsumer<Object, Throwable> {
    private final Tracker tracker;
    private final Object exchange;

    Ending(Tracker tracker, Object exchange) {
      this.tracker = tracker;
      this.exchange = exchange;
    }

    @Override
    public void accept(Object response, Throwable failure) {
      tracker.peers.endCall(exchange);
    }
  }
}

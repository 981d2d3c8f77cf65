package dev.borescope.internal.agent.requests.libraries;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.borescope.internal.agent.requests.tracking.Peers;
import dev.borescope.internal.agent.requests.tracking.Request;
import dev.borescope.internal.agent.requests.tracking.Requests;
import dev.borescope.internal.agent.requests.tracking.Room;
import dev.borescope.internal.agent.requests.tracking.Scope;
import dev.borescope.internal.agent.requests.tracking.ThreadContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * HTTP servers on Netty 4.1 and later, and its event loops. A request begins as its head is decoded
 * and ends as its answer's last part is encoded. What a channel reads is for its request, or on a
 * client's channel for the request that asked.
 */
final class Netty extends Library {
  private static final String HTTP = "io.netty.handler.codec.http.";
  private static final String HTTP2 = "io.netty.handler.codec.http2.";
  private static final String PIPELINE = "io.netty.channel.DefaultChannelPipeline";
  private static final String EXECUTORS = "io.netty.util.concurrent.";
  private static final int SWITCHING_PROTOCOLS = 101;
  private static final int OK = 200;

  private final TypeTest heads = new TypeTest(HTTP + "HttpResponse");
  private final TypeTest ends = new TypeTest(HTTP + "LastHttpContent");
  private final FieldPath channelOfPipeline = field("channel");
  private final FieldPath channelOfHandler = field("pipeline.channel");
  private final FieldPath delegate = anyField("ctx");
  private final FieldPath parent = anyField("parent");
  private final FieldPath jdkChannel = anyField("ch");
  private final FieldPath descriptor = anyField("ch|socket.fdVal|fd");
  private final FieldPath uri = field("uri");
  private final FieldPath method = field("method.name.value");
  private final FieldPath status = anyField("status.code");

  Netty(Libraries all) {
    super("Netty", all);
    on(
        PIPELINE,
        new Hook() {
          @Override
          @Nullable Object enter(Object pipeline) {
            return read(channelOfPipeline.get(pipeline));
          }
        },
        "fireChannelRead(");
    on(
        PIPELINE,
        new Hook() {
          @Override
          @Nullable Object enter(Object pipeline) {
            Object channel = channelOfPipeline.get(pipeline);
            for (Request left; (left = tracker.requests.open.get(channel)) != null; ) {
              end(channel, left.status == 0 ? Requests.ABORTED : left.status);
            }
            return null;
          }
        },
        "fireChannelInactive(");
    on(HTTP + "HttpRequestDecoder", new Decoded(false), "createMessage(");
    // It does not call that.
    for (String place : List.of("impl", "impl.http1")) {
      onAny(
          "io.vertx.core.http." + place + ".VertxHttpRequestDecoder",
          new Decoded(false),
          "createMessage(");
    }
    onAny(
        HTTP2 + "Http2StreamFrameToHttpObjectCodec",
        new Decoded(true),
        "newMessage(",
        "newFullMessage(");
    Hook encoding =
        new Hook() {
          @Override
          @Nullable Object enter(
              Object encoder, @Nullable Object handler, @Nullable Object message, long number) {
            // A codec gives its encoder a wrapper.
            Object inner = delegate.get(handler);
            answer(channelOfHandler.get(inner != null ? inner : handler), message);
            return null;
          }
        };
    on(HTTP + "HttpObjectEncoder", encoding, "encode(");
    onAny(HTTP2 + "Http2StreamFrameToHttpObjectCodec", encoding, "encode(");
    on(
        EXECUTORS + "SingleThreadEventExecutor",
        new TaskHooks.Submit() {
          @Override
          boolean wants(Object loop, Object task, @Nullable Request request) {
            return request != null;
          }
        },
        "addTask(");
    onAny(
        EXECUTORS + "AbstractEventExecutor",
        new TaskHooks.RunArgument(),
        "safeExecute(",
        "runTask(");
  }

  private @Nullable Scope read(@Nullable Object channel) {
    Request request = tracker.requests.open.get(channel);
    if (request == null) {
      Object socket = jdkChannel.get(channel);
      Peers.Link link = tracker.peers.linkOf(socket != null ? socket : channel);
      request = link == null ? null : link.asker();
    }
    // A channel of no socket's is read from inside other work, which goes on.
    Scope scope =
        scope(request != null || parent.get(channel) != null ? request : tracker.threads.request());
    if (scope != null && channel != null) {
      scope.setChannel(channel);
    }
    return scope;
  }

  private final class Decoded extends Hook {
    private final boolean isOfStream;

    Decoded(boolean isOfStream) {
      this.isOfStream = isOfStream;
    }

    @Override
    void returned(Object decoder, @Nullable Object message) {
      ThreadContext context = tracker.threads.current();
      Object channel = context == null ? null : context.channel();
      if (context != null
          && channel != null
          && (isOfStream ? !heads.has(message) : parent.get(channel) != null)) {
        begin(context, channel, message);
      }
    }
  }

  private void begin(ThreadContext context, Object channel, @Nullable Object request) {
    String target = uri.text(request);
    if (target != null && method.get(request) instanceof byte[] name) {
      Room.check();
      tracker.requests.begin(
          context,
          this,
          channel,
          new String(name, ISO_8859_1),
          target,
          (int) descriptor.number(channel));
    }
  }

  private void answer(@Nullable Object channel, @Nullable Object message) {
    Request request = tracker.requests.open.get(channel);
    if (request != null) {
      request.status = heads.has(message) ? (int) status.number(message) : request.status;
      boolean isInterim = request.status > 0 && request.status < OK;
      if (request.status == SWITCHING_PROTOCOLS || (!isInterim && ends.has(message))) {
        end(channel, request.status);
      }
    }
  }
}

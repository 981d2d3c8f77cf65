package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.requests.tracking.Request;
import dev.borescope.internal.agent.requests.tracking.Requests;
import org.jspecify.annotations.Nullable;

/** gRPC's servers and clients, on any transport. */
final class Grpc extends Library {
  private static final String PACKAGE = "io.grpc.internal.";
  private static final String LISTENER =
      PACKAGE + "ServerImpl$JumpToApplicationThreadServerStreamListener";
  private static final String CALL = PACKAGE + "ClientCallImpl";

  /** UNKNOWN, DEADLINE_EXCEEDED, UNIMPLEMENTED, INTERNAL, UNAVAILABLE and DATA_LOSS, as bits. */
  private static final int SERVER_FAULTS = 1 << 2 | 1 << 4 | 1 << 12 | 1 << 13 | 1 << 14 | 1 << 15;

  private final FieldPath stream = field("stream");
  private final FieldPath code = field("code.value");
  private final FieldPath outer = field("this$0");
  private final FieldPath authority = anyField("clientStreamProvider.this$0.realChannel.authority");

  Grpc(Libraries all) {
    super("gRPC", all);
    on(
        PACKAGE + "ServerImpl$ServerTransportListenerImpl",
        new Hook() {
          @Override
          @Nullable Object enter(
              Object self, @Nullable Object created, @Nullable Object method, long number) {
            return created != null && method instanceof String name
                ? serveNamed(created, name)
                : null;
          }
        },
        "streamCreated(");
    on(
        LISTENER,
        new Hook() {
          @Override
          @Nullable Object enter(Object listener) {
            return resume(stream.get(listener));
          }
        },
        "messagesAvailable(",
        "halfClosed(",
        "onReady(");
    // One that the server has closed is no longer open by then.
    on(
        LISTENER,
        new Hook() {
          @Override
          @Nullable Object enter(Object listener, @Nullable Object status) {
            end(stream.get(listener), code.number(status) == 0 ? 0 : Requests.ABORTED);
            return null;
          }
        },
        "closed(");
    Hook close =
        new Hook() {
          @Override
          @Nullable Object enter(Object closed, @Nullable Object status) {
            end(closed, (SERVER_FAULTS >> code.number(status) & 1) == 0 ? 0 : Requests.ABORTED);
            return null;
          }
        };
    on(PACKAGE + "AbstractServerStream", close, "close(");
    onAny(
        "io.grpc.inprocess.InProcessTransport$InProcessStream$InProcessServerStream",
        close,
        "close(");
    addClient();
  }

  private void addClient() {
    on(
        CALL,
        new Hook() {
          @Override
          @Nullable Object enter(Object call) {
            String peer = authority.text(call);
            if (peer != null) {
              tracker.peers.beginCall(
                  call, tracker.names.peer(peer.substring(peer.indexOf('@') + 1)));
            }
            return null;
          }

          @Override
          void threw(Object call, @Nullable Object state) {
            tracker.peers.endCall(call);
          }
        },
        "start(");
    on(
        CALL,
        new Hook() {
          @Override
          @Nullable Object enter(Object call) {
            tracker.peers.endCall(call);
            return null;
          }
        },
        "closeObserver(");
    on(
        CALL + "$ClientStreamListenerImpl",
        new Hook() {
          @Override
          @Nullable Object enter(Object listener) {
            Request caller = tracker.peers.callerOf(outer.get(listener));
            return caller == null ? null : scope(caller);
          }
        },
        "headersRead(",
        "messagesAvailable(",
        "closed(");
  }
}

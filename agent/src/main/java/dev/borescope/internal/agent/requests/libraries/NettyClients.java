package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.requests.tracking.Peers;
import dev.borescope.internal.agent.requests.tracking.Request;
import org.jspecify.annotations.Nullable;

/** Netty's connections to peers. On NIO, {@link Sockets} sees their reads and writes. */
final class NettyClients extends Library {
  private static final String EPOLL = "io.netty.channel.epoll.AbstractEpollChannel";

  private final TypeTest epoll = new TypeTest(EPOLL);
  private final FieldPath channelOfBuffer = field("channel");
  private final FieldPath outer = field("this$0");
  private final FieldPath parent = field("parent");
  private final FieldPath remote = field("remote");
  private final FieldPath jdkChannel = anyField("ch");

  NettyClients(Libraries all) {
    super("Netty's clients", all);
    on(
        EPOLL + "$AbstractEpollUnsafe",
        new Hook() {
          @Override
          @Nullable Object enter(Object unsafe, @Nullable Object address) {
            Peers.Link link = linkOf(outer.get(unsafe), address);
            if (link != null) {
              link.wrote(0);
            }
            return null;
          }
        },
        "connect(");
    Hook connected =
        new Hook() {
          @Override
          @Nullable Object enter(Object unsafe) {
            Object channel = outer.get(unsafe);
            Object socket = jdkChannel.get(channel);
            Peers.Link link = tracker.peers.linkOf(socket != null ? socket : channel);
            Request asker = link == null ? null : link.asker();
            if (link != null) {
              link.read(0);
            }
            return asker == null ? null : scope(asker);
          }
        };
    on(EPOLL + "$AbstractEpollUnsafe", connected, "fulfillConnectPromise(");
    on(
        "io.netty.channel.nio.AbstractNioChannel$AbstractNioUnsafe",
        connected,
        "fulfillConnectPromise(");
    on(
        "io.netty.channel.ChannelOutboundBuffer",
        new Hook() {
          @Override
          @Nullable Object enter(
              Object buffer, @Nullable Object first, @Nullable Object second, long bytes) {
            Peers.Link link = bytes > 0 ? linkOf(channelOfBuffer.get(buffer), null) : null;
            if (link != null) {
              link.wrote(bytes);
            }
            return null;
          }
        },
        "removeBytes(");
    on(
        EPOLL,
        new Hook() {
          @Override
          void exit(Object channel, @Nullable Object state, @Nullable Object result, long bytes) {
            Peers.Link link = bytes != 0 && !isSkipped() ? linkOf(channel, null) : null;
            if (link != null) {
              link.read(bytes);
            }
          }
        },
        "doReadBytes(");
  }

  /** Null unless the channel is epoll's and was not accepted. */
  private Peers.@Nullable Link linkOf(@Nullable Object channel, @Nullable Object address) {
    if (channel == null || !epoll.has(channel) || parent.get(channel) != null) {
      return null;
    }
    Peers.Link known = tracker.peers.linkOf(channel);
    return known != null
        ? known
        : tracker.peers.link(channel, address != null ? address : remote.get(channel));
  }
}

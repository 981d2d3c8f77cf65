package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.requests.tracking.Peers;
import dev.borescope.internal.agent.requests.tracking.Room;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketImpl;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's sockets, and its look-ups of names. A socket that was accepted is a client's, with a
 * port that is never the same, and is left out.
 */
final class Sockets extends Library {
  private static final String PLAIN = "sun.nio.ch.NioSocketImpl";
  private static final String CHANNEL = "sun.nio.ch.SocketChannelImpl";

  private final FieldPath host = field("address");
  private final FieldPath port = field("port");
  private final FieldPath localPort = field("localport");
  private final FieldPath local = field("localAddress");
  private final FieldPath remote = field("remoteAddress");

  Sockets(Libraries all) {
    super("Sockets", all);
    on(PLAIN, new OfSocket(Blocking.Result.BYTES_READ), "read([BII)");
    on(PLAIN, new OfSocket(Blocking.Result.BYTES_WRITTEN), "implWrite([BII)");
    on(PLAIN, new OfSocket(Blocking.Result.NOTHING), "connect(Ljava/net/SocketAddress;I)");
    on(CHANNEL, new OfChannel(Blocking.Result.BYTES_READ), "read(", "blockingRead(");
    on(CHANNEL, new OfChannel(Blocking.Result.BYTES_WRITTEN), "write(");
    on(CHANNEL, new OfChannel(Blocking.Result.NOTHING), "connect(", "blockingConnect(");
    on(
        CHANNEL,
        new Blocking() {
          @Override
          @Nullable Object enter(
              Object channel, @Nullable Object bytes, @Nullable Object second, long length) {
            Peers.Link link = linkOf(channel, null);
            return link == null ? null : beginWrite(link.peer, length);
          }
        },
        "blockingWriteFully(");
    Hook listening =
        new Hook() {
          @Override
          void returned(Object socket, @Nullable Object result) {
            if (socket instanceof SocketImpl) {
              tracker.peers.listensOn((int) localPort.number(socket));
            } else if (local.get(socket) instanceof InetSocketAddress address) {
              tracker.peers.listensOn(address.getPort());
            }
          }
        };
    on(PLAIN, listening, "listen(");
    on("sun.nio.ch.ServerSocketChannelImpl", listening, "bind(");
    onAny(
        "java.net.InetAddress",
        new Blocking() {
          @Override
          @Nullable Object enter(Object self, @Nullable Object name) {
            return tracker.peers.begin(tracker.names.peer("(looking up host names)"));
          }
        },
        "getAddressesFromNameService(");
  }

  /** The address is that of a connection that is being made, if one is. */
  private Peers.@Nullable Link linkOf(Object channel, @Nullable Object address) {
    if (local.get(channel) instanceof InetSocketAddress own
        && tracker.peers.isListenedOn(own.getPort())) {
      return null;
    }
    Peers.Link known = tracker.peers.linkOf(channel);
    return known != null
        ? known
        : tracker.peers.link(
            channel, address instanceof SocketAddress ? address : remote.get(channel));
  }

  private final class OfSocket extends Blocking {
    OfSocket(Result counts) {
      super(counts);
    }

    @Override
    @Nullable Object enter(Object socket, @Nullable Object first) {
      Peers.Link link = tracker.peers.linkOf(socket);
      if (link == null && first instanceof SocketAddress) {
        link = tracker.peers.link(socket, first);
      } else if (link == null
          && !tracker.peers.isListenedOn((int) localPort.number(socket))
          && host.get(socket) instanceof InetAddress address) {
        Room.check();
        link =
            tracker.peers.link(socket, new InetSocketAddress(address, (int) port.number(socket)));
      }
      return link == null ? null : tracker.peers.begin(link.peer);
    }
  }

  private final class OfChannel extends Blocking {
    OfChannel(Result counts) {
      super(counts);
    }

    @Override
    @Nullable Object enter(Object channel, @Nullable Object first) {
      Peers.Link link = linkOf(channel, first);
      if (link != null && ((SocketChannel) channel).isBlocking()) {
        return tracker.peers.begin(link.peer);
      }
      // The answer to a write may be read before the write has returned.
      if (link != null && counts != Result.BYTES_READ) {
        link.wrote(0);
      }
      return link;
    }

    @Override
    void exit(Object channel, @Nullable Object state, @Nullable Object result, long number) {
      if (!(state instanceof Peers.Link link)) {
        super.exit(channel, state, result, number);
      } else if (counts == Result.BYTES_WRITTEN) {
        link.countWritten(number);
      } else if (counts == Result.BYTES_READ && number != 0) {
        link.read(number);
      }
    }
  }
}

package dev.borescope.internal.agent.requests.tracking;

import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Times I/O, and counts its bytes. A blocking call is timed as it is. A client library's call is
 * timed from its start to its end. On any other socket that does not block, a request waits for the
 * peer from a write until the reads that answer it.
 */
public final class Peers {
  private static final int PORTS = 1 << 16;

  final Attachments<Link> links;

  private final Tracker tracker;

  /** By port: whether a socket with this as its own was accepted, and not connected. */
  private final long[] listening = new long[PORTS / Long.SIZE];

  /** A socket that this JVM has connected. Its reads and writes may be on any threads. */
  public final class Link {
    public final Names.Peer peer;
    private final Activity turn = new Activity(tracker);

    /** The request that last wrote. */
    private @Nullable Request writer;

    private boolean isTimed;

    /** Whether a write has gone unanswered, as all do to a collector of logs. */
    private boolean isSilent;

    /** Whether it is a client library's, whose calls are timed as they are. */
    private boolean isManaged;

    private long lastRead;

    private Link(Names.Peer peer) {
      this.peer = peer;
    }

    /** The request that the next bytes are an answer to, if that is known. */
    public @Nullable Request asker() {
      Request request = writer;
      return isTimed && request != null && !request.hasEnded() ? request : null;
    }

    /** Hears of a write, or with no bytes of an attempt to connect. */
    public void wrote(long bytes) {
      ThreadContext context = tracker.threads.current();
      Request request = context == null ? null : context.request();
      boolean isUnanswered = turn.isRunning();
      // What the socket could not take at first is written later, and for no request.
      if (!isUnanswered || asker() == null || (request != null && request != writer)) {
        isSilent |= isUnanswered;
        turn.drop();
        writer = request;
        boolean isCalling = request != null && request.isCalling();
        isManaged |= request != null && isCalling && peer.time() == request.lastPeerTime();
        isTimed = request != null && !request.hasEnded() && !isCalling && !isManaged;
        if (isTimed && request != null && context != null) {
          turn.begin(peer.time(), request, !context.isInCall(), System.nanoTime());
          request.awaited = isSilent ? request.awaited : turn;
          tracker.sites.offer(peer.time(), request, SitePicker.TYPICAL_NANOS, turn.start());
        }
      }
      countWritten(bytes);
    }

    public void countWritten(long bytes) {
      count(peer.written(), writer, bytes);
    }

    /** Hears of a read that brought something, or with no bytes of a connection or its end. */
    public void read(long bytes) {
      Request request = asker();
      count(peer.read(), writer, bytes);
      isSilent = false;
      if (request == null) {
        turn.drop();
        return;
      }
      long now = System.nanoTime();
      if (turn.isRunning()) {
        turn.end(now, false);
      } else if (bytes > 0) {
        turn.begin(peer.time(), request, true, lastRead);
        turn.end(now, false);
      }
      lastRead = now;
    }

    void claim(long now) {
      if (!isSilent && asker() != null && now - turn.start() > Tracker.LONG_NANOS) {
        turn.claim(now);
      }
    }
  }

  Peers(Tracker tracker) {
    this.tracker = tracker;
    links = new Attachments<>(tracker);
  }

  /** Call just before the probes that report new ones begin. */
  public void findListeningPorts() {
    for (int port : KernelSockets.listeningPorts()) {
      listensOn(port);
    }
  }

  public synchronized void listensOn(int port) {
    listening[(char) port / Long.SIZE] |= 1L << port;
  }

  public boolean isListenedOn(int port) {
    return (listening[(char) port / Long.SIZE] & 1L << port) != 0;
  }

  public @Nullable Link linkOf(@Nullable Object socket) {
    return links.get(socket);
  }

  /** Null for an address of an unknown family. It looks no name up. */
  public @Nullable Link link(Object socket, @Nullable Object remote) {
    Names.Peer peer;
    if (remote instanceof InetSocketAddress address) {
      peer = tracker.names.peer(address.getHostString(), address.getPort());
    } else if (remote instanceof UnixDomainSocketAddress address && !address.toString().isEmpty()) {
      peer = tracker.names.peer("unix:" + address);
    } else {
      return null;
    }
    return link(socket, peer);
  }

  public Link link(Object socket, Names.Peer peer) {
    Room.check();
    Link link = new Link(peer);
    links.add(socket, link);
    return link;
  }

  /** Begins a call that blocks. Returns the context if the caller must {@linkplain #end end} it. */
  public @Nullable ThreadContext begin(Names.Peer peer) {
    ThreadContext context = tracker.threads.obtain();
    Activity call = context == null ? null : context.io();
    if (context == null || call == null || call.isRunning()) {
      return null;
    }
    context.peer = peer;
    call.begin(peer.time(), context.request(), !context.isInStatement(), System.nanoTime());
    context.publish();
    return context;
  }

  public void end(ThreadContext context, long read, long written) {
    Names.Peer peer = context.peer;
    Request request = context.request();
    context.end(context.io(), System.nanoTime());
    if (peer != null) {
      count(peer.read(), request, read);
      count(peer.written(), request, written);
    }
  }

  /** Adds bytes whose time is not worth having. */
  public void count(Name direction, @Nullable Request request, long bytes) {
    if (bytes > 0) {
      long time = request == null ? 0 : request.start;
      tracker.add(direction, request, 1, bytes, time, time);
    }
  }

  /** Begins a client library's call, which {@link #endCall} ends under the same key. */
  public void beginCall(Object key, Names.Peer peer) {
    Request request = tracker.threads.request();
    Activity call = tracker.beginUnder(key, peer.time(), request, true, System.nanoTime());
    if (call != null && request != null) {
      request.countCall(1);
      request.awaited = call;
      request.lastPeer = peer;
    }
  }

  public void endCall(@Nullable Object key) {
    Activity call = tracker.activities.takeOldest(key);
    Request request = call == null ? null : call.request();
    if (request != null) {
      request.countCall(-1);
    }
    if (call != null) {
      call.end(System.nanoTime(), false);
    }
  }

  /** The request that a call in progress is for. */
  public @Nullable Request callerOf(@Nullable Object key) {
    Activity call = tracker.activities.get(key);
    return call == null ? null : call.request();
  }

  /** The peer whose answer the current request is probably still reading. */
  public Names.@Nullable Peer lastCalled() {
    Request request = tracker.threads.request();
    return request == null ? null : request.lastPeer;
  }
}

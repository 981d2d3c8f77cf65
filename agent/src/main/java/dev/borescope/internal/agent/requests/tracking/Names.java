package dev.borescope.internal.agent.requests.tracking;

import dev.borescope.internal.agent.requests.text.Dialect;
import dev.borescope.internal.agent.requests.text.SqlMask;
import dev.borescope.internal.agent.requests.text.UrlPaths;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.RequestLabels;
import dev.borescope.internal.model.ThreadIdentity;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The statements, peers and pools that have been met. For any thread. */
public final class Names {
  /** From this many peers on, files lose the ids in their names. */
  private static final int PEERS_KEPT_WHOLE = Limits.PEERS / 4;

  private final AtomicInteger lastId = new AtomicInteger();
  private final Map<Integer, Name> byId = new ConcurrentHashMap<>();

  public final Name cpu = part(RequestLabels.CPU);
  public final Name locks = part(RequestLabels.LOCKS);
  final Name pauses = part(RequestLabels.PAUSES);
  private final Name sql = part(RequestLabels.SQL);
  private final Name downstream = part(RequestLabels.DOWNSTREAM);
  private final Name queueing = part(RequestLabels.QUEUEING);

  /** A host and a port, or a file. */
  public record Peer(Name time, Name read, Name written) {}

  public record Pool(Name waiting, Name busy) {}

  private final Interner<Name> statements =
      new Interner<>() {
        @Override
        Name create(String text) {
          return add(Kind.SQL, Kind.SQL.labelled(text), sql);
        }
      };

  private final Interner<Peer> peers =
      new Interner<>() {
        @Override
        Peer create(String text) {
          LabelSet peer = Kind.IO.labelled(text);
          return new Peer(
              add(Kind.IO, peer, downstream),
              add(Kind.TRAFFIC, peer.with(RequestLabels.DIRECTION, RequestLabels.READ), null),
              add(Kind.TRAFFIC, peer.with(RequestLabels.DIRECTION, RequestLabels.WRITTEN), null));
        }
      };

  private final Interner<Pool> threadPools = pools(RequestLabels.THREADS);
  private final Interner<Pool> connectionPools = pools(RequestLabels.CONNECTIONS);

  private final Name unknownStatement =
      add(Kind.SQL, Kind.SQL.labelled("(prepared before the recording)"), sql);

  Name unknownStatement() {
    return unknownStatement;
  }

  /** Takes SQL as the application wrote it. */
  public Name statement(String raw, Dialect dialect) {
    Name known = statements.recall(raw, dialect);
    if (known != null) {
      return known;
    }
    Room.check();
    String masked = SqlMask.apply(raw, dialect);

    Name name = statements.of(masked.isEmpty() ? "(empty)" : masked, Limits.STATEMENTS);
    return statements.remember(raw, dialect, name);
  }

  /** Takes a name that has no secret in it. */
  public Peer peer(String name) {
    return peers.of(name, Limits.PEERS);
  }

  public Peer peer(String host, int port) {
    Room.check();
    return peer(
        (host.indexOf(':') >= 0 && !host.startsWith("[") ? '[' + host + ']' : host) + ':' + port);
  }

  public Peer file(String path) {
    Peer known = peers.recall(path, peers);
    if (known != null) {
      return known;
    }
    Room.check();
    // Files get half of the room, so that they cannot crowd out hosts.
    Peer file =
        peers.of(
            path.endsWith(".jar") || path.endsWith(".class") ? "(jar and class files)" : path,
            PEERS_KEPT_WHOLE);
    if (file.time() == peers.other().time()) {
      file = peers.of(UrlPaths.fold("", path), Limits.PEERS / 2);
    }
    return peers.remember(path, peers, file);
  }

  /** The pool of a thread is its name without the number at its end. */
  Pool poolOfThread(String threadName) {
    return threadPools.of(ThreadIdentity.poolOf(threadName), Limits.POOLS);
  }

  /** The same, if any such thread has been seen to work. */
  public @Nullable Pool knownPoolOfThread(String threadName) {
    return threadPools.find(ThreadIdentity.poolOf(threadName));
  }

  public Pool poolOfConnections(String name) {
    return connectionPools.of(name, Limits.POOLS);
  }

  public @Nullable Name withId(int id) {
    return byId.get(id);
  }

  /** For a new file, which needs its own stacks. */
  public void forgetSites() {
    for (Name name : byId.values()) {
      name.sitesSeen = 0;
    }
  }

  void clear() {
    byId.clear();
    statements.clear();
    peers.clear();
    threadPools.clear();
    connectionPools.clear();
  }

  private Interner<Pool> pools(String pooled) {
    return new Interner<>() {
      @Override
      Pool create(String text) {
        LabelSet pool = Kind.QUEUE.labelled(text).with(RequestLabels.POOLED, pooled);
        return new Pool(add(Kind.QUEUE, pool, queueing), add(Kind.BUSY, pool, null));
      }
    };
  }

  private Name part(String name) {
    return add(Kind.PARTS, Kind.PARTS.labelled(name), null);
  }

  private Name add(Kind kind, LabelSet labels, @Nullable Name part) {
    Name name = new Name(lastId.incrementAndGet(), kind, labels, part);
    byId.put(name.id, name);
    return name;
  }
}

package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.ThreadStates;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Amounts.Part;
import dev.borescope.internal.report.text.Text;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds slow peers, and waits that nothing else explains. A thread that sleeps or takes from a
 * queue outside any request is pacing itself or idle.
 */
final class WaitRules {
  private static final double LEAST_THREADS = 0.5;
  private static final long SLOW_PEER_NANOS = 40_000_000;
  private static final long SLOW_WAIT_NANOS = 100_000_000;

  private static final int AWAIT_FACTOR = 4;
  private static final int SHOWN = 3;
  private static final int FIRST_EPHEMERAL_PORT = 32_768;

  /** A peer is meant to keep such a method waiting until it has news. */
  private static final Pattern WATCHING = Pattern.compile(".*\\.(await|watch|poll|longPoll)\\w*");

  private final Scene scene;
  private final Amounts waiting;

  WaitRules(Scene scene) {
    this.scene = scene;
    waiting =
        scene
            .of(Kind.WALL)
            .where(
                part ->
                    Scene.waits(part)
                        && scene.isApplication(part)
                        && !part.label().equals(ThreadStates.BLOCKED)
                        && !part.label().equals(ThreadStates.IN_JVM)
                        && !scene.is(
                            part,
                            Doing.SQL,
                            Doing.LOCKING,
                            Doing.LISTENING,
                            Doing.LOADING,
                            Doing.COLLECTING));
  }

  List<Cause> find() {
    List<Cause> waits =
        waiting
            .where(part -> !scene.is(part, Doing.HTTP, Doing.SOCKET))
            .by(part -> scene.method(part) + part.endpoint() + scene.isInRequest(part))
            .stream()
            .filter(this::isLong)
            .limit(SHOWN)
            .map(this::otherWait)
            .toList();
    // If no other rule can see a database, as in a JFR file, it is a peer like any other.
    boolean seesSql = scene.has(Kind.SQL) || scene.has(Kind.WALL);
    List<Amounts> peers =
        scene.has(Kind.IO)
            ? scene
                .of(Kind.IO)
                .where(part -> !scene.is(part, Doing.LOADING))
                .where(part -> !seesSql || !scene.is(part, Doing.SQL))
                .by(part -> part.label() + part.endpoint().isEmpty())
            : waiting
                .where(part -> scene.is(part, Doing.HTTP, Doing.SOCKET))
                .map(
                    it ->
                        new Part(it.stack(), it.thread(), "", it.value(), it.count(), it.labels()))
                .by(scene::method);
    return Stream.concat(
            peers.stream()
                .filter(this::isSlow)
                .limit(SHOWN)
                .flatMap(it -> peer(it, waits).stream()),
            waits.stream())
        .toList();
  }

  private boolean isSlow(Amounts calls) {
    if (scene.slowedBy(calls, SLOW_PEER_NANOS).isPresent()) {
      return true;
    }
    // A call with probes is one read, of which an answer may take several.
    boolean areLong =
        scene.has(Kind.IO)
            ? calls.count() > 1
                && calls.largest(Part::endpoint).name.isEmpty()
                && 2 * Scene.lengthOf(calls) >= SLOW_PEER_NANOS
            : scene.areLong(calls, SLOW_PEER_NANOS);
    return areLong
        && scene.threads(calls.value()) >= LEAST_THREADS
        && !awaitsClients(calls)
        && !WATCHING.matcher(scene.siteOf(calls).method).matches();
  }

  /** A class that accepts connections reads from them to wait for its clients' next words. */
  private boolean awaitsClients(Amounts reads) {
    Site site = scene.siteOf(reads);
    String owner = outerClassOf(site.method);
    return site.own.where(part -> scene.is(part, Doing.HTTP) || scene.isInRequest(part)).value()
            == 0
        && scene
                .of(Kind.WALL)
                .where(
                    part ->
                        scene.is(part, Doing.LISTENING)
                            && scene.isApplication(part)
                            && outerClassOf(scene.method(part)).equals(owner))
                .value()
            > 0;
  }

  private static String outerClassOf(String method) {
    return method.substring(0, Math.max(0, method.lastIndexOf('.')));
  }

  private Optional<Cause> peer(Amounts calls, List<Cause> waits) {
    Site site = scene.siteOf(calls);
    String peer = calls.largest(Part::label).name;
    boolean mayBeHere = peer.isEmpty() || peer.matches("(localhost|127\\.[\\d.]+|\\[[0:]+1]):\\d+");
    // It may be this JVM that serves those calls, in about as much time.
    Optional<Cause> handler =
        waits.stream()
            .filter(
                it ->
                    mayBeHere
                        && it.parts.where(scene::isInRequest).value() > 0
                        && 2 * it.nanos > calls.value() / 2
                        && it.nanos < 2 * calls.value()
                        && !it.isIn(site.method))
            .findFirst();
    long served =
        Math.max(
                scene.of(Kind.REQUESTS).value(),
                scene.of(Kind.WALL).where(scene::isInRequest).value())
            + scene.of(JvmKinds.BACKLOG).where(part -> serves(part.label())).value();
    boolean isOwnClient =
        mayBeHere
            && 2 * calls.where(scene::isInRequest).value() < calls.value()
            && 10 * served > calls.value();
    if ((isOwnClient && handler.isEmpty()) || mayBeClient(peer, calls)) {
      return Optional.empty();
    }
    boolean isFile = peer.startsWith("/");
    Cause cause =
        new Cause(
                Type.SLOW_PEER,
                calls.value(),
                Words.who(calls, site)
                    + " waited "
                    + Text.duration(calls.value())
                    + " for a slow "
                    + (isFile ? "file" : "peer")
                    + (peer.isEmpty() ? "." : ", " + peer + "."),
                calls,
                site)
            .of(peer)
            .say(site.sentence("that"))
            .say(Words.perRequest(calls, scene))
            .say(peer.isEmpty() ? "diagnose --probes has its address." : "")
            .shownBy(scene.has(Kind.IO) ? Kind.IO : Kind.WALL, peer);
    handler.ifPresent(
        it ->
            cause.say(
                "This JVM may be that peer: its own requests were "
                    + Words.mostOften(it.parts, scene)
                    + "."));
    cause.isOwnClient = isOwnClient;
    cause.explains =
        other ->
            handler.equals(Optional.of(other))
                || (other.is(Type.WAITING) && other.isIn(site.method));
    cause.isHeldBy =
        other ->
            isOwnClient
                && other.is(
                    Type.EXECUTOR, Type.CONNECTION_POOL, Type.LOCK, Type.EVENT_LOOP, Type.PINNED)
                && 2 * other.parts.where(scene::isInRequest).value() > other.parts.value();
    return Optional.of(cause);
  }

  /**
   * JFR also records a server's reads from its idle clients. The kernel picks a client's port, and
   * gives it to one connection, which one thread reads.
   */
  private boolean mayBeClient(String peer, Amounts calls) {
    return peer.matches(".*:\\d{5}")
        && Integer.parseInt(peer.substring(peer.length() - 5)) >= FIRST_EPHEMERAL_PORT
        && scene.isForeign(Kind.IO)
        && calls.where(part -> scene.is(part, Doing.HTTP, Doing.SQL)).value() == 0
        && calls.by(Part::thread).size() == 1;
  }

  private boolean serves(String pool) {
    return scene
            .of(Kind.WALL)
            .where(
                part ->
                    scene.isInRequest(part) && ThreadIdentity.poolOf(part.thread()).equals(pool))
            .value()
        > 0;
  }

  private boolean isLong(Amounts waits) {
    if (scene.isLongPoll(waits)) {
      return false;
    }
    if (waits.where(scene::isInRequest).value() > 0) {
      return waits.largest(Part::endpoint).name.isEmpty()
          ? scene.threads(waits.value()) >= LEAST_THREADS && scene.areLong(waits, SLOW_WAIT_NANOS)
          : scene.slowedBy(waits, SLOW_WAIT_NANOS).isPresent();
    }
    // A thread that never gets further is one that waits for the program's end.
    Amounts awaits =
        waits.where(part -> scene.is(part, Doing.AWAITING) && !part.thread().equals("main"));
    boolean movesOn = awaits.count() > 2L * awaits.by(Part::thread).size();
    return movesOn
        && scene.areLong(awaits, SLOW_WAIT_NANOS / 2)
        && scene.threads(awaits.value()) >= 4 * LEAST_THREADS
        && awaits.value() >= AWAIT_FACTOR * scene.javaCpu().value();
  }

  private Cause otherWait(Amounts waits) {
    Site site = scene.siteOf(waits);
    String activity = waits.largest(part -> Words.activity(part, scene)).name;
    String endpoint = waits.largest(Part::endpoint).name;
    Cause cause =
        new Cause(
                Type.WAITING,
                waits.value(),
                "In "
                    + site.nameOr("")
                    + ", "
                    + (endpoint.isEmpty() ? "threads" : endpoint)
                    + " spent "
                    + Text.duration(waits.value())
                    + " "
                    + activity
                    + ".",
                waits,
                site)
            .of(endpoint)
            .say(site.sentence("that"))
            .say(Words.perRequest(waits, scene))
            .shownBy(Kind.WALL, waits.largest(Part::label).name);
    boolean awaits =
        2 * waits.where(part -> scene.is(part, Doing.AWAITING)).value() > waits.value();
    if (awaits) {
      cause.asVictim =
          Words.who(waits, site) + " waited " + Text.duration(waits.value()) + " for results";
    }
    cause.isHeldBy =
        other ->
            awaits
                && other.is(
                    Type.SLOW_PEER,
                    Type.SLOW_STATEMENT,
                    Type.REPEATED_STATEMENT,
                    Type.LOCK,
                    Type.DEADLOCK,
                    Type.PINNED,
                    Type.CONNECTION_POOL,
                    Type.CPU)
                && !other.isOwnClient
                && 4 * other.nanos >= waits.value();
    return cause;
  }
}

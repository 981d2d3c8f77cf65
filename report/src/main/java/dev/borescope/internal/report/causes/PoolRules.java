package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.RequestLabels;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Amounts.Part;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds pools that work waits for, and what has their connections or threads. */
final class PoolRules {
  private static final double LEAST_WAITING = 0.5;
  private static final long SLOW_NANOS = 20_000_000;

  private final Scene scene;

  PoolRules(Scene scene) {
    this.scene = scene;
  }

  List<Cause> find() {
    List<Cause> found = new ArrayList<>();
    Amounts waits =
        scene.has(Kind.QUEUE) ? pooled(Kind.QUEUE, RequestLabels.CONNECTIONS) : new Amounts();
    // A pool of the application's own has no probes.
    Amounts seen =
        scene
            .of(Kind.WALL)
            .where(
                part ->
                    Scene.waits(part)
                        && scene.is(part, Doing.BORROWING)
                        && !scene.is(part, Doing.SOCKET, Doing.LOADING));
    List<Amounts> pools =
        2 * waits.value() >= seen.value() ? waits.by(Part::label) : seen.by(part -> "");
    pools.stream().filter(this::matters).map(this::connections).forEach(found::add);

    Map<String, Amounts> queues = new HashMap<>();
    Stream.concat(
            pooled(Kind.QUEUE, RequestLabels.THREADS).by(Part::label).stream(),
            scene.of(JvmKinds.BACKLOG).by(Part::label).stream())
        .forEach(
            it ->
                queues.merge(
                    it.name,
                    it,
                    (timed, looked) -> looked.value() > 2 * timed.value() ? looked : timed));
    queues.values().stream()
        .filter(this::matters)
        .flatMap(it -> executor(it).stream())
        .forEach(found::add);
    return found;
  }

  private Amounts pooled(Kind kind, String what) {
    return scene.of(kind).where(part -> part.labels().get(RequestLabels.POOLED).equals(what));
  }

  private boolean matters(Amounts waits) {
    return scene.threads(waits.value()) >= LEAST_WAITING
        || scene.slowedBy(waits, SLOW_NANOS).isPresent();
  }

  private Cause connections(Amounts waits) {
    Amounts holder =
        pooled(Kind.BUSY, RequestLabels.CONNECTIONS)
            .where(part -> part.label().equals(waits.name))
            .largest(Part::endpoint);
    Site waiter = scene.siteOf(scene.before(waits, Doing.BORROWING));
    Amounts holding = holding(holder, scene.before(waits, Doing.BORROWING));
    Site site =
        holder.value() > 0
            ? scene.siteOf(holder)
            : holding.value() > 0 ? scene.siteOf(holding) : waiter;
    String pool = waits.name.isEmpty() ? "A connection pool" : "The connection pool " + waits.name;
    boolean leaks =
        scene.has(Kind.WALL) && (holding.value() == 0 || 5 * holding.value() < holder.value());
    boolean isSeen = holder.value() > 0 || holding.value() > 0;
    Cause cause =
        new Cause(
                Type.CONNECTION_POOL,
                waits.value() + Math.min(holder.value(), holding.value()),
                pool
                    + " is exhausted"
                    + (isSeen ? " by " + Words.who(holder, site) : "")
                    + ": threads waited "
                    + Text.duration(waits.value())
                    + " for it.",
                waits,
                site)
            .of(waits.name)
            .say(
                holder.value() == 0
                    ? ""
                    : "It takes them"
                        + site.at()
                        + (leaks || holder.count() == 0
                            ? ""
                            : ", and keeps each for " + Text.duration(Scene.lengthOf(holder)))
                        + ".")
            .say(
                leaks
                    ? "Its connections were hardly seen in use, so they are probably never given back."
                    : holding.value() == 0
                        ? ""
                        : "Meanwhile its threads were mostly "
                            + Words.mostOften(holding, scene)
                            + ".")
            .say(waiter.sentence("the waiting"))
            .say(Words.perRequest(waits, scene))
            .shownBy(scene.has(Kind.QUEUE) ? Kind.QUEUE : Kind.WALL, waits.name);
    cause.asVictim =
        "threads waited "
            + Text.duration(waits.value())
            + " for "
            + (waits.name.isEmpty()
                ? "a connection"
                : "the exhausted connection pool " + waits.name)
            + waiter.at();
    cause.isHeldBy =
        other ->
            (other.is(Type.SLOW_STATEMENT, Type.DEADLOCK, Type.LOCK)
                    || (other.is(Type.REPEATED_STATEMENT) && scene.has(Kind.SQL)))
                && !leaks
                && isMostlyUnder(holding.value() > 0 ? holding : holder, other);
    cause.explains =
        other ->
            other.is(Type.WAITING, Type.SLOW_PEER, Type.REPEATED_STATEMENT)
                && (isMostlyUnder(holding, other)
                    || 2 * other.parts.where(part -> scene.is(part, Doing.BORROWING)).value()
                        > other.parts.value());
    return cause;
  }

  /** What the threads were doing that had got past the borrowing, in the methods that borrow. */
  private Amounts holding(Amounts holder, Amounts waits) {
    Set<String> methods =
        (holder.value() > 0 ? holder : waits)
            .by(scene::method).stream()
                .limit(holder.value() > 0 ? 1 : 8)
                .map(it -> it.name)
                .filter(it -> !it.isEmpty())
                .collect(Collectors.toSet());
    // A helper may take the connection for its caller.
    String caller = holder.largest(part -> scene.places.caller(part.stack())).name;
    return scene
        .of(Kind.WALL)
        .where(
            part ->
                !scene.is(part, Doing.BORROWING)
                    && (scene.is(part, Doing.SQL)
                        || (!caller.isEmpty() && scene.isUnder(part, caller))
                        || (!holder.name.isEmpty() && part.endpoint().equals(holder.name))
                        || methods.stream().anyMatch(it -> scene.isUnder(part, it))));
  }

  private Optional<Cause> executor(Amounts waits) {
    String pool = waits.name;
    Predicate<Part> isOwn = part -> ThreadIdentity.poolOf(part.thread()).equals(pool);
    Amounts states = scene.of(Kind.WALL).where(isOwn);
    Amounts working =
        states.where(
            part -> scene.isApplication(part) || scene.isInRequest(part) || !Scene.waits(part));
    Amounts timed =
        pooled(Kind.QUEUE, RequestLabels.THREADS).where(part -> part.label().equals(pool));
    boolean computes = 2 * working.where(Scene::waits).value() < working.value();
    boolean servesRequests =
        timed.where(scene::isInRequest).value() > 0
            || working.where(scene::isInRequest).value() > 0;
    // Threads that are often free keep up with their bursts, and a batch is meant to keep its CPUs
    // busy.
    if (2 * working.value() < states.value()
        || (timed.count() > 0 && waits.value() / timed.count() < SLOW_NANOS)
        || (computes
            && !isGrowing(pool)
            && !(servesRequests && timed.count() > 0)
            && !isAwaited())) {
      return Optional.empty();
    }
    Amounts busy =
        pooled(Kind.BUSY, RequestLabels.THREADS).where(part -> part.label().equals(pool));
    Site site = scene.siteOf(working.value() > 0 ? working : busy);
    int threads = states.by(Part::thread).size();
    Cause cause =
        new Cause(
                Type.EXECUTOR,
                waits.value(),
                "The thread pool "
                    + pool
                    + " is saturated: on average "
                    + Text.rounded(scene.threads(waits.value()))
                    + " tasks waited for "
                    + (threads == 0 ? "it" : "its " + Text.count(threads, "thread"))
                    + (site.isKnown() ? ", busy in " + site.nameOr("") : "")
                    + ".",
                working,
                site)
            .of(pool)
            .say(
                working.value() > 0
                    ? "They were mostly " + Words.mostOften(working, scene) + "."
                    : site.sentence("their time"))
            .say(isGrowing(pool) ? "The queue keeps growing." : "")
            .say(Words.perRequest(timed, scene))
            .shownBy(
                scene.has(Kind.QUEUE) ? Kind.QUEUE : Kind.WALL, scene.has(Kind.QUEUE) ? pool : "");
    cause.waiters = timed;
    cause.hasGrowingQueue = isGrowing(pool);
    cause.asVictim =
        "tasks waited " + Text.duration(waits.value()) + " for the saturated thread pool " + pool;
    cause.isHeldBy =
        other ->
            !other.is(Type.CPU, Type.WAITING, Type.EXECUTOR, Type.ENDPOINT, Type.OPEN_REQUEST)
                && !other.isForecast
                && !other.isOwnClient
                && isMostlyUnder(working.value() > 0 ? working : busy, other);
    cause.explains =
        other ->
            (other.is(Type.CPU, Type.WAITING)
                    && 2 * other.parts.where(isOwn).value() > other.parts.value())
                // A program may make a pool for each job.
                || (other.is(Type.EXECUTOR)
                    && other.isIn(site.method)
                    && other.nanos <= cause.nanos)
                || (other.is(Type.EXECUTOR, Type.WAITING)
                    && 2
                            * other
                                .parts
                                .where(
                                    part ->
                                        scene.is(part, Doing.AWAITING)
                                            && !scene.is(part, Doing.HTTP))
                                .value()
                        > other.parts.value());
    return Optional.of(cause);
  }

  private boolean isGrowing(String pool) {
    Predicate<Part> isOwn = part -> part.label().equals(pool);
    long first = scene.within(JvmKinds.BACKLOG, 0, 0.3).where(isOwn).value();
    long middle = scene.within(JvmKinds.BACKLOG, 0.35, 0.65).where(isOwn).value();
    long last = scene.within(JvmKinds.BACKLOG, 0.7, 1).where(isOwn).value();
    return 10 * middle > 11 * first && 10 * last > 11 * middle;
  }

  /** Whether several callers wait for results. A batch has one. */
  private boolean isAwaited() {
    return scene.threads(
            scene
                .of(Kind.WALL)
                .where(
                    part ->
                        Scene.waits(part)
                            && scene.isApplication(part)
                            && scene.is(part, Doing.AWAITING)
                            && !scene.is(part, Doing.HTTP))
                .value())
        >= 2;
  }

  private boolean isMostlyUnder(Amounts time, Cause other) {
    Set<String> methods =
        other.is(Type.DEADLOCK, Type.CONNECTION_POOL)
            ? other.parts.by(scene::method).stream().map(it -> it.name).collect(Collectors.toSet())
            : Set.of(other.site.method);
    return 2
                * time.where(
                        part ->
                            methods.contains(scene.method(part))
                                || scene
                                    .method(scene.cut(part, Doing.SQL))
                                    .equals(other.site.method))
                    .value()
            > time.value()
        && other.site.isKnown();
  }
}

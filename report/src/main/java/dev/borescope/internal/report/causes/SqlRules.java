package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Amounts.Part;
import dev.borescope.internal.report.text.Text;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds statements that are slow, or run many times for one piece of work. */
final class SqlRules {
  private static final int REPEATS = 10;
  private static final long SLOW_NANOS = 20_000_000;
  private static final long SLOW_IN_PROCESS_NANOS = 5_000_000;
  private static final double LEAST_THREADS = 0.3;
  private static final int STATEMENTS = 20;

  /** Many short statements spend this much around their execution. A slow one spends none. */
  private static final double OVERHEAD_SHARE = 0.08;

  /** A slow statement's wait dwarfs its CPU time. Late looks make short waits seem long. */
  private static final int WAITS_PER_CPU = 40;

  /** One statement takes about the CPU time of a server's own work for a request. */
  private static final int SERVER_OVERHEADS = 2;

  /** It takes a few times that of a worker's wait for a task. */
  private static final int WORKER_OVERHEADS = 10;

  private final Scene scene;

  SqlRules(Scene scene) {
    this.scene = scene;
  }

  List<Cause> find() {
    Stream<Optional<Cause>> found =
        scene.has(Kind.SQL)
            ? scene
                .of(Kind.SQL)
                .where(part -> !scene.is(part, Doing.LOADING))
                .by(Part::label)
                .stream()
                .limit(STATEMENTS)
                .map(this::counted)
            : scene
                .before(
                    scene
                        .of(Kind.WALL)
                        .where(
                            part ->
                                scene.is(part, Doing.SQL)
                                    && !scene.is(part, Doing.LOADING, Doing.BORROWING)),
                    Doing.SQL)
                .by(scene::method)
                .stream()
                .limit(2)
                .map(this::sampled);
    return found.flatMap(Optional::stream).toList();
  }

  private Optional<Cause> counted(Amounts statement) {
    Amounts own = statement.largest(Part::endpoint);
    Amounts requests = scene.requestsOf(own.name);
    Site site = scene.siteOf(scene.before(own, Doing.SQL));
    long each = own.value() / Math.max(1, own.count());
    long around = aroundStatements(site, own.name).value();
    long rounds = requests.count() > 0 ? requests.count() : roundsOf(own, site);
    double repeats = (double) own.count() / Math.max(1, rounds);
    boolean matters =
        requests.count() > 0
            ? 5 * (own.value() + around) >= requests.value()
            : scene.threads(own.value() + around) >= LEAST_THREADS;
    String who = Words.who(own, site);
    Cause cause;
    if (matters && repeats >= REPEATS && rounds > 0 && own.count() >= 10 * REPEATS) {
      cause =
          new Cause(
              Type.REPEATED_STATEMENT,
              own.value() + around,
              who
                  + " runs one statement "
                  + Text.rounded(repeats)
                  + " times "
                  + (requests.count() > 0 ? "a request" : "for each piece of work")
                  + ", an N+1 query: "
                  + statement.name,
              own,
              site);
    } else if (each >= (burnsCpu(site) ? SLOW_IN_PROCESS_NANOS : SLOW_NANOS)
        && own.count() != 1
        && (matters || scene.threads(statement.value()) >= LEAST_THREADS)) {
      cause =
          new Cause(
              Type.SLOW_STATEMENT,
              statement.value(),
              who + " runs a slow statement, of " + Text.duration(each) + ": " + statement.name,
              statement,
              site);
    } else {
      return Optional.empty();
    }
    return Optional.of(
        finish(
            cause
                .of(statement.name)
                .say("It ran " + Text.count(own.count(), "time") + site.inFull() + ".")
                .say(Words.perRequest(own, scene))
                .shownBy(Kind.SQL, statement.name)));
  }

  /** As a database in this process does. The method would otherwise be blamed as a hot one. */
  private boolean burnsCpu(Site site) {
    Amounts cpu =
        scene
            .javaCpu()
            .where(
                part -> scene.is(part, Doing.EXECUTING) && scene.method(part).equals(site.method));
    return scene.threads(cpu.value()) >= LEAST_THREADS;
  }

  /**
   * Outside requests, the pieces of work: how often a far rarer statement ran nearby, or else how
   * often a connection was taken there. Zero if neither is known.
   */
  private long roundsOf(Amounts statement, Site site) {
    Set<String> near = new HashSet<>(Set.of(site.method));
    site.own.parts().forEach(part -> near.add(scene.places.caller(part.stack())));
    near.remove("");
    Predicate<Part> isNear =
        part ->
            near.contains(scene.method(part)) || near.contains(scene.places.caller(part.stack()));
    return scene.of(Kind.SQL).where(isNear).by(Part::label).stream()
        .mapToLong(Amounts::count)
        .filter(count -> count > 1 && count * REPEATS <= statement.count())
        .max()
        .orElseGet(() -> scene.of(Kind.QUEUE).where(isNear).count());
  }

  /** Without probes there are no texts and no counts, only the time under the driver. */
  private Optional<Cause> sampled(Amounts calls) {
    if (calls.name.isEmpty() || scene.threads(calls.value()) < LEAST_THREADS) {
      return Optional.empty();
    }
    Site site = scene.siteOf(calls);
    long around = aroundStatements(site, "").value();
    Amounts waits = calls.where(Scene::waits);
    long cpu = scene.javaCpu().where(part -> scene.isUnder(part, site.method)).value();
    // A database in this process never makes its caller wait.
    boolean areShort =
        2 * waits.value() > calls.value()
            ? !scene.areLong(waits, SLOW_NANOS)
                || (!scene.areLong(waits, 2 * SLOW_NANOS) && waits.value() < WAITS_PER_CPU * cpu)
            : around >= OVERHEAD_SHARE * cpu;
    if (areShort && !comeInRuns(calls, site, cpu)) {
      return Optional.empty();
    }
    String text =
        site.nameOr("")
            + " spends "
            + Text.duration(calls.value())
            + (areShort ? " in many short SQL statements." : " in slow SQL statements.");
    return Optional.of(
        finish(
            new Cause(
                    areShort ? Type.REPEATED_STATEMENT : Type.SLOW_STATEMENT,
                    calls.value() + around,
                    text,
                    calls,
                    site)
                .say(site.sentence("that"))
                .say(
                    areShort
                        ? "They follow each other, as in an N+1 query; diagnose --probes counts them for each request."
                        : "diagnose --probes has their texts.")
                .shownBy(Kind.WALL, "")));
  }

  /**
   * Whether short statements follow each other, and are not each a request of its own under heavy
   * load. Then threads stay in their method, or it has far more CPU time than what brings the work.
   */
  private boolean comeInRuns(Amounts calls, Site site, long cpu) {
    Set<String> families = calls.parts().stream().map(Words::family).collect(Collectors.toSet());
    long overhead =
        scene
            .javaCpu()
            .where(
                part ->
                    (!scene.isApplication(part) || scene.is(part, Doing.SOCKET))
                        && !scene.isUnder(part, site.method)
                        && !scene.is(part, Doing.LOADING, Doing.SQL)
                        && families.contains(Words.family(part)))
            .value();
    boolean areServed = 2 * calls.where(scene::isInRequest).value() > calls.value();
    return Stays.areLong(scene, site.method)
        || (scene.threads(calls.value()) >= 2 * LEAST_THREADS
            && cpu >= (areServed ? SERVER_OVERHEADS : WORKER_OVERHEADS) * overhead);
  }

  /** The CPU time that a method spends on preparing statements and reading their results. */
  private Amounts aroundStatements(Site site, String endpoint) {
    return scene
        .javaCpu()
        .where(
            part ->
                part.endpoint().equals(endpoint)
                    && !scene.is(part, Doing.EXECUTING, Doing.LOADING)
                    && scene.method(part).equals(site.method));
  }

  private Cause finish(Cause cause) {
    cause.explains =
        other ->
            other.is(Type.CPU, Type.ALLOCATION)
                && (other.isIn(cause.site.method)
                    || 2 * other.parts.where(part -> scene.is(part, Doing.SQL)).value()
                        > other.parts.value());
    return cause;
  }
}

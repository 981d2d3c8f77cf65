package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Series;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Amounts.Part;
import dev.borescope.internal.report.text.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds what keeps growing. A leak has cost nothing yet and will cost all the work, so it ranks by
 * how soon.
 */
final class LeakRules {
  private static final long LEAST_BYTES = 8_000_000;
  private static final double FULL_SHARE = 0.85;
  private static final double CROWDED_SHARE = 0.7;

  private static final int LEAST_THREADS = 20;

  /** A usual limit of a process's threads or mappings. */
  private static final int MOST_THREADS = 30_000;

  /** A leak that ends the process sooner than this ranks with what costs most of the work. */
  private static final double URGENT_SECONDS = 3600;

  /** In a short recording, slower growth cannot be told from garbage that awaits its collection. */
  private static final double SLOWEST_SECONDS = 3 * 3600;

  private static final double SURE = 0.9;
  private static final double LIKELY = 0.5;

  private final Scene scene;
  private final long work;

  LeakRules(Scene scene, long work) {
    this.scene = scene;
    this.work = work;
  }

  List<Cause> find() {
    List<Scene.Run> runs = scene.runs();
    return Stream.of(
            worst(runs, this::threads), worst(runs, this::heap), worst(runs, this::outsideHeap))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<Cause> worst(
      List<Scene.Run> runs, Function<Scene.Run, Optional<Cause>> rule) {
    return runs.stream()
        .flatMap(run -> rule.apply(run).stream())
        .max(Comparator.comparingLong(it -> it.nanos));
  }

  private Optional<Cause> heap(Scene.Run run) {
    Series whole = run.of(Gauge.HEAP_LIVE);
    // Two readings cannot tell growth from one load, and old ones say nothing of now.
    boolean isSure =
        whole.size() >= 3
            && isRecent(whole, run)
            && 2 * (whole.time(whole.size() - 1) - whole.time(0)) > run.to() - run.from();
    Series held = run.of(isSure ? Gauge.HEAP_LIVE : Gauge.HEAP_AFTER_GC);
    long limit = run.of(Gauge.HEAP_LIMIT).last();
    if (held.size() == 0 || limit == 0) {
      return Optional.empty();
    }
    Growth live = new Growth(scene, Kind.LIVE);
    long nanos = held.time(held.size() - 1) - held.time(0);
    long grown = held.last() - held.first();
    double seconds = secondsLeft(limit - held.last(), grown, nanos);
    long lately = held.last() - held.at(held.time(0) + nanos / 2);
    // Objects that were followed, and freed, show that the growth is not theirs.
    boolean isFreed =
        2 * live.added.value() >= grown
            && 3 * live.net.value() < Math.min(grown, live.added.value());
    // One collection may have left much garbage, or have run beside much allocation.
    double full = (double) Math.min(held.last(), held.value(Math.max(0, held.size() - 2))) / limit;
    String keeper = live.net.largest(scene::method).name;
    boolean goesOn =
        (held.size() >= 3 && isRecent(held, run))
            || (!keeper.isEmpty()
                && 5
                        * scene
                            .within(Kind.ALLOC, 2 / 3.0, 1)
                            .where(part -> scene.method(part).equals(keeper))
                            .value()
                    > scene
                        .of(Kind.ALLOC)
                        .where(part -> scene.method(part).equals(keeper))
                        .value());
    boolean rises =
        grown >= LEAST_BYTES
            && 5 * lately >= grown
            && 10 * held.last() >= 9 * held.max()
            && seconds < SLOWEST_SECONDS;
    boolean isUnseen = scene.has(Kind.LIVE) && followsAll() && 4 * live.net.value() < grown;
    // A JVM that had always grown so would be full by now, so its old collections free as much.
    long uptime = run.of(Gauge.UPTIME).last();
    boolean isUsual =
        uptime > Scene.YOUNG_NANOS
            && (double) grown / nanos * uptime > limit
            && full < CROWDED_SHARE;
    boolean grows = rises && goesOn && !isFreed && (isSure || !(isUnseen || isUsual));
    if (!grows && full < FULL_SHARE) {
      return Optional.empty();
    }
    boolean isFollowed = 4 * live.net.value() >= Math.max(1, grown);
    Amounts kept = (isFollowed ? live.net : new Amounts()).largest(scene::method);
    Site site = scene.siteOf(kept);
    String text =
        grows
            ? "The heap "
                + (isSure ? "leaks " : "keeps growing, as in a leak, by ")
                + Text.size(Math.round(1e9 * grown / nanos))
                + " a second"
                + (site.isKnown() ? ", most of it from " + site.nameOr("") : "")
                + "."
            : "The heap is " + Amounts.percent(full) + " full after a collection.";
    Cause cause =
        forecast(
                Type.HEAP,
                isSure || whole.last() >= FULL_SHARE * limit ? SURE : LIKELY,
                grows ? seconds : 0,
                text,
                kept,
                site)
            .of(kept.largest(Part::label).name)
            .say(
                "After collections it went from "
                    + Text.size(held.first())
                    + " to "
                    + Text.size(held.last())
                    + " of "
                    + Text.size(limit)
                    + (grows ? ", and at this rate is full in " + span(seconds) : "")
                    + ".");
    if (site.isKnown()) {
      cause
          .say(
              Text.size(kept.value())
                  + " is still there, mostly "
                  + cause.resource
                  + " made"
                  + site.inFull()
                  + ".")
          .shownBy(Kind.LIVE, "");
    } else {
      Site most = scene.siteOf(scene.of(Kind.ALLOC));
      cause.say(
          most.isKnown()
              ? "Which objects stay is not known; most bytes are allocated" + most.inFull() + "."
              : "");
    }
    cause.say(
        isSure
            ? ""
            : "Too few collections covered the whole heap to rule out garbage that awaits one.");
    cause.explains =
        other ->
            (other.is(Type.PAUSES, Type.ALLOCATION) && (2 * full > 1 || other.isIn(site.method)))
                || (other.is(Type.CPU) && other.isIn(site.method));
    cause.isHeldBy =
        other ->
            full < FULL_SHARE
                && (other.hasGrowingQueue
                    || (other.is(Type.THREADS) && (!site.isKnown() || other.isIn(site.method))));
    cause.asVictim =
        "the heap grew by "
            + Text.size(Math.max(0, grown))
            + (site.isKnown() ? ", made" + site.at() : "");
    return Optional.of(cause);
  }

  private static boolean isRecent(Series readings, Scene.Run run) {
    return 5 * (readings.time(readings.size() - 1) - run.from()) >= 3 * (run.to() - run.from());
  }

  private boolean followsAll() {
    return scene.profiles.of(Kind.LIVE).sources().stream()
        .flatMap(it -> it.warnings().stream())
        .noneMatch(
            it ->
                it.startsWith(Source.UNFOLLOWED_ARRAYS)
                    || it.startsWith(Source.UNFOLLOWED_OBJECTS));
  }

  private Optional<Cause> outsideHeap(Scene.Run run) {
    Growth growth = new Growth(scene, Kind.NATIVE);
    Amounts held =
        growth
            .net
            .where(part -> !scene.is(part, Doing.LOADING) && !scene.method(part).isEmpty())
            .largest(scene::method);
    if (held.value() < LEAST_BYTES / 2
        || !growth.isSteady(part -> scene.method(part).equals(held.name))) {
      return Optional.empty();
    }
    Site site = scene.siteOf(held);
    long resident = run.of(Gauge.RESIDENT).last();
    long limit = run.of(Gauge.MEMORY_LIMIT).last();
    // A block takes no memory until it is written to.
    long taken = Math.min(held.value(), Math.max(held.value() / 10, run.rise(Gauge.RESIDENT)));
    double seconds = secondsLeft(limit - resident, taken, scene.elapsed);
    String library = held.largest(Part::label).name;
    Cause cause =
        forecast(
                Type.NATIVE,
                SURE,
                seconds,
                site.nameOr("")
                    + " leaks native memory, outside the heap: "
                    + Text.size(held.value())
                    + " more is held, "
                    + Text.size(Math.round(scene.perSecond(held.value())))
                    + " a second.",
                held,
                site)
            .of(library)
            .say(site.sentence("that"))
            .say(
                limit == 0
                    ? ""
                    : "Resident memory went from "
                        + Text.size(run.of(Gauge.RESIDENT).first())
                        + " to "
                        + Text.size(resident)
                        + ", of "
                        + Text.size(limit)
                        + ".")
            .shownBy(Kind.NATIVE, "");
    cause.explains = other -> other.is(Type.CPU, Type.EXPLICIT_GC) && other.isIn(site.method);
    cause.isHeldBy =
        other ->
            other.isIn(site.method)
                && (other.is(Type.THREADS)
                    || (other.is(Type.HEAP) && other.parts.value() > held.value()));
    cause.asVictim = Text.size(held.value()) + " more is held outside the heap";
    return Optional.of(cause);
  }

  private Optional<Cause> threads(Scene.Run run) {
    long grown = run.rise(Gauge.THREADS);
    // A pool that fills up stops growing.
    for (int quarter = 0; quarter < 4; quarter++) {
      if (grown < LEAST_THREADS
          || 10
                  * (run.at(Gauge.THREADS, (quarter + 1) / 4.0)
                      - run.at(Gauge.THREADS, quarter / 4.0))
              < grown) {
        return Optional.empty();
      }
    }
    // Threads that are started and end soon are no leak, however many they are.
    Amounts starts =
        scene.of(JvmKinds.STARTS).by(scene::method).stream()
            .filter(it -> !it.name.isEmpty())
            .min(Comparator.comparingLong(it -> Math.abs(it.value() - grown)))
            .orElseGet(Amounts::new);
    Site site = scene.siteOf(starts);
    Amounts resting = scene.within(Kind.WALL, 0.9, 1).largest(Words::family);
    long now = run.of(Gauge.THREADS).last();
    double seconds = secondsLeft(MOST_THREADS - now, grown, run.to() - run.from());
    Cause cause =
        forecast(
                Type.THREADS,
                SURE,
                seconds,
                site.nameOr("The application")
                    + " leaks threads: they went from "
                    + (now - grown)
                    + " to "
                    + now
                    + " in "
                    + Text.duration(run.to() - run.from())
                    + ".",
                starts,
                site)
            .of(resting.name)
            .say(site.isKnown() ? "They are started" + site.inFull() + "." : "")
            .say(
                resting.value() == 0
                    ? ""
                    : "Most are named "
                        + resting.name
                        + ", and are "
                        + Words.mostOften(resting, scene)
                        + ".");
    cause.asVictim = "there are " + grown + " more threads";
    cause.explains =
        other ->
            other.is(Type.WAITING)
                && 2 * other.parts.where(part -> Words.family(part).equals(resting.name)).value()
                    > other.parts.value();
    // A pool with no bound grows for as long as its threads are held up.
    cause.isHeldBy =
        other ->
            other.is(Type.DEADLOCK, Type.LOCK, Type.SLOW_PEER, Type.CONNECTION_POOL)
                && 2 * resting.where(part -> other.isIn(scene.method(part))).value()
                    > resting.value();
    return Optional.of(cause);
  }

  private Cause forecast(
      Type type, double belief, double secondsLeft, String text, Amounts parts, Site site) {
    Cause cause =
        new Cause(
            type,
            Math.round(work * belief * Math.max(0.2, Math.min(1, URGENT_SECONDS / secondsLeft))),
            text,
            parts,
            site);
    cause.isForecast = true;
    return cause;
  }

  private static double secondsLeft(long room, long grown, long nanos) {
    return grown <= 0 ? Double.POSITIVE_INFINITY : Math.max(0, room) * (nanos / 1e9) / grown;
  }

  private static String span(double seconds) {
    return seconds < 120
        ? Words.number(seconds) + " s"
        : seconds < 7200
            ? Words.number(seconds / 60) + " minutes"
            : Words.number(seconds / 3600) + " hours";
  }
}

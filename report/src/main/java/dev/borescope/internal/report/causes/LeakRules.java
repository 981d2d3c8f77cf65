package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Amounts.Part;
import dev.borescope.internal.report.text.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds what keeps growing: threads, the heap, and memory outside it. */
final class LeakRules {
  private static final long LEAST_BYTES = 4_000_000;

  private static final int LEAST_THREADS = 20;

  /** A usual limit of a process's threads or mappings. */
  private static final int MOST_THREADS = 30_000;

  private final Scene scene;
  private final Forecast forecast;

  LeakRules(Scene scene, long work) {
    this.scene = scene;
    forecast = new Forecast(work);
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
    return run.isLog()
        ? new LoggedHeapRule(scene, run, forecast).find()
        : new HeapRule(scene, run, forecast).find();
  }

  private Optional<Cause> outsideHeap(Scene.Run run) {
    Growth growth = new Growth(scene, Kind.NATIVE);
    Amounts held =
        growth
            .net
            .where(part -> !scene.is(part, Doing.LOADING) && !scene.method(part).isEmpty())
            .largest(scene::method);
    if (held.value() < LEAST_BYTES
        || !growth.isSteady(part -> scene.method(part).equals(held.name))) {
      return Optional.empty();
    }
    Site site = scene.siteOf(held);
    long resident = run.of(Gauge.RESIDENT).last();
    long limit = run.of(Gauge.MEMORY_LIMIT).last();
    // A block takes no memory until it is written to.
    long taken = Math.min(held.value(), Math.max(held.value() / 10, run.rise(Gauge.RESIDENT)));
    double seconds = Forecast.secondsLeft(limit - resident, taken, scene.elapsed);
    String library = held.largest(Part::label).name;
    Cause cause =
        forecast
            .of(
                Type.NATIVE,
                Forecast.SURE,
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
    double seconds = Forecast.secondsLeft(MOST_THREADS - now, grown, run.to() - run.from());
    Cause cause =
        forecast
            .of(
                Type.THREADS,
                Forecast.SURE,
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
}

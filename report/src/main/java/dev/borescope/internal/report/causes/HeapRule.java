package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Series;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.report.causes.Keepers.Keeper;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Amounts.Part;
import dev.borescope.internal.report.text.Text;
import java.util.Optional;

/**
 * Finds a heap that leaks or is full, in one JVM. What young collections leave includes garbage, so
 * growth is proven only by collections of the whole heap or by a field that grows.
 */
final class HeapRule {
  static final double FULL_SHARE = 0.85;
  static final String UNPROVEN =
      "Too few collections covered the whole heap to rule out garbage that awaits one.";

  private static final long LEAST_BYTES = 8_000_000;
  private static final long MOST_COUNTING_BYTES = 200_000_000;
  private static final double CROWDED_SHARE = 0.7;

  /** In a short recording, slower growth cannot be told from garbage that awaits its collection. */
  private static final double SLOWEST_SECONDS = 3 * 3600;

  private static final int METHODS = 12;

  private final Scene scene;
  private final Scene.Run run;
  private final Forecast forecast;
  private final Growth live;
  private final Keepers keepers;
  private final long limit;

  /** Whether {@link #held} is from collections of the whole heap. */
  private final boolean isWhole;

  /** What collections left. */
  private final Series held;

  private final long grown;

  HeapRule(Scene scene, Scene.Run run, Forecast forecast) {
    this.scene = scene;
    this.run = run;
    this.forecast = forecast;
    live = new Growth(scene, Kind.LIVE);
    keepers = new Keepers(scene, run);
    limit = run.of(Gauge.HEAP_LIMIT).last();
    Series whole = run.of(Gauge.HEAP_LIVE);
    // Two readings cannot tell growth from one load, and old ones say nothing of now.
    isWhole = goesOn(whole) && 2 * nanosOf(whole) > run.to() - run.from();
    held = isWhole ? whole : run.of(Gauge.HEAP_AFTER_GC);
    grown = held.last() - held.first();
  }

  Optional<Cause> find() {
    if (limit == 0) {
      return Optional.empty();
    }
    boolean rises = rises();
    Optional<Keeper> growing = keepers.fastest().filter(it -> grows(it, rises));
    boolean leaks = growing.isPresent() || (rises && (isWhole || !mayBeGarbage()));
    if (!leaks && fullness() < FULL_SHARE) {
      return Optional.empty();
    }
    boolean isProven = isWhole || growing.isPresent();
    Amounts kept =
        4 * live.net.value() >= Math.max(1, grown)
            ? live.net.largest(scene::method)
            : new Amounts();
    Optional<Keeper> keeper = growing.or(() -> keepers.of(live.net.largest(scene::method).name));
    if (growing.isPresent() && !keepers.of(kept.name).equals(growing)) {
      kept = growing.get().found().largest(scene::method);
    }
    Site site = scene.siteOf(kept);
    double rate =
        growing.isPresent() && !(isWhole && rises)
            ? growing.get().rate()
            : 1e9 * grown / Math.max(1, nanosOf(held));
    double seconds = leaks ? secondsLeft(rate) : 0;
    Cause cause =
        forecast.of(
            Type.HEAP,
            isProven || run.of(Gauge.HEAP_LIVE).last() >= FULL_SHARE * limit
                ? Forecast.SURE
                : Forecast.LIKELY,
            seconds,
            leaks
                ? "The heap "
                    + (isProven ? "leaks " : "keeps growing, as in a leak, by ")
                    + Text.size(Math.round(rate))
                    + " a second"
                    + growing.map(it -> " into " + it.name()).orElse("")
                    + (site.isKnown() ? ", most of it from " + site.nameOr("") : "")
                    + "."
                : "The heap is " + Amounts.percent(fullness()) + " full after a collection.",
            kept,
            site);
    cause.of(keeper.map(Keeper::name).orElse(kept.largest(Part::label).name));
    sayGrowth(cause, growing, leaks ? ", and at this rate is full in " + span(seconds) : "");
    sayOrigin(cause, growing.isPresent() ? Optional.empty() : keeper);
    cause.say(isProven ? "" : UNPROVEN);
    relate(cause, Math.max(0, growing.map(it -> it.last() - it.first()).orElse(grown)));
    return Optional.of(cause);
  }

  /** Whether what collections leave has grown by much, and still does. */
  private boolean rises() {
    // Counting every call fills tables of the agent's, which have these limits.
    boolean countsCalls = scene.profiles.timings().sampledAgentNanos().isPresent();
    if (grown < LEAST_BYTES + (countsCalls ? Math.min(limit / 7, MOST_COUNTING_BYTES) : 0)) {
      return false;
    }
    long lately = held.last() - held.at(held.time(0) + nanosOf(held) / 2);
    // Objects that were followed, and freed, show that the growth is not theirs.
    boolean isFreed =
        2 * live.added.value() >= grown
            && 3 * live.net.value() < Math.min(grown, live.added.value());
    return 5 * lately >= grown
        && 10 * held.last() >= 9 * held.max()
        && Forecast.secondsLeft(limit - held.last(), grown, nanosOf(held)) < SLOWEST_SECONDS
        && goesOn(live.net.largest(scene::method))
        && !isFreed;
  }

  /** Unless collections show it too, it takes three walks, and one of them late. */
  private boolean grows(Keeper keeper, boolean heapRises) {
    double bytes = keeper.rate() * (run.to() - run.from()) / 1e9;
    return secondsLeft(keeper.rate()) < SLOWEST_SECONDS
        && !keepers.turnsOver(keeper)
        && (heapRises
            ? 4 * bytes >= Math.min(grown, Math.max(LEAST_BYTES, live.net.value()))
            : !isWhole
                && bytes >= LEAST_BYTES
                && keeper.sizes().size() >= 3
                && isLate(keeper.sizes().lastKey()));
  }

  private boolean mayBeGarbage() {
    long dropped =
        live.net.by(scene::method).stream()
            .limit(METHODS)
            .filter(keepers::areDropped)
            .mapToLong(Amounts::value)
            .sum();
    boolean isUnseen = scene.has(Kind.LIVE) && followsAll() && 4 * live.net.value() < grown;
    // A JVM that had always grown so would be full by now, so its old collections free as much.
    long uptime = run.of(Gauge.UPTIME).last();
    boolean isUsual =
        uptime > Scene.YOUNG_NANOS
            && (double) grown / nanosOf(held) * uptime > limit
            && fullness() < CROWDED_SHARE;
    return 2 * dropped > live.net.value() || isUnseen || isUsual;
  }

  /** One collection may have left much garbage, or have run beside much allocation. */
  private double fullness() {
    return held.size() == 0
        ? 0
        : (double) Math.min(held.last(), held.value(Math.max(0, held.size() - 2))) / limit;
  }

  private void sayGrowth(Cause cause, Optional<Keeper> growing, String outlook) {
    cause.say(
        growing
                .map(
                    it ->
                        "What that keeps went from "
                            + Text.size(it.first())
                            + " to "
                            + Text.size(it.last())
                            + " in "
                            + Text.duration(it.nanos())
                            + ". The heap has "
                            + Text.size(limit))
                .orElse(
                    "After collections it went from "
                        + Text.size(held.first())
                        + " to "
                        + Text.size(held.last())
                        + " of "
                        + Text.size(limit))
            + outlook
            + ".");
  }

  private void sayOrigin(Cause cause, Optional<Keeper> keeper) {
    Site site = cause.site;
    if (!site.isKnown()) {
      Site most = scene.siteOf(scene.of(Kind.ALLOC));
      cause.say(
          most.isKnown()
              ? "Which objects stay is not known; most bytes are allocated" + most.inFull() + "."
              : "");
      return;
    }
    Amounts survivors = live.net.where(part -> cause.isIn(scene.method(part)));
    cause.say(
        (survivors.value() == 0
                ? "The objects are"
                : Text.size(survivors.value())
                    + " is still there, mostly "
                    + survivors.largest(Part::label).name)
            + " made"
            + site.inFull()
            + keeper.map(it -> ", and kept by " + it.name()).orElse("")
            + ".");
    cause.shownBy(survivors.value() == 0 ? Kind.ALLOC : Kind.LIVE, "");
  }

  private void relate(Cause cause, long bytes) {
    Site site = cause.site;
    double full = fullness();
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
        "the heap grew by " + Text.size(bytes) + (site.isKnown() ? ", made" + site.at() : "");
  }

  /** A late collection also shows what was loaded early, so the allocating method must agree. */
  private boolean goesOn(Amounts survivors) {
    long late = bytesOf(survivors.name, scene.within(Kind.ALLOC, 2 / 3.0, 1));
    long all = bytesOf(survivors.name, scene.of(Kind.ALLOC));
    boolean isKnown = !survivors.name.isEmpty() && survivors.value() >= LEAST_BYTES;
    return goesOn(held)
        ? !(isKnown && 2 * survivors.value() >= grown && 20 * late < all)
        : isKnown && 5 * late > all;
  }

  private long bytesOf(String method, Amounts all) {
    return all.where(part -> scene.method(part).equals(method)).value();
  }

  private boolean followsAll() {
    return scene.profiles.of(Kind.LIVE).sources().stream()
        .flatMap(it -> it.warnings().stream())
        .noneMatch(
            it ->
                it.startsWith(Source.UNFOLLOWED_ARRAYS)
                    || it.startsWith(Source.UNFOLLOWED_OBJECTS));
  }

  private boolean goesOn(Series readings) {
    return readings.size() >= 3 && isLate(readings.time(readings.size() - 1));
  }

  private boolean isLate(long time) {
    return 5 * (time - run.from()) >= 3 * (run.to() - run.from());
  }

  private double secondsLeft(double bytesPerSecond) {
    return Forecast.secondsLeft(limit - held.last(), Math.round(bytesPerSecond), 1_000_000_000);
  }

  private static long nanosOf(Series readings) {
    return readings.size() == 0 ? 0 : readings.time(readings.size() - 1) - readings.time(0);
  }

  static String span(double seconds) {
    return seconds < 120
        ? Text.rounded(seconds) + " s"
        : seconds < 7200
            ? Text.rounded(seconds / 60) + " minutes"
            : Text.rounded(seconds / 3600) + " hours";
  }
}

package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.Series;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.text.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Finds a heap that leaks or is full in a GC log. A log may last for weeks and says nothing of
 * objects, so this goes by the floor under the sawtooth, and trusts only old collections.
 */
final class LoggedHeapRule {
  private static final int PARTS = 8;
  private static final long LEAST_BYTES = 8_000_000;

  /** A JVM that is starting loads much, so a short log must show twice this. */
  private static final double LEAST_SHARE = 0.05;

  /** With too few old collections to prove it, growth must be this large. */
  private static final double UNPROVEN_SHARE = 0.25;

  /** The least reading in a part of the time. */
  private record Floor(long time, long bytes) {}

  private record Rise(Floor from, Floor to) {
    long bytes() {
      return to.bytes - from.bytes;
    }

    long nanos() {
      return to.time - from.time;
    }
  }

  private final Scene scene;
  private final Scene.Run run;
  private final Forecast forecast;
  private final long limit;
  private final Series whole;

  LoggedHeapRule(Scene scene, Scene.Run run, Forecast forecast) {
    this.scene = scene;
    this.run = run;
    this.forecast = forecast;
    limit = run.of(Gauge.HEAP_LIMIT).last();
    whole = run.of(Gauge.HEAP_LIVE);
  }

  Optional<Cause> find() {
    if (limit == 0) {
      return Optional.empty();
    }
    Series after = run.of(Gauge.HEAP_AFTER_GC);
    // A later collection that left less has freed what the old ones could not.
    long held =
        whole.size() < 2
            ? 0
            : Math.min(after.last(), Math.min(whole.last(), whole.value(whole.size() - 2)));
    boolean isFull = held >= HeapRule.FULL_SHARE * limit;
    Optional<Rise> proven =
        riseOf(whole, isFull).filter(it -> isRecent(whole) && !isUndone(it, after));
    Optional<Rise> rise =
        proven.or(() -> riseOf(after, isFull).filter(it -> isFull || outlastsOldCollection(it)));
    if (rise.isPresent()) {
      return Optional.of(leak(rise.get(), isFull || proven.isPresent(), isFull ? held : 0));
    }
    return !isFull
        ? Optional.empty()
        : Optional.of(
            cause(
                    Forecast.SURE,
                    0,
                    held,
                    "The heap is " + share(held) + " full after a collection.")
                .say(
                    "The last two collections of the whole heap left at least "
                        + Text.size(held)
                        + " of "
                        + Text.size(limit)
                        + "."));
  }

  private boolean isRecent(Series readings) {
    return readings.size() > 0
        && 5 * (double) (readings.time(readings.size() - 1) - run.from())
            >= 3 * (double) (run.to() - run.from());
  }

  /** Whether a late old collection has left most of a large rise that young ones show. */
  private boolean outlastsOldCollection(Rise rise) {
    return isRecent(whole)
        && rise.bytes() >= UNPROVEN_SHARE * limit
        && 4 * (whole.last() - rise.from.bytes) >= 3 * rise.bytes();
  }

  /** Whether any collection since a rise has undone part of it. */
  private static boolean isUndone(Rise rise, Series after) {
    return IntStream.range(0, after.size())
        .anyMatch(
            at ->
                after.time(at) > rise.to.time
                    && 8 * (rise.to.bytes - after.value(at)) > rise.bytes());
  }

  /** Present if the floor has risen by much, and through to the end. */
  private Optional<Rise> riseOf(Series readings, boolean isFull) {
    List<Floor> floors = floorsOf(readings);
    if (floors.size() < (isFull ? 3 : 4) || run.to() == run.from()) {
      return Optional.empty();
    }
    // The first part has the JVM's start.
    floors = floors.subList(floors.size() > 4 ? 1 : 0, floors.size());
    Floor middle = floors.get((floors.size() - 1) / 2);
    Rise rise = new Rise(floors.get(0), floors.get(floors.size() - 1));
    long lately = rise.to.bytes - floors.get(floors.size() - 2).bytes;
    double least = LEAST_SHARE * limit * (rise.nanos() < Scene.YOUNG_NANOS ? 2 : 1);
    boolean rises =
        rise.bytes() >= Math.max(LEAST_BYTES, least)
            && 10 * (middle.bytes - rise.from.bytes) >= rise.bytes()
            && floors.stream().allMatch(it -> 10 * (it.bytes - rise.to.bytes) <= rise.bytes())
            && (isFull
                || (5 * (rise.to.bytes - middle.bytes) >= rise.bytes()
                    && 25 * lately >= rise.bytes()));
    return rises ? Optional.of(rise) : Optional.empty();
  }

  private static List<Floor> floorsOf(Series readings) {
    Map<Long, Floor> floors = new TreeMap<>();
    for (int at = 0; at < readings.size(); at++) {
      long length = (readings.time(readings.size() - 1) - readings.time(0)) / PARTS + 1;
      floors.merge(
          (readings.time(at) - readings.time(0)) / length,
          new Floor(readings.time(at), readings.value(at)),
          (one, other) -> other.bytes < one.bytes ? other : one);
    }
    return List.copyOf(floors.values());
  }

  private Cause leak(Rise rise, boolean isProven, long fullAt) {
    double seconds = fullAt > 0 ? 0 : secondsLeft(rise);
    double rate = 1e9 * rise.bytes() / rise.nanos();
    String pace =
        rise.nanos() < Scene.YOUNG_NANOS
            ? Text.size(Math.round(rate)) + " a second."
            : Text.size(Math.round(3600 * rate)) + " an hour.";
    return cause(
            isProven ? Forecast.SURE : Forecast.LIKELY,
            seconds,
            Math.max(fullAt, rise.to.bytes),
            "The heap " + (isProven ? "leaks " : "keeps growing, as in a leak, by ") + pace)
        .say(
            "After collections it went from "
                + Text.size(rise.from.bytes)
                + " to "
                + Text.size(rise.to.bytes)
                + " of "
                + Text.size(limit)
                + " in "
                + Text.duration(rise.nanos())
                + (fullAt > 0
                    ? ", and it ends " + share(fullAt) + " full."
                    : ", and at this rate is full in " + HeapRule.span(seconds) + "."))
        .say(isProven ? "" : HeapRule.UNPROVEN);
  }

  private Cause cause(double belief, double seconds, long held, String text) {
    Amounts none = new Amounts();
    Cause cause = forecast.of(Type.HEAP, belief, seconds, text, none, scene.siteOf(none));
    cause.explains = other -> other.is(Type.PAUSES) && 2 * held > limit;
    return cause;
  }

  private double secondsLeft(Rise rise) {
    return Forecast.secondsLeft(limit - rise.to.bytes, rise.bytes(), rise.nanos());
  }

  private String share(long bytes) {
    return Amounts.percent(Math.min(1, (double) bytes / limit));
  }
}

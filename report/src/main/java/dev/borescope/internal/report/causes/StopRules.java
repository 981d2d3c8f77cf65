package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.PauseTotals;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Amounts.Part;
import dev.borescope.internal.report.text.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds what stops every thread: the container's quota, slow safepoints and collections. */
final class StopRules {
  private static final double THROTTLED_SHARE = 0.1;
  private static final int LEAST_PERIODS = 5;
  private static final double LATE_SHARE = 0.02;

  /** A busy machine keeps any thread from its poll for less. */
  private static final long LATE_NANOS = 25_000_000;

  private static final double ASKED_SHARE = 0.01;
  private static final double PAUSED_SHARE = 0.05;
  private static final double BAD_MINUTE_SHARE = 0.25;
  private static final long LEAST_LOG_NANOS = 1_000_000_000;
  private static final int LEAST_LOGGED_PAUSES = 5;
  private static final long LONG_PAUSE_NANOS = 300_000_000;
  private static final double BUSY_BYTES_PER_SECOND = 50e6;
  private static final double FLOOD_BYTES_PER_SECOND = 1e9;
  private static final String ON_REQUEST = "System.gc()";

  /** Collections, which have rules of their own, and what a recording itself asks for. */
  private static final Pattern OTHERS =
      Pattern.compile(
          "(G1|Gen|Serial|Parallel|Shenandoah|[XZ][A-Z]|Collect).*|RedefineClasses|GetObjectMonitorUsage|Exit|Halt|"
              + JvmKinds.ANY_OPERATION);

  private final Scene scene;
  private final long work;
  private final PauseTotals pauses;

  StopRules(Scene scene, long work) {
    this.scene = scene;
    this.work = work;
    pauses = scene.pauses();
  }

  List<Cause> find() {
    // A log without times still has the lengths of its pauses.
    return scene.elapsed == 0
        ? (scene.has(Kind.PAUSES) ? pressure().stream().toList() : List.of())
        : Stream.of(
                scene.runs().stream()
                    .flatMap(run -> throttling(run).stream())
                    .max(Comparator.comparingLong(it -> it.nanos)),
                lateThread().or(this::unknownLateThread),
                operations(),
                explicit(),
                pressure())
            .flatMap(Optional::stream)
            .toList();
  }

  private Optional<Cause> throttling(Scene.Run run) {
    long stopped = run.rise(Gauge.THROTTLED);
    long periods = run.rise(Gauge.THROTTLED_PERIODS);
    double share = (double) stopped / Math.max(1, stopped + run.rise(Gauge.CPU));
    if (periods < LEAST_PERIODS || share < THROTTLED_SHARE) {
      return Optional.empty();
    }
    Site site = scene.siteOf(scene.javaCpu());
    String limit = Text.rounded(run.of(Gauge.CPU_LIMIT).last() / 1000.0) + " CPUs";
    Cause cause =
        new Cause(
                Type.THROTTLING,
                Math.max(stopped, Math.round(share * work)),
                "The container's limit of "
                    + limit
                    + " throttled it in "
                    + Amounts.percent((double) periods / Math.max(periods, run.rise(Gauge.PERIODS)))
                    + " of its periods.",
                scene.javaCpu(),
                site)
            .of(limit)
            .say(
                "It was stopped for "
                    + Text.duration(stopped)
                    + ", summed over CPUs, and ran for "
                    + Text.duration(run.rise(Gauge.CPU))
                    + ".")
            .say(site.sentence("Java code's CPU time"))
            .shownBy(Kind.CPU, "");
    // Whatever is under way when the quota runs out lasts until the next period.
    cause.explains =
        other ->
            3 * share > 1
                && (other.is(Type.SAFEPOINT, Type.PAUSES, Type.ALLOCATION, Type.ENDPOINT)
                    || (other.is(Type.EXECUTOR)
                        && 2 * other.parts.where(Scene::waits).value() < other.parts.value()));
    return Optional.of(cause);
  }

  private Optional<Cause> lateThread() {
    Amounts late =
        scene
            .of(JvmKinds.REACHING)
            .where(part -> !scene.method(part).isEmpty())
            .largest(scene::method);
    if (late.value() < LATE_NANOS * Math.max(1, late.count())
        || late.value() < Math.max(LONG_PAUSE_NANOS, LATE_SHARE * scene.elapsed)) {
      return Optional.empty();
    }
    Site site = scene.siteOf(late);
    String thread = late.largest(Part::thread).name;
    Cause cause =
        stop(
                Type.SAFEPOINT,
                late.value(),
                site.nameOr("")
                    + " is slow to reach safepoints, and so stopped every other thread for "
                    + percent(late.value())
                    + " of the time.",
                late,
                site)
            .of(thread)
            .say(
                Text.count(late.count(), "safepoint")
                    + ", mostly for "
                    + late.largest(Part::label).name
                    + ", waited "
                    + Text.duration(late.value() / Math.max(1, late.count()))
                    + " each for the thread "
                    + thread
                    + site.inFull()
                    + ".")
            .shownBy(Kind.CPU, "");
    cause.explains =
        other -> other.is(Type.CPU) ? other.isIn(site.method) : isStoppedWith(other, late.value());
    return Optional.of(cause);
  }

  /** JFR takes no samples while a safepoint waits, so its files cannot name the thread. */
  private Optional<Cause> unknownLateThread() {
    Amounts late =
        scene.of(JvmKinds.REACHING).where(part -> part.value() >= LATE_NANOS * part.count());
    if (!scene.isForeign(JvmKinds.REACHING)
        || late.value() < Math.max(LONG_PAUSE_NANOS, LATE_SHARE * scene.elapsed)) {
      return Optional.empty();
    }
    return Optional.of(
        stop(
                Type.SAFEPOINT,
                late.value(),
                "Some thread is slow to reach safepoints, and so stopped the others for "
                    + percent(late.value())
                    + " of the time.",
                late,
                scene.siteOf(new Amounts()))
            .say(
                Text.count(late.count(), "safepoint")
                    + " waited "
                    + Text.duration(Scene.lengthOf(late))
                    + " each. The file does not say for which thread; borescope diagnose does."));
  }

  private Optional<Cause> operations() {
    Amounts operation =
        scene
            .of(JvmKinds.SAFEPOINTS)
            .where(part -> !OTHERS.matcher(part.label()).matches())
            .largest(Part::label);
    long nanos =
        operation.value()
            - scene
                .of(JvmKinds.REACHING)
                .where(part -> part.label().equals(operation.name))
                .value();
    if (nanos < PAUSED_SHARE * scene.elapsed || operation.count() < 2) {
      return Optional.empty();
    }
    Amounts asking = scene.of(Kind.WALL).where(part -> scene.is(part, Doing.INSPECTING));
    Site site = scene.siteOf(asking);
    Cause cause =
        stop(
                Type.OPERATIONS,
                nanos,
                "Safepoints for "
                    + operation.name
                    + " stopped the application for "
                    + percent(nanos)
                    + " of the time.",
                asking,
                site)
            .of(operation.name)
            .say(
                "There were "
                    + Text.rounded(scene.perSecond(operation.count()))
                    + " a second"
                    + (site.isKnown() ? ", asked for" + site.inFull() : "")
                    + ".");
    cause.explains = other -> other.isIn(site.method) || isStoppedWith(other, nanos);
    return Optional.of(cause);
  }

  private Optional<Cause> explicit() {
    Amounts calls = scene.of(JvmKinds.GC_CALLS);
    long paused = pauses.nanosByCause().getOrDefault(ON_REQUEST, 0L);
    // Beside a concurrent collector it is the caller that waits.
    long waited = scene.of(Kind.WALL).where(part -> scene.is(part, Doing.COLLECTING)).value();
    boolean isOnce = calls.value() <= 1 && scene.has(JvmKinds.GC_CALLS);
    if (Math.max(paused, waited / 2)
        < (isOnce
            ? LONG_PAUSE_NANOS
            : Math.max(ASKED_SHARE * scene.elapsed, LONG_PAUSE_NANOS / 6.0))) {
      return Optional.empty();
    }
    Site site = scene.siteOf(scene.before(calls, Doing.COLLECTING));
    String effect =
        2 * paused < waited
            ? "waited " + Text.duration(waited) + " for the collections."
            : "so stopped the application for " + percent(paused) + " of the time.";
    Cause cause =
        stop(
                Type.EXPLICIT_GC,
                paused,
                site.nameOr("Something") + " calls System.gc(), and " + effect,
                calls,
                site)
            .of(ON_REQUEST)
            .say(
                calls.value() == 0
                    ? ""
                    : "It made " + Text.count(calls.value(), "call") + site.inFull() + ".");
    cause.nanos = Math.max(cause.nanos, waited);
    cause.explains = other -> isStoppedWith(other, paused);
    return Optional.of(cause);
  }

  private Optional<Cause> pressure() {
    long paused = pauses.pausedNanos() - pauses.nanosByCause().getOrDefault(ON_REQUEST, 0L);
    long stalled = scene.of(JvmKinds.STALLS).value();
    // A log ends with its last pause, so a short one overstates their share.
    boolean isGlimpse =
        scene.has(Kind.PAUSES)
            && (scene.elapsed < LEAST_LOG_NANOS
                || (stalled == 0 && pauses.count() < LEAST_LOGGED_PAUSES));
    boolean isFrequent =
        !isGlimpse
            && paused + stalled >= Math.max(PAUSED_SHARE * scene.elapsed, LONG_PAUSE_NANOS / 3.0);
    Amounts all = scene.of(Kind.ALLOC).where(part -> !scene.is(part, Doing.LOADING));
    Amounts method = all.largest(scene::method);
    double rate = scene.perSecond(method.value());
    Pause longest = pauses.longest();
    String collections =
        Text.count(pauses.count(), "pause")
            + " took "
            + Text.duration(pauses.pausedNanos())
            + (longest == null
                ? ""
                : ", the longest "
                    + Text.duration(longest.pausedNanos() / longest.count())
                    + " ("
                    + longest.collector()
                    + ")")
            + (stalled == 0 ? "" : ", and threads stalled for " + Text.duration(stalled))
            + ".";
    if (rate >= FLOOD_BYTES_PER_SECOND || (isFrequent && rate >= BUSY_BYTES_PER_SECOND)) {
      return Optional.of(allocation(method, all, paused, stalled).say(collections));
    }
    boolean isLong =
        longest != null
            && !longest.cause().equals(ON_REQUEST)
            && longest.pausedNanos() >= LONG_PAUSE_NANOS * longest.count();
    boolean isMuch = isFrequent && paused + stalled >= 2 * PAUSED_SHARE * scene.elapsed;
    // A long recording's average hides a bad few minutes.
    double worstShare = (double) pauses.worstMinuteNanos() / PauseTotals.MINUTE_NANOS;
    boolean hasBadMinute = !isGlimpse && worstShare >= BAD_MINUTE_SHARE;
    if (!isLong && !isMuch && !hasBadMinute) {
      return Optional.empty();
    }
    String text =
        stalled > paused && isMuch
            ? "Threads stalled for "
                + Text.duration(stalled)
                + ", since garbage collection could not keep up."
            : "Garbage collection stopped the application for "
                + (isMuch || longest == null
                    ? percent(paused) + " of the time."
                    : hasBadMinute
                        ? Amounts.percent(Math.min(1, worstShare)) + " of its worst minute."
                        : Text.duration(longest.pausedNanos() / longest.count())
                            + " in one pause.");
    Cause cause =
        stop(Type.PAUSES, paused, text, all, scene.siteOf(all))
            .say(collections)
            .say(
                isMuch || !hasBadMinute
                    ? ""
                    : "That minute began "
                        + Text.duration(Math.max(0, pauses.worstMinute() - scene.from))
                        + " in.")
            .say(
                longest == null || isMuch || hasBadMinute
                    ? Triggers.ofMost(pauses)
                    : Triggers.ofLongest(longest));
    cause.asVictim =
        scene.has(Kind.PAUSES)
            ? Character.toLowerCase(text.charAt(0)) + text.substring(1, text.length() - 1)
            : "";
    cause.say(cause.site.sentence("the allocation"));
    cause.nanos += stalled;
    return Optional.of(cause);
  }

  private Cause allocation(Amounts method, Amounts all, long paused, long stalled) {
    Site site = scene.siteOf(method);
    String type = method.largest(Part::label).name;
    Cause cause =
        stop(
                Type.ALLOCATION,
                paused,
                site.nameOr("The application")
                    + " allocates "
                    + Text.size(Math.round(scene.perSecond(method.value())))
                    + " a second, "
                    + Amounts.percent(method.shareOf(all))
                    + " of all, and collections stop the application for "
                    + percent(paused)
                    + " of the time.",
                method,
                site)
            .of(type)
            .say(site.isKnown() ? "Most of it is " + type + ", made" + site.inFull() + "." : "")
            .shownBy(Kind.ALLOC, "");
    // Otherwise the method's time is more likely its computing than its garbage.
    boolean isSevere =
        scene.threads(paused + stalled) >= 2 * PAUSED_SHARE
            || scene.perSecond(method.value()) >= FLOOD_BYTES_PER_SECOND;
    cause.nanos +=
        stalled + scene.javaCpu().where(part -> isSevere && cause.isIn(scene.method(part))).value();
    cause.explains =
        other ->
            other.is(Type.CPU) ? isSevere && other.isIn(site.method) : isStoppedWith(other, paused);
    return cause;
  }

  /** Whether it is a slowness that so much stopping accounts for. */
  private boolean isStoppedWith(Cause other, long stoppedNanos) {
    return other.is(Type.ENDPOINT, Type.OPEN_REQUEST) && 4 * stoppedNanos > scene.elapsed;
  }

  private Cause stop(Type type, long stoppedNanos, String text, Amounts parts, Site site) {
    return new Cause(
        type, Math.round(work * Math.min(1, scene.threads(stoppedNanos))), text, parts, site);
  }

  private String percent(long nanos) {
    return Amounts.percent(scene.threads(nanos));
  }
}

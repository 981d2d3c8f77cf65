package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.Gauges;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.PauseTotals;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Series;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.ThreadStates;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.stacks.StackTree;
import dev.borescope.internal.recording.filter.Period;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Amounts.Part;
import dev.borescope.internal.report.places.Places;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the rules look at: some recordings, without the time in which their JVM was warming up. */
final class Scene {
  /** A JVM that loads classes faster than this is still starting. */
  private static final double LOADING_BYTES_PER_NANO = 0.003;

  /** What a call costs its thread, roughly. */
  private static final long USUAL_CPU_NANOS = 1_000_000;

  /** A JVM that has run for longer has warmed up, and has been through old collections. */
  static final long YOUNG_NANOS = 600_000_000_000L;

  private static final Pattern SLEEPER =
      Pattern.compile(".*\\.(nap|rest|doze|snooze|(sleep|pause|delay|park)\\w*)");

  final Profiles profiles;
  final Places places;
  final Doings doings;

  /** The time that is judged, summed over recordings, so that a rate is that of one JVM. */
  final long elapsed;

  /** The part at the start that is not. */
  final long warmUpNanos;

  /** Nanoseconds since 1970. */
  final long from;

  final long to;

  private final List<Source> files;
  private final Amounts javaCpu;
  private final Map<String, BitSet> stacksUnder = new HashMap<>();
  private final @Nullable Timeline timeline;
  private final Map<Kind, Amounts> amounts = new HashMap<>();
  private final Map<String, Amounts> requests = new HashMap<>();

  /** One JVM's gauges in the time that is judged, over all the files of its recording or GC log. */
  record Run(Gauges gauges, long from, long to, boolean isLog) {
    Series of(Gauge gauge) {
      return gauges.of(gauge);
    }

    long at(Gauge gauge, double part) {
      return of(gauge).at(from + (long) (part * (to - from)));
    }

    long rise(Gauge gauge) {
      return of(gauge).last() - of(gauge).first();
    }
  }

  Scene(Profiles profiles, Places places) {
    this.profiles = profiles;
    this.places = places;
    doings = new Doings(profiles.stacks(), places);
    Timeline given = profiles.timeline();
    timeline = given == null || given.isOverflowed() ? null : given;
    Map<List<Object>, Source> distinct = new LinkedHashMap<>();
    for (Kind kind : profiles.kinds()) {
      Map<String, Integer> met = new HashMap<>();
      for (Source source : profiles.of(kind).sources()) {
        distinct.putIfAbsent(
            List.of(source.name(), met.merge(source.name(), 1, Integer::sum)), source);
      }
    }
    files = List.copyOf(distinct.values());
    warmUpNanos =
        files.size() == 1 && timeline != null && !profiles.isFiltered()
            ? warmUpOf(files.get(0))
            : 0;
    elapsed = files.stream().mapToLong(Source::durationNanos).sum() - warmUpNanos;
    from = files.stream().mapToLong(Source::startNanos).min().orElse(0) + warmUpNanos;
    to = files.stream().mapToLong(it -> Period.of(it).to()).max().orElse(0);
    javaCpu = of(Kind.CPU).where(part -> places.isJava(part.stack()));
    of(Kind.REQUESTS).by(Part::endpoint).forEach(it -> requests.put(it.name, it));
  }

  /** Up to the last burst of class loading, if that leaves a third of the recording. */
  private long warmUpOf(Source file) {
    Gauges gauges = profiles.gauges().get(file.name());
    Series metaspace =
        gauges == null || has(Kind.PAUSES) || gauges.of(Gauge.UPTIME).first() > YOUNG_NANOS
            ? new Series()
            : gauges.of(Gauge.METASPACE);
    long nanos = 0;
    for (int at = 1; at < metaspace.size(); at++) {
      long period = Math.min(1_000_000_000, metaspace.time(at) - metaspace.time(at - 1));
      long since = metaspace.time(at) - file.startNanos();
      if (metaspace.value(at) - metaspace.value(at - 1) > LOADING_BYTES_PER_NANO * period
          && 3 * since < 2 * file.durationNanos()) {
        nanos = since;
      }
    }
    return nanos;
  }

  boolean has(Kind kind) {
    return !profiles.of(kind).sources().isEmpty();
  }

  /** Whether only other tools' files have it. */
  boolean isForeign(Kind kind) {
    return has(kind) && profiles.of(kind).sources().stream().allMatch(Source::isForeign);
  }

  private Amounts withoutSleepers(Kind kind, Amounts all) {
    return kind.equals(Kind.CPU)
        ? all
        : all.map(
            it ->
                new Part(
                    withoutSleeper(it.stack()),
                    it.thread(),
                    it.label(),
                    it.value(),
                    it.count(),
                    it.labels()));
  }

  /** A helper that only sleeps says nothing of why, and would join all its callers' waits. */
  private int withoutSleeper(int stack) {
    if (!doings.is(stack, Doing.SLEEPING)
        || !SLEEPER.matcher(places.method(stack)).matches()
        || places.caller(stack).isEmpty()) {
      return stack;
    }
    String helper = places.method(stack);
    int node = stack;
    while (places.method(node).equals(helper)) {
      node = profiles.stacks().parent(node);
    }
    return node;
  }

  private Amounts whole(Profile profile) {
    Kind kind = profile.kind();
    return withoutSleepers(
        kind,
        Amounts.ofRows(
            profile,
            profile::value,
            kind.equals(Kind.WALL) ? profile::measurements : profile::count));
  }

  /**
   * Not for a level, which has its {@link Growth}. Elapsed time counts waits, not samples. One that
   * is shorter than the interval is seen, if at all, as that long.
   */
  Amounts of(Kind kind) {
    return amounts.computeIfAbsent(
        kind,
        it ->
            warmUpNanos == 0 && !it.equals(Kind.WALL) ? whole(profiles.of(it)) : within(it, 0, 1));
  }

  /** Those in a part of the time, from 0 to 1. Without times, it is all of them. */
  Amounts within(Kind kind, double first, double last) {
    Profile profile = profiles.of(kind);
    Events events = eventsOf(kind);
    if (events == null) {
      return whole(profile);
    }
    long start = timeAt(first);
    long end = last == 1 ? Long.MAX_VALUE : timeAt(last);
    boolean countsWaits = kind.equals(Kind.WALL);
    return withoutSleepers(
        kind,
        Amounts.ofEvents(
            profile,
            events,
            event -> events.partWithin(event, start, end) * events.value(event),
            event ->
                events.partWithin(event, start, end)
                    * (countsWaits ? waitsIn(events, event) : events.count(event))));
  }

  /** A virtual thread is only looked at now and then, which does not show where a wait ends. */
  private int waitsIn(Events states, int event) {
    return Objects.requireNonNull(timeline).lanes().get(states.lane(event)).virtual() ? 0 : 1;
  }

  /** Null if the kind's times are not known. */
  @Nullable Events eventsOf(Kind kind) {
    Events events = timeline == null ? null : timeline.of(profiles.of(kind));
    return events != null && events.isWhole() ? events : null;
  }

  long timeAt(double part) {
    return from + (long) (part * (to - from));
  }

  PauseTotals pauses() {
    PauseTotals totals = new PauseTotals();
    if (timeline == null || warmUpNanos == 0) {
      profiles.pauses().values().forEach(totals::addAll);
    } else {
      timeline.pauses().stream().filter(it -> it.start() >= from).forEach(totals::add);
    }
    return totals;
  }

  List<Run> runs() {
    List<Run> runs = new ArrayList<>();
    Set<Source> logs = new HashSet<>(profiles.of(Kind.PAUSES).sources());
    for (List<Source> run : Runs.of(files)) {
      Gauges joined = new Gauges();
      long start = run.get(0).startNanos() + warmUpNanos;
      run.forEach(
          file ->
              joined.copy(
                  profiles.gauges().getOrDefault(file.name(), new Gauges()),
                  start,
                  Long.MAX_VALUE));
      boolean isLog = logs.contains(run.get(0));
      runs.add(new Run(joined, start, Period.of(run.get(run.size() - 1)).to(), isLog));
    }
    return runs;
  }

  /** How many threads, on average, some time amounts to. A file with no length counts as busy. */
  double threads(long nanos) {
    return elapsed == 0 ? Math.min(1, nanos) : (double) nanos / elapsed;
  }

  double perSecond(long amount) {
    return 1e9 * amount / Math.max(1, elapsed);
  }

  /** The mean length of some waits or calls. */
  static long lengthOf(Amounts waits) {
    return waits.value() / Math.max(1, waits.count());
  }

  /**
   * Whether some waits of elapsed time last so long each. If they were not counted, the CPU time
   * between them must tell.
   */
  boolean areLong(Amounts waits, long nanos) {
    Amounts counted = waits.where(part -> part.count() > 0);
    if (2 * counted.value() >= waits.value()) {
      return lengthOf(counted) >= nanos;
    }
    String method = siteOf(waits).method;
    return waits.value()
        >= nanos / USUAL_CPU_NANOS * javaCpu().where(part -> isUnder(part, method)).value();
  }

  /** An endpoint's that have ended. */
  Amounts requestsOf(String endpoint) {
    return endpoint.isEmpty() ? new Amounts() : requests.getOrDefault(endpoint, new Amounts());
  }

  /**
   * The endpoint whose requests each lose so long to some amounts, and a good part of their time.
   */
  Optional<Amounts> slowedBy(Amounts time, long leastNanos) {
    return time.by(Part::endpoint).stream()
        .filter(
            own -> {
              Amounts all = requestsOf(own.name);
              return all.count() >= 2
                  && own.value() >= leastNanos * all.count()
                  && 4 * own.value() >= all.value();
            })
        .findFirst();
  }

  boolean is(Part part, Doing... any) {
    return doings.is(part.stack(), any);
  }

  boolean isApplication(Part part) {
    return places.isApplication(part.stack());
  }

  boolean isInRequest(Part part) {
    return !part.endpoint().isEmpty() || is(part, Doing.SERVING);
  }

  /** For a part of {@link Kind#WALL}. */
  static boolean waits(Part part) {
    return !part.label().isEmpty()
        && !part.label().equals(ThreadStates.RUNNING)
        && !part.label().equals(ThreadStates.UNKNOWN)
        && !part.label().equals(ThreadStates.QUEUED);
  }

  /**
   * Whether some waits are for a message, as in a long poll. Had they been for a pool, the same
   * callers would also be found using what they got.
   */
  boolean isLongPoll(Amounts waits) {
    if (2
            * waits
                .where(
                    part ->
                        is(part, Doing.TAKING)
                            && !is(
                                part,
                                Doing.AWAITING,
                                Doing.HELD_BACK,
                                Doing.BORROWING,
                                Doing.HTTP,
                                Doing.SQL))
                .value()
        <= waits.value()) {
      return false;
    }
    String endpoint = waits.largest(Part::endpoint).name;
    String method = siteOf(waits).method;
    String caller = waits.largest(part -> places.caller(part.stack())).name;
    Amounts others =
        of(Kind.WALL)
            .where(
                part ->
                    !is(part, Doing.TAKING)
                        && part.endpoint().equals(endpoint)
                        && (isUnder(part, method)
                            || method(part).equals(caller)
                            || !endpoint.isEmpty()));
    return threads(others.value()) < 0.5;
  }

  /** The CPU time of Java code. */
  Amounts javaCpu() {
    return javaCpu;
  }

  /** The same parts, each cut before it began doing something. */
  Amounts before(Amounts all, Doing doing) {
    return all.map(part -> cut(part, doing));
  }

  Part cut(Part it, Doing doing) {
    return new Part(
        doings.before(it.stack(), doing),
        it.thread(),
        it.label(),
        it.value(),
        it.count(),
        it.labels());
  }

  String method(Part part) {
    return places.isJava(part.stack()) ? places.method(part.stack()) : "";
  }

  /** Whether a method is anywhere in a part's stack. */
  boolean isUnder(Part part, String method) {
    return isUnder(part.stack(), method);
  }

  boolean isUnder(int stack, String method) {
    return stacksUnder.computeIfAbsent(method, this::stacksUnder).get(stack);
  }

  private BitSet stacksUnder(String method) {
    StackTree stacks = profiles.stacks();
    BitSet frames = new BitSet();
    for (int frame = 0; frame < stacks.frames().size(); frame++) {
      Method own = stacks.frames().get(frame).method();
      if (method.endsWith(own.name()) && method.equals(own.qualifiedName())) {
        frames.set(frame);
      }
    }
    BitSet under = new BitSet();
    for (int stack = 1; stack < stacks.size(); stack++) {
      if (frames.get(stacks.frameId(stack)) || under.get(stacks.parent(stack))) {
        under.set(stack);
      }
    }
    return under;
  }

  Site siteOf(Amounts amounts) {
    return new Site(amounts, places);
  }
}

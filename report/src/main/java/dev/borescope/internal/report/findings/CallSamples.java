package dev.borescope.internal.report.findings;

import static dev.borescope.internal.model.ThreadIdentity.NO_ID;
import static dev.borescope.internal.report.places.Amounts.percent;

import dev.borescope.internal.model.Call;
import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.ThreadStates;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.Timeline.Lane;
import dev.borescope.internal.recording.filter.Period;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Amounts.Part;
import dev.borescope.internal.report.places.Places;
import dev.borescope.internal.report.text.Terms;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the samplers saw of one call's thread while the call lasted, and what to make of that. */
final class CallSamples {

  private static final int PLACES = 3;

  /** A cause must account for this much of a call to be named. */
  private static final double MAIN_SHARE = 0.3;

  /** Shorter than this many intervals, a call has too few samples to judge by. */
  private static final int LEAST_INTERVALS = 3;

  private static final double COVERED_SHARE = 0.9;

  private final Call call;
  private final Places places;
  private final LockWaits lockWaits;
  private final Lane lane;

  /** The lanes that have the thread's samples, one for each name that it had. */
  private final Set<Integer> sampledLanes = new HashSet<>();

  /** Those that have its samples: its own, or under rotation some beside it. */
  private final Set<String> recordings;

  private final Map<Kind, Amounts> byKind = new TreeMap<>();

  /** By a lock's class: the start and the end of each of the call's waits. */
  private final Map<String, TreeMap<Long, Long>> waits = new HashMap<>();

  /** The holders, during those waits, of any lock of that class. Samples do not say which lock. */
  private final Amounts holders = new Amounts();

  /** The kinds with an event that the call lies within. */
  private final Set<Kind> enclosing = new HashSet<>();

  private long intervalNanos;
  private long pausedNanos;

  private CallSamples(
      Call call, Profiles profiles, Timeline timeline, Places places, LockWaits lockWaits) {
    this.call = call;
    this.lockWaits = lockWaits;
    this.places = places;
    lane = timeline.lanes().get(call.lane());
    List<String> apart = timeline.joinedTo(lane.recording());
    recordings = apart == null ? Set.of(lane.recording()) : covering(apart, profiles);
    for (String recording : recordings) {
      sampledLanes.addAll(sampledLanes(timeline.lanes(), recording));
    }
    for (Kind kind : kindsOf(profiles)) {
      for (Source source : profiles.of(kind).sources()) {
        if (!sampledLanes.isEmpty() && recordings.contains(source.name())) {
          byKind.put(kind, new Amounts());
          if (kind.equals(Kind.CPU) || kind.equals(Kind.WALL)) {
            intervalNanos = Math.max(intervalNanos, source.intervalNanos());
          }
        }
      }
    }
    timeline.pauses().stream()
        .filter(pause -> recordings.contains(pause.recording()))
        .forEach(
            pause ->
                pausedNanos +=
                    Math.round(pause.pausedNanos() * pause.partWithin(call.start(), end())));
  }

  /** Goes over the events once for all the calls. */
  static List<CallSamples> of(
      List<Call> calls, Profiles profiles, Timeline timeline, Places places) {
    LockWaits lockWaits = new LockWaits(profiles, places);
    List<CallSamples> all =
        calls.stream()
            .map(call -> new CallSamples(call, profiles, timeline, places, lockWaits))
            .toList();
    Map<Integer, List<CallSamples>> byLane = new HashMap<>();
    for (CallSamples one : all) {
      one.sampledLanes.forEach(
          lane -> byLane.computeIfAbsent(lane, absent -> new ArrayList<>()).add(one));
    }
    for (Kind kind : kindsOf(profiles)) {
      Events events = timeline.of(profiles.of(kind));
      for (int event = 0; !all.isEmpty() && event < events.size(); event++) {
        for (CallSamples one : byLane.getOrDefault(events.lane(event), List.of())) {
          Amounts amounts = one.byKind.get(kind);
          if (amounts != null) {
            one.add(events, event, "", amounts);
            if (kind.equals(Kind.LOCKS)) {
              one.addWait(events, event);
            } else if (events.start(event) <= one.call.start()
                && events.start(event) + events.nanos(event) >= one.end()) {
              one.enclosing.add(kind);
            }
          }
        }
      }
    }
    Events holding = timeline.of(profiles.of(Kind.HOLDERS));
    for (int event = 0; event < holding.size(); event++) {
      Lane holder = timeline.lanes().get(holding.lane(event));
      for (CallSamples one : all) {
        if (!one.sampledLanes.contains(holding.lane(event))
            && one.recordings.contains(holder.recording())
            && one.wasWaiting(holding, event)) {
          one.add(holding, event, holder.thread(), one.holders);
        }
      }
    }
    return all;
  }

  private static List<Kind> kindsOf(Profiles profiles) {
    return profiles.kinds().stream().filter(Terms::showsActivity).toList();
  }

  private void addWait(Events locks, int event) {
    if (locks.partWithin(event, call.start(), end()) > 0) {
      waits
          .computeIfAbsent(locks.label(event), absent -> new TreeMap<>())
          .put(locks.start(event), locks.start(event) + locks.nanos(event));
    }
  }

  private boolean wasWaiting(Events holding, int event) {
    TreeMap<Long, Long> own = waits.get(holding.label(event));
    Map.Entry<Long, Long> wait =
        own == null ? null : own.floorEntry(holding.start(event) + holding.nanos(event));
    return wait != null && wait.getValue() >= holding.start(event);
  }

  /** An older recording has no Java ids in its samples, so there the name must be its alone. */
  private Set<Integer> sampledLanes(List<Lane> lanes, String recording) {
    List<Integer> namesakes = new ArrayList<>();
    Set<Integer> sameId = new HashSet<>();
    boolean certain = true;
    for (int number = 0; number < lanes.size(); number++) {
      Lane other = lanes.get(number);
      if (other.recording().equals(recording)) {
        if (other.javaId() == lane.javaId() && other.javaId() != NO_ID) {
          sameId.add(number);
        }
        if (other.thread().equals(lane.thread())) {
          namesakes.add(number);
          certain &= other.javaId() != NO_ID && !other.joinedByName();
        }
      }
    }
    if (certain) {
      return sameId;
    }
    if (lane.thread().equals(ThreadIdentity.UNNAMED)) {
      return Set.of();
    }
    // A virtual thread's own lane then has only its calls.
    boolean isItsOwn =
        lane.virtual()
            && namesakes.size() == 2
            && namesakes.stream()
                .map(lanes::get)
                .anyMatch(it -> it.javaId() == NO_ID && it.kernelId() == NO_ID);
    return namesakes.size() == 1 || isItsOwn ? Set.copyOf(namesakes) : Set.of();
  }

  /** Those that were sampled during the call; none if they miss much of it. */
  private Set<String> covering(List<String> names, Profiles profiles) {
    Map<String, Long> overlaps = new HashMap<>();
    for (Kind kind : kindsOf(profiles)) {
      for (Source source : profiles.of(kind).sources()) {
        Period period = Period.of(source);
        long nanos = Math.min(period.to(), end()) - Math.max(period.from(), call.start());
        if (names.contains(source.name()) && nanos >= 0) {
          overlaps.put(source.name(), nanos);
        }
      }
    }
    long covered = overlaps.values().stream().mapToLong(Long::longValue).sum();
    return covered >= COVERED_SHARE * call.nanos() ? overlaps.keySet() : Set.of();
  }

  private void add(Events events, int event, String thread, Amounts into) {
    double part = events.partWithin(event, call.start(), end());
    if (part > 0) {
      long value = Math.round(part * events.value(event));
      long count = Math.round(part * events.count(event));
      into.add(new Part(events.stack(event), thread, events.label(event), value, count));
    }
  }

  private long end() {
    return call.start() + call.nanos();
  }

  long pausedNanos() {
    return pausedNanos;
  }

  List<SlowCall.Samples> samples() {
    List<SlowCall.Samples> all = new ArrayList<>();
    byKind.forEach(
        (kind, amounts) ->
            all.add(
                new SlowCall.Samples(
                    kind, amounts.value(), amounts.count(), placesOf(kind, amounts))));
    return all;
  }

  private List<SlowCall.Place> placesOf(Kind kind, Amounts amounts) {
    if (!kind.hasStacks()) {
      return amounts.where(part -> !part.label().isEmpty()).by(Part::label).stream()
          .limit(PLACES)
          .map(label -> new SlowCall.Place(label.name, "", "", label.value()))
          .toList();
    }
    return amounts.by(part -> part.label() + '\0' + places.line(part.stack())).stream()
        .limit(PLACES)
        .map(
            place ->
                new SlowCall.Place(
                    place.largest(Part::label).name,
                    place.largest(part -> places.line(part.stack())).name,
                    innermost(place),
                    place.value()))
        .toList();
  }

  private String innermost(Amounts place) {
    Amounts most = place.largest(part -> places.innermost(part.stack()));
    return most.shareOf(place) > 0.5 ? most.name : "";
  }

  String reason() {
    if (call.isThinned()) {
      return "The filter may hide some of what it did; leave that out to see why it was slow.";
    }
    Amounts cpu = of(Kind.CPU);
    Amounts lock = of(Kind.LOCKS).largest(Part::label);
    Amounts running = of(Kind.WALL).where(part -> part.label().equals(ThreadStates.RUNNING));
    Amounts states =
        of(Kind.WALL)
            .where(part -> !part.label().equals(ThreadStates.RUNNING))
            .where(part -> !part.label().equals(ThreadStates.UNKNOWN));
    Amounts waiting = states.largest(Part::label);
    long busy = Math.max(cpu.value(), running.value());
    long most = Math.max(Math.max(busy, waiting.value()), lock.value());
    // The samplers stand still in a pause too, and then charge it to wherever the thread was.
    if (share(pausedNanos) >= MAIN_SHARE && 2 * pausedNanos >= most) {
      return "Garbage collection stopped it for " + part(pausedNanos) + ".";
    }
    // A wait for a lock is also a state, and the lock says more.
    Amounts otherWait = states.where(part -> !lockWaits.has(part)).largest(Part::label);
    if (share(lock.value()) >= MAIN_SHARE && lock.value() >= Math.max(busy, otherWait.value())) {
      return "It waited for a lock on "
          + lock.name
          + " for "
          + part(lock.value())
          + at(lock)
          + holder(lock.name);
    }
    // Likewise a measured interval, such as a query, says more than the state that it was spent in.
    Kind measured = longestInterval();
    if (measured != null
        && share(of(measured).value()) >= MAIN_SHARE
        && of(measured).value() >= Math.max(cpu.value(), most / 2)) {
      Amounts spent = of(measured);
      Amounts label = spent.largest(Part::label);
      return "It spent "
          + part(spent.value())
          + " in "
          + measured.title()
          + (label.name.isEmpty() || label.shareOf(spent) <= 0.5 ? "" : " (" + label.name + ")")
          + (measured.hasStacks() ? at(spent) : ".");
    }
    if (call.nanos() < LEAST_INTERVALS * intervalNanos) {
      return "It is too short for samples every " + Text.duration(intervalNanos) + " to explain.";
    }
    if (share(most) < MAIN_SHARE) {
      return unexplained();
    }
    if (waiting.value() > busy) {
      return "It was " + waiting.name + " for " + part(waiting.value()) + at(waiting);
    }
    if (!byKind.containsKey(Kind.CPU)) {
      return "It was running for " + part(running.value()) + at(running);
    }
    return running.value() - pausedNanos > 1.5 * cpu.value()
        ? "It was running for "
            + part(running.value())
            + at(running)
            + " It had a CPU for only "
            + part(cpu.value())
            + ", so the machine was probably busy."
        : "It was on a CPU for " + part(cpu.value()) + at(cpu);
  }

  /** Not one that lasts from before the call to after it, as the request that it serves does. */
  private @Nullable Kind longestInterval() {
    return byKind.keySet().stream()
        .filter(kind -> kind.shape() == Kind.Shape.INTERVAL && kind.unit() == Kind.Unit.NANOS)
        .filter(kind -> !kind.equals(Kind.LOCKS) && !enclosing.contains(kind))
        .max(Comparator.comparingLong(kind -> of(kind).value()))
        .orElse(null);
  }

  private String unexplained() {
    if (recordings.isEmpty()) {
      return "To see why, record with --cpu, --wall and --locks, and give the files of its time beside the black box.";
    }
    if (sampledLanes.isEmpty()) {
      return "Its thread has no name of its own, so no sample can be matched to it.";
    }
    if (lane.virtual() && byKind.containsKey(Kind.WALL) && of(Kind.WALL).value() == 0) {
      return "It ran on a virtual thread that no sample caught, as happens among many.";
    }
    if (byKind.containsKey(Kind.WALL)) {
      return "No one cause accounts for much of it.";
    }
    return byKind.containsKey(Kind.CPU)
        ? "It was on a CPU for only " + part(of(Kind.CPU).value()) + "; add --wall to see the rest."
        : "Record with --cpu, --wall and --locks beside --trace to see why.";
  }

  private String holder(String lock) {
    Amounts held = holders.where(part -> part.label().equals(lock) && places.isJava(part.stack()));
    Amounts line = held.largest(part -> places.line(part.stack()));
    return held.value() == 0
        ? ""
        : " Meanwhile a holder of some lock of that class, perhaps not this one, was "
            + (line.shareOf(held) > 0.5 ? "mostly" : "most often")
            + " at "
            + line.name
            + line.inner(places)
            + ".";
  }

  private String at(Amounts amounts) {
    Amounts line = amounts.largest(part -> places.line(part.stack()));
    double share = line.shareOf(amounts);
    return (share == 1 ? ", at " : share > 0.5 ? ", mostly at " : ", most often at ")
        + line.name
        + ".";
  }

  private Amounts of(Kind kind) {
    return byKind.getOrDefault(kind, new Amounts());
  }

  /** A virtual thread's sample may stand for more time than its call took. */
  private String part(long nanos) {
    return percent(Math.min(1, share(nanos))) + " of the time";
  }

  private double share(long nanos) {
    return (double) nanos / Math.max(1, call.nanos());
  }
}

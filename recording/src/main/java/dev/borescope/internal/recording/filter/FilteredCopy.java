package dev.borescope.internal.recording.filter;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.model.Call;
import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelQuery;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.PauseTotals;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.StackTree;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Adds the part of one file that a filter keeps to other profiles, and to their timeline if they
 * have one. Done file by file, a merge needs memory for the events of only one.
 */
public final class FilteredCopy {
  private static final byte INCLUDED = 1;
  private static final byte EXCLUDED = 2;
  private static final int DROPPED = -1;

  private final Filter filter;
  private final Period range;
  private final Profiles from;
  private final Profiles into;

  /** By stack: which kinds of pattern its frames match. */
  private final byte[] marks;

  /** By stack: its number in the copy, or zero so far. */
  private final int[] copies;

  private final int[] lanes;

  /** The labels of each recording that is not left out whole, by its name. */
  private final Map<String, Map<String, String>> recordings = new HashMap<>();

  /** Whether a condition on labels may have dropped some of a recording's samples. */
  private final boolean isSplitByLabels;

  // What has been kept of the profile being copied.
  private long keptCount;
  private long keptWalkedValue;
  private long keptMeasurements;

  /**
   * @param from was read with the filter's query, and has a timeline if the filter has a range or
   *     {@code into} has a timeline
   * @param whole the time that all the files cover
   */
  public FilteredCopy(Filter filter, Period whole, Profiles from, Profiles into) {
    this.filter = filter;
    this.range = filter.rangeWithin(whole);
    this.from = from;
    this.into = into;
    StackTree stacks = from.stacks();
    int[] byFrame =
        stacks.frames().stream().mapToInt(it -> markOf(it.method().qualifiedName())).toArray();
    marks = new byte[stacks.size()];
    for (int stack = 1; stack < marks.length; stack++) {
      marks[stack] = (byte) (marks[stacks.parent(stack)] | byFrame[stacks.frameId(stack)]);
    }
    copies = new int[stacks.size()];
    isSplitByLabels = filter.where().stream().anyMatch(it -> isOnSamples(it.key(), from));
    keptSources(from).forEach(source -> recordings.put(source.name(), source.labels()));
    lanes = copyLanes(from.timeline(), into.timeline());
  }

  /** Those whose own labels pass the query that the profiles were read with. */
  public static List<Source> keptSources(Profiles read) {
    return read.kinds().stream()
        .flatMap(kind -> read.of(kind).sources().stream())
        .filter(source -> isKept(source, read))
        .toList();
  }

  private static boolean isKept(Source source, Profiles read) {
    return read.query().where().entrySet().stream()
        .allMatch(
            it ->
                isOnSamples(it.getKey(), read)
                    || it.getValue().test(source.labels().getOrDefault(it.getKey(), "")));
  }

  private static boolean isOnSamples(String key, Profiles read) {
    return key.equals(LabelQuery.THREAD) || read.seenLabels().keys().contains(key);
  }

  /** If so, what is known only of a whole process, such as its CPU time, still holds. */
  private boolean keepsRecordingsWhole() {
    return filter.hasOnlyLabels() && !isSplitByLabels;
  }

  /** Returns the kinds that were left out because the filter has a range and they have no times. */
  public List<Kind> run() {
    if (!keepsRecordingsWhole()) {
      into.markFiltered();
    }
    List<Kind> timeless = new ArrayList<>();
    Timeline timeline = from.timeline();
    for (Kind kind : from.allKinds()) {
      Profile profile = from.of(kind);
      Events events = timeline == null ? null : timeline.of(profile);
      boolean timed = events != null && events.isWhole();
      if (timed || !filter.hasRange()) {
        copy(profile, timed ? events : null);
      } else {
        timeless.add(kind);
      }
    }
    into.timings().addAll(from.timings());
    into.application().addAll(from.application());
    copyPauses();
    from.gauges()
        .forEach(
            (name, all) -> {
              if (recordings.containsKey(name)) {
                into.gaugesOf(name).copy(all, range.from(), range.to());
              }
            });
    if (timeline != null) {
      copyCalls(timeline);
    }
    return timeless;
  }

  private void copy(Profile profile, @Nullable Events events) {
    Profile copy = into.of(profile.kind());
    int[] groups =
        profile.groups().stream()
            .mapToInt(
                it ->
                    filter.keepsThread(it.thread())
                        ? copy.addGroup(it.thread(), it.labels())
                        : DROPPED)
            .toArray();
    keptCount = 0;
    keptWalkedValue = 0;
    keptMeasurements = 0;
    BitSet timedGroups = new BitSet();
    for (int row = 0; row < profile.rowCount(); row++) {

      int group = groups[profile.group(row)];
      if (events == null && group != DROPPED && keeps(marks[profile.stack(row)])) {
        add(
            copy,
            profile.stack(row),
            group,
            profile.count(row),
            profile.value(row),
            profile.measurements(row));
        if (profile.kind().equals(Kind.REQUESTS) && !timedGroups.get(profile.group(row))) {
          timedGroups.set(profile.group(row));
          copy.durations(group).add(profile.durations(profile.group(row)));
        }
      }
    }
    for (int event = 0; events != null && event < events.size(); event++) {
      int group = groups[profile.group(events.row(event))];
      if (group != DROPPED && keeps(marks[events.stack(event)])) {
        copyEvent(events, event, copy, group);
      }
    }
    long keptWalks = keptWalks(profile);
    long walks = profile.sources().stream().mapToLong(Source::walks).sum();
    long samples = profile.sources().stream().mapToLong(Source::samples).sum();
    for (Source source : profile.sources()) {
      if (!isKept(source, from)) {
        continue;
      }
      copy.addSource(
          partOf(
              source,
              profile.kind(),
              scaled(keptCount, source.samples(), samples),
              walks == 0
                  ? keptWalks / profile.sources().size()
                  : scaled(keptWalks, source.walks(), walks)));
    }
  }

  /**
   * How many of the stacks taken are kept. One can stand for any number of bytes or nanoseconds, so
   * values decide only where the file had summed them already.
   */
  private long keptWalks(Profile profile) {
    long walks = profile.sources().stream().mapToLong(Source::walks).sum();
    long measurements = 0;
    long value = 0;
    for (int row = 0; row < profile.rowCount(); row++) {
      if (isWalked(profile.stack(row))) {
        measurements += profile.measurements(row);
        value += profile.value(row);
      }
    }
    if (measurements == walks) {
      return keptMeasurements;
    }
    // A recording has no measurement for a thread's state that lasted less than an interval.
    boolean summed =
        walks > measurements
            && (profile.kind().shape() != Kind.Shape.STATE || profile.sources().get(0).isForeign());
    return summed
        ? scaled(walks, keptWalkedValue, value)
        : scaled(walks, keptMeasurements, measurements);
  }

  /** Rounds up, so that something never becomes nothing. */
  private static long scaled(long amount, long part, long whole) {
    return whole == 0 ? 0 : (long) Math.ceil((double) amount * part / whole);
  }

  private boolean isWalked(int stack) {
    return from.stacks().leaf(stack).kind() != FrameKind.MISSED;
  }

  private void copyEvent(Events events, int event, Profile copy, int group) {
    // What is live at the end of the range may have been allocated before it.
    long first = copy.kind().shape() == Kind.Shape.LEVEL ? Long.MIN_VALUE : range.from();
    double part = events.partWithin(event, first, range.to());
    if (part == 0) {
      return;
    }
    long count = part == 1 ? events.count(event) : Math.round(part * events.count(event));
    long value = part == 1 ? events.value(event) : Math.round(part * events.value(event));
    int row = add(copy, events.stack(event), group, count, value, Long.signum(value));
    // A request that the range cuts keeps its whole length.
    long whole = events.count(event) == 0 ? 0 : events.value(event) / events.count(event);
    copy.addDurations(group, count, count * whole);
    Timeline timeline = into.timeline();
    if (timeline != null) {
      long start = Math.max(events.start(event), range.from());
      long nanos = Math.round(part * events.nanos(event));
      timeline.add(
          copy,
          row,
          lanes[events.lane(event)],
          start,
          nanos,
          count,
          value,
          events.span(event),
          events.request(event));
    }
  }

  private int add(Profile copy, int stack, int group, long count, long value, long measurements) {
    keptCount += count;
    if (isWalked(stack)) {
      keptWalkedValue += value;
      keptMeasurements += measurements;
    }
    return copy.add(copies[stack] == 0 ? copyStack(stack) : copies[stack], group, count, value);
  }

  private int copyStack(int stack) {
    StackTree stacks = from.stacks();
    Deque<Integer> missing = new ArrayDeque<>();
    for (int node = stack;
        node != StackTree.ROOT && copies[node] == 0;
        node = stacks.parent(node)) {
      missing.push(node);
    }
    for (int node : missing) {
      int frame = into.stacks().addFrame(stacks.leaf(node));
      copies[node] = into.stacks().push(copies[stacks.parent(node)], frame);
    }
    return copies[stack];
  }

  private Source partOf(Source source, Kind kind, long count, long walks) {
    Period period = Period.of(source);
    long start = Math.min(Math.max(period.from(), range.from()), period.to());
    List<String> warnings = new ArrayList<>(source.warnings());
    into.of(kind).labelWarnings().stream()
        .filter(it -> !source.warnings().contains(it))
        .forEach(warnings::add);
    warnings.add("Figures and shares are of what the filter keeps: " + filter);
    if (keepsRecordingsWhole()) {
      return source.saying(warnings);
    }
    if (kind.isMadeWith(Kind.TIME) && !from.timings().methods().isEmpty()) {
      warnings.add("The table of each method's calls and durations is not filtered.");
    }
    return source.part(
        Instant.EPOCH.plusNanos(start),
        new Period(start, Math.min(period.to(), range.to())).nanos(),
        count,
        walks,
        warnings);
  }

  /** A pause stops every thread, so only the range applies. */
  private void copyPauses() {
    Timeline timeline = from.timeline();
    Map<String, PauseTotals> totals = new LinkedHashMap<>(from.pauses());
    totals.keySet().retainAll(recordings.keySet());
    totals.keySet().forEach(into::watchPauses);
    if (timeline == null) {
      totals.forEach(into::setPauses);
      return;
    }
    for (Pause pause : timeline.pauses()) {
      if (totals.containsKey(pause.recording()) && pause.partWithin(range.from(), range.to()) > 0) {
        into.addPause(pause.within(range.from(), range.to()));
      }
    }
  }

  /** A call is kept whole, since its length is the point of it. Patterns see only its own name. */
  private void copyCalls(Timeline timeline) {
    Timeline copy = into.timeline();
    boolean hidesSamplesOfCalls =
        filter.where().stream()
            .anyMatch(it -> !it.key().equals(LabelQuery.THREAD) && isOnSamples(it.key(), from));
    Map<String, Boolean> keptNames = new HashMap<>();
    Map<Integer, Boolean> keptLanes = new HashMap<>();
    for (int index = 0; copy != null && index < timeline.calls().size(); index++) {
      Call call = timeline.calls().get(index);
      if (lanes[call.lane()] != DROPPED
          && keptLanes.computeIfAbsent(
              call.lane(), lane -> keepsCallsOf(timeline.lanes().get(lane)))
          && call.start() < range.to()
          && call.start() + call.nanos() >= range.from()
          && keptNames.computeIfAbsent(call.name(), name -> keeps(markOf(name)))) {
        boolean isThinned =
            call.start() < range.from()
                || call.start() + call.nanos() > range.to()
                || !filter.excluded().isEmpty()
                || hidesSamplesOfCalls;
        copy.add(new Call(lanes[call.lane()], call.nanos(), call.entry(), call.exit(), isThinned));
      }
    }
  }

  private boolean keepsCallsOf(Timeline.Lane lane) {
    return from.query().keeps(lane.thread(), recordings.getOrDefault(lane.recording(), Map.of()));
  }

  private int[] copyLanes(@Nullable Timeline timeline, @Nullable Timeline copy) {
    return copy == null
        ? new int[0]
        : requireNonNull(timeline).lanes().stream()
            .mapToInt(lane -> filter.keepsThread(lane.thread()) ? copy.addLane(lane) : DROPPED)
            .toArray();
  }

  private int markOf(String name) {
    return (Filter.anyMatches(filter.included(), name) ? INCLUDED : 0)
        | (Filter.anyMatches(filter.excluded(), name) ? EXCLUDED : 0);
  }

  private boolean keeps(int mark) {
    return mark == (filter.included().isEmpty() ? 0 : INCLUDED);
  }
}

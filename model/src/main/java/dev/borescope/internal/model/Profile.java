package dev.borescope.internal.model;

import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.PairIndex;
import dev.borescope.internal.model.stacks.StackTree;
import dev.borescope.internal.model.timing.Buckets;
import dev.borescope.internal.model.timing.CallTimes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Measurements of one kind, summed by stack, thread name and labels, from one recording or several.
 * A row is one such sum. Memory grows with distinct rows, not with measurements.
 *
 * <p>No row's stack is empty. It starts with a Java frame, a {@link FrameKind#BROKEN} marker or a
 * {@link FrameKind#THREAD} marker. Markers stand nowhere else, but for {@link Frame#MISSED}.
 */
public final class Profile {
  /** The thread of rows from a file that does not keep threads apart. */
  public static final String UNKNOWN_THREAD = "(not recorded)";

  /** Stands for a label's values past its limit. */
  public static final String OTHER = "other";

  // A row's sums.
  private static final int COUNT = 0;
  private static final int VALUE = 1;
  private static final int MEASUREMENTS = 2;
  private static final int SUMS = 3;

  private final Kind kind;
  private final Profiles family;
  private final LabelLimits limits;
  private final List<Source> sources = new ArrayList<>();
  private final List<Group> groups = new ArrayList<>();
  private final Map<Group, Integer> groupIds = new HashMap<>();
  private final PairIndex rows = new PairIndex();
  private final Map<Integer, CallTimes> durations = new HashMap<>();

  /** Each row's are side by side, so that adding to it costs one cache miss. */
  private long[] sums = new long[256 * SUMS];

  /** What a row has beside its stack. */
  public record Group(String thread, LabelSet labels) {}

  Profile(Kind kind, Profiles family) {
    this.kind = kind;
    this.family = family;
    limits =
        new LabelLimits(
            key ->
                key.equals(kind.labelKey())
                    || key.equals(RequestLabels.ENDPOINT)
                    || key.equals(family.query().by()));
  }

  public Kind kind() {
    return kind;
  }

  /** The same recordings' profiles of every kind. */
  public Profiles family() {
    return family;
  }

  /** Returns the number of a group, adding it if it is new. */
  public int addGroup(String thread, LabelSet labels) {
    Group group =
        new Group(thread, family.query().keepsEveryValue() ? labels : limits.applyTo(labels));
    Integer known = groupIds.putIfAbsent(group, groups.size());
    if (known != null) {
      return known;
    }
    groups.add(group);
    return groups.size() - 1;
  }

  /** The same for one that has only the kind's own label, which may be empty. */
  public int addGroup(String thread, String label) {
    return addGroup(thread, kind.labelled(label));
  }

  /** Adds to the row for a stack of {@link #stacks()} and a group, and returns the row. */
  public int add(int stack, int group, long count, long value) {
    int row = rows.add(stack, group);
    int at = row * SUMS;
    if (at == sums.length) {
      sums = Arrays.copyOf(sums, 2 * at);
    }
    sums[at + COUNT] = Math.addExact(sums[at + COUNT], count);
    sums[at + VALUE] = Math.addExact(sums[at + VALUE], value);
    sums[at + MEASUREMENTS] += Long.signum(value);
    return row;
  }

  /** Notes how long a group's requests took. Only theirs are summed by like length. */
  public void addDurations(int group, long count, long nanos) {
    if (kind.equals(Kind.REQUESTS) && count > 0 && nanos >= 0) {
      CallTimes times = durations(group);
      times.add(count, nanos, nanos, nanos / count);
      times.addToBucket(Buckets.of(nanos / count), count);
    }
  }

  /** For {@link Kind#REQUESTS}. */
  public CallTimes durations(int group) {
    return durations.computeIfAbsent(group, absent -> new CallTimes());
  }

  /** Sentences about labels that the sums could not keep. */
  public List<String> labelWarnings() {

    return limits.overflowed().stream()
        .map(
            key ->
                String.format(
                    Locale.ROOT,
                    "The label %s has over %,d values. The later ones are summed as %s.",
                    key,
                    LabelLimits.LISTED,
                    OTHER))
        .toList();
  }

  public void addSource(Source source) {
    sources.add(source);
    family.application().addProgram(source.program());
  }

  /** Returns a task that takes back, at the given time, all that is added from now on. */
  Runnable takeBackLater(long epochNanos) {
    long[] before = Arrays.copyOf(sums, rowCount() * SUMS);
    int firstSource = sources.size();
    Timeline timeline = family.timeline();
    int firstEvent = timeline == null ? 0 : timeline.of(this).size();
    return () -> takeBack(before, firstSource, firstEvent, epochNanos);
  }

  /** The events stay in the timeline, each with an opposite at the given time. */
  void takeBack(long[] before, int firstSource, int firstEvent, long epochNanos) {
    Arrays.fill(sums, 0);
    System.arraycopy(before, 0, sums, 0, before.length);
    sources
        .subList(firstSource, sources.size())
        .replaceAll(it -> it.part(it.start(), it.durationNanos(), 0, 0, it.warnings()));
    Timeline timeline = family.timeline();
    if (timeline != null) {
      Events events = timeline.of(this);
      for (int event = firstEvent, end = events.size(); event < end; event++) {
        long count = -events.count(event);
        long value = -events.value(event);
        timeline.add(
            this,
            events.row(event),
            events.lane(event),
            epochNanos,
            0,
            count,
            value,
            null,
            events.request(event));
      }
    }
  }

  /** The recordings that were merged, in the order given. */
  public List<Source> sources() {
    return List.copyOf(sources);
  }

  /** Holds every row's stack, and may hold others. */
  public StackTree stacks() {
    return family.stacks();
  }

  /** Every group, by number. */
  public List<Group> groups() {
    return List.copyOf(groups);
  }

  public int rowCount() {
    return rows.size();
  }

  public int stack(int row) {
    return rows.first(row);
  }

  public int group(int row) {
    return rows.second(row);
  }

  public String thread(int row) {
    return groups.get(group(row)).thread();
  }

  public LabelSet labels(int row) {
    return groups.get(group(row)).labels();
  }

  /** The value of the kind's own label; empty if the row has none. */
  public String label(int row) {
    return labels(row).get(kind.labelKey());
  }

  /** Samples, objects or waits. A sample that came late counts for each interval that it covers. */
  public long count(int row) {
    return sums[row * SUMS + COUNT];
  }

  /** In the kind's unit, and possibly zero. Shares come from this, since intervals may differ. */
  public long value(int row) {
    return sums[row * SUMS + VALUE];
  }

  /** How many times a value was added to the row, less those that were taken back. */
  public long measurements(int row) {
    return sums[row * SUMS + MEASUREMENTS];
  }
}

package dev.borescope.internal.model;

import dev.borescope.internal.model.code.Application;
import dev.borescope.internal.model.stacks.StackTree;
import dev.borescope.internal.model.timing.Timings;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What some recordings hold: a profile of each kind, over one tree of stacks. */
public final class Profiles {
  private final StackTree stacks = new StackTree();

  /** Several threads may read the profiles, and ask for one that no recording has. */
  private final Map<Kind, Profile> byKind = new ConcurrentHashMap<>();

  private final Application application = new Application(stacks);
  private final Timings timings = new Timings();
  private final Map<String, PauseTotals> pauses = new LinkedHashMap<>();
  private final Map<String, Gauges> gauges = new LinkedHashMap<>();
  private final @Nullable Timeline timeline;
  private final LabelQuery query;
  private final SeenLabels seenLabels = new SeenLabels();
  private boolean filtered;

  /** Keeps sums alone, so that memory grows only with distinct stacks. */
  public Profiles() {
    this(null);
  }

  /** Readers also fill the timeline, unless it is null. */
  public Profiles(@Nullable Timeline timeline) {
    this(timeline, LabelQuery.NONE);
  }

  public Profiles(@Nullable Timeline timeline, LabelQuery query) {
    this.timeline = timeline;
    this.query = query;
  }

  /** Where the application's code is. Views take their {@code ownership()} from it. */
  public Application application() {
    return application;
  }

  public LabelQuery query() {
    return query;
  }

  /** Those of the samples that were read into these. Empty unless the query asks something. */
  public SeenLabels seenLabels() {
    return seenLabels;
  }

  /** Null unless a view asked for one. */
  public @Nullable Timeline timeline() {
    return timeline;
  }

  /** Says that a recording has its collections, so that having none means that there were none. */
  public PauseTotals watchPauses(String recording) {
    return pauses.computeIfAbsent(recording, absent -> new PauseTotals());
  }

  /** Takes the totals of another copy of a recording. */
  public void setPauses(String recording, PauseTotals totals) {
    pauses.put(recording, totals);
  }

  /** Says that these are only part of their recordings. */
  public void markFiltered() {
    filtered = true;
  }

  public boolean isFiltered() {
    return filtered;
  }

  public void addPause(Pause pause) {
    watchPauses(pause.recording()).add(pause);
    if (pause.heapLimit() > 0) {
      Gauges own = gaugesOf(pause.recording());
      own.add(Gauge.HEAP_AFTER_GC, pause.start() + pause.nanos(), pause.heapBytes());
      own.add(Gauge.HEAP_LIMIT, pause.start() + pause.nanos(), pause.heapLimit());
    }
    if (timeline != null) {
      timeline.add(pause);
    }
  }

  /** By the name of each recording that has its collections. */
  public Map<String, PauseTotals> pauses() {
    return Collections.unmodifiableMap(pauses);
  }

  public Gauges gaugesOf(String recording) {
    return gauges.computeIfAbsent(recording, absent -> new Gauges());
  }

  /** By the name of each recording that has any. */
  public Map<String, Gauges> gauges() {
    return Collections.unmodifiableMap(gauges);
  }

  /** The profile of a kind. It has no sources if no recording has that kind. */
  public Profile of(Kind kind) {
    Profile profile = byKind.computeIfAbsent(kind, it -> new Profile(it, this));
    if (profile.kind().unit() != kind.unit() || profile.kind().shape() != kind.shape()) {
      throw new BadInputException(
          "the files measure different things as " + kind + "; give them one at a time");
    }
    return profile;
  }

  /** The kinds that some recording has, in order of preference, less the {@link JvmKinds}. */
  public List<Kind> kinds() {
    return allKinds().stream().filter(kind -> !JvmKinds.includes(kind)).toList();
  }

  public List<Kind> allKinds() {
    return byKind.keySet().stream().filter(kind -> !of(kind).sources().isEmpty()).sorted().toList();
  }

  /** The returned task takes back, at the given time, all that one more file adds to levels. */
  public Runnable takeBackLevelsLater(long epochNanos) {
    Map<Profile, Runnable> tasks =
        levels().collect(Collectors.toMap(it -> it, it -> it.takeBackLater(epochNanos)));
    // A kind that the file is the first to have goes back to nothing.
    return () ->
        levels()
            .forEach(
                it ->
                    tasks.getOrDefault(it, () -> it.takeBack(new long[0], 0, 0, epochNanos)).run());
  }

  private Stream<Profile> levels() {
    return byKind.values().stream().filter(it -> it.kind().shape() == Kind.Shape.LEVEL);
  }

  /** What goes with {@link Kind#TIME} and {@link Kind#CALLS}, by method. */
  public Timings timings() {
    return timings;
  }

  public StackTree stacks() {
    return stacks;
  }
}

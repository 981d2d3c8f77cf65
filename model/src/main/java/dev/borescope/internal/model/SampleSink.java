package dev.borescope.internal.model;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a reader puts the samples of one recording. It answers the {@link LabelQuery}, sums what is
 * kept, and fills the timeline if there is one. Sums that overflow are an {@link
 * ArithmeticException}, and sums below zero an {@link IllegalArgumentException}.
 */
public final class SampleSink {
  private static final int DROPPED = -1;
  private static final int NO_LANE = -1;

  private final Profiles profiles;
  private final String recording;
  private final @Nullable Timeline timeline;
  private final LabelQuery query;
  private final Iterations iterations;
  private final boolean readsSpans;
  private final Map<Kind, Tally> tallies = new HashMap<>();
  private final Map<String, String> labels = new HashMap<>();

  /** Most samples repeat a recent one's thread and labels, and then cost no search. */
  private final @Nullable Route[] recent = new Route[1024];

  /** What this recording has added to one profile. */
  public static final class Tally {
    private final Profile profile;
    private long count;
    private long value;

    private Tally(Profile profile) {
      this.profile = profile;
    }

    public long count() {
      return count;
    }

    public long value() {
      return value;
    }

    /** Sentences about labels that the sums could not keep. */
    public List<String> warnings() {
      return profile.labelWarnings();
    }
  }

  private record Route(ThreadIdentity thread, LabelSet labels, Tally tally, int group, int lane) {}

  /** The recording's name is that of its {@link Source}. */
  public SampleSink(Profiles profiles, String recording) {
    this.profiles = profiles;
    this.recording = recording;
    timeline = profiles.timeline();
    query = profiles.query();
    iterations = new Iterations(query);
    readsSpans = query.readsSpans();
  }

  /** Takes one of the recording's own labels, before its first sample. */
  public void addLabel(String key, String value) {
    labels.put(key, value);
  }

  /** Takes each mark before the samples that follow it. */
  public Iterations iterations() {
    return iterations;
  }

  /** Returns false if it is dropped whole. Its stack is one of the profiles' tree. */
  public boolean add(Sample sample) {
    if (!iterations.appliesTo(sample)) {
      return addLabelled(sample);
    }
    boolean isKept = false;
    for (Sample part : iterations.partsOf(sample)) {
      isKept |= addLabelled(part);
    }
    return isKept;
  }

  private boolean addLabelled(Sample sample) {
    Route route = routeOf(sample);
    if (route.group == DROPPED) {
      return false;
    }
    Tally tally = route.tally;
    Profile profile = tally.profile;
    int row = profile.add(sample.stack(), route.group, sample.count(), sample.value());
    if (profile.count(row) < 0 || profile.value(row) < 0) {
      throw new IllegalArgumentException("a sum is negative");
    }
    // A file without times has summed requests of any lengths.
    if (sample.time() != Sample.NO_TIME) {
      profile.addDurations(route.group, sample.count(), sample.value());
    }
    tally.count = Math.addExact(tally.count, sample.count());
    tally.value = Math.addExact(tally.value, sample.value());
    if (timeline != null && sample.time() != Sample.NO_TIME) {
      timeline.add(
          profile,
          row,
          route.lane,
          sample.time(),
          sample.nanos(),
          sample.count(),
          sample.value(),
          sample.span(),
          sample.request());
    }
    return true;
  }

  /** Whether {@link #add} would keep it. */
  public boolean keeps(Sample sample) {
    return iterations.appliesTo(sample)
        ? iterations.partsOf(sample).stream().anyMatch(part -> routeOf(part).group != DROPPED)
        : routeOf(sample).group != DROPPED;
  }

  public Tally tally(Kind kind) {
    return tallies.computeIfAbsent(kind, it -> new Tally(profiles.of(it)));
  }

  private Route routeOf(Sample sample) {
    int hash = sample.kind().hashCode() + sample.thread().hashCode() + sample.labels().hashCode();
    int slot = (hash ^ hash >>> 16) & (recent.length - 1);
    boolean timed = timeline != null && sample.time() != Sample.NO_TIME;
    Route route = recent[slot];
    if (route == null
        || readsSpans
        || (timed && route.lane == NO_LANE)
        || !route.thread.equals(sample.thread())
        || !route.labels.equals(sample.labels())
        || !route.tally.profile.kind().equals(sample.kind())) {
      route = newRoute(sample, timed);
      recent[slot] = route;
    }
    return route;
  }

  private Route newRoute(Sample sample, boolean timed) {
    Tally tally = tally(sample.kind());
    ThreadIdentity thread = sample.thread();
    if (!query.isEmpty()) {
      profiles.seenLabels().add(sample);
    }
    if (!query.where().isEmpty() && !query.keeps(sample, labels)) {
      return new Route(thread, sample.labels(), tally, DROPPED, 0);
    }
    int group = tally.profile.addGroup(thread.name(), query.labelsOf(sample, labels));
    int lane = timed ? requireNonNull(timeline).lane(recording, thread) : NO_LANE;
    return new Route(thread, sample.labels(), tally, group, lane);
  }
}

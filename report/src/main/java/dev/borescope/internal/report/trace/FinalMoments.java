package dev.borescope.internal.report.trace;

import static dev.borescope.internal.model.ThreadIdentity.NO_ID;

import dev.borescope.internal.model.Crash;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.history.History;
import dev.borescope.internal.model.history.Sighting;
import dev.borescope.internal.model.history.Track;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.options.values.Wildcard;
import dev.borescope.internal.report.text.Terms;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Each thread's end, from a trace and from samples, in the order that {@code last} shows them. */
public final class FinalMoments implements Consumer<Sighting> {
  private static final int INTERVALS_KEPT = 3;

  /** A start and an end tell little. */
  private static final int LIFE_EVENTS = 2;

  /**
   * One thread.
   *
   * @param track null if it was only sampled
   * @param sightings its last sample of each kind or its last few intervals, the oldest first
   */
  record Ending(ThreadIdentity thread, @Nullable Track track, List<Sighting> sightings) {
    String name() {
      return thread.name();
    }
  }

  /** For the reader of the samples to fill. */
  public final Profiles profiles = new Profiles();

  /** Tells which samples are of one thread, since not all have the same ids. It gets no events. */
  private final Timeline lanes = new Timeline();

  /** By lane. */
  private final Map<Integer, Deque<Sighting>> sightings = new LinkedHashMap<>();

  private final String threadFilter;
  private @Nullable History history;
  private @Nullable Crash crash;

  /** Takes a pattern for the threads to show, as a filter of a report does. It may be empty. */
  public FinalMoments(String threadFilter) {
    this.threadFilter = threadFilter;
  }

  @Override
  public void accept(Sighting sighting) {
    Kind kind = sighting.kind();
    // A thread's last sampled allocation may be long past, and tells nothing of its end.
    if (Terms.showsActivity(kind) && !kind.equals(Kind.ALLOC) && sighting.value() >= 0) {
      keep(
          sighting,
          sightings.computeIfAbsent(
              lanes.lane("", sighting.thread()), absent -> new ArrayDeque<>(1)));
    }
  }

  private static void keep(Sighting sighting, Deque<Sighting> kept) {
    Kind kind = sighting.kind();
    // A young thread's samples come out of order.
    if (kind.shape() == Kind.Shape.INSTANT
        && kept.stream().anyMatch(it -> it.kind().equals(kind) && it.time() > sighting.time())) {
      return;
    }
    int limit = kind.shape() == Kind.Shape.INTERVAL ? INTERVALS_KEPT : 1;
    int same = 0;
    for (Iterator<Sighting> newestFirst = kept.descendingIterator(); newestFirst.hasNext(); ) {
      if (newestFirst.next().kind().equals(kind) && ++same >= limit) {
        newestFirst.remove();
      }
    }
    kept.add(sighting);
  }

  public void setTrace(History traced) {
    history = traced;
  }

  @Nullable History trace() {
    return history;
  }

  public void setCrash(Crash logged) {
    crash = logged;
  }

  @Nullable Crash crash() {
    return crash;
  }

  public boolean hasSource() {
    return history != null || !sampled().isEmpty();
  }

  public Source source() {
    return history != null ? history.source() : sampled().get(0);
  }

  List<String> warnings() {
    Set<String> warnings = new LinkedHashSet<>(source().warnings());
    sampled().forEach(source -> warnings.addAll(source.warnings()));
    // The heading says so.
    warnings.removeIf(warning -> warning.startsWith("The recording has no end"));
    return List.copyOf(warnings);
  }

  public long endTime() {
    long sampledUntil = sampled().isEmpty() ? 0 : epochNanos(sampled().get(0).durationNanos());
    return Math.max(sampledUntil, history == null ? 0 : history.endTime());
  }

  /** A sighting's time as nanoseconds since 1970. */
  long epochNanos(long sinceStart) {
    Source origin = sampled().isEmpty() ? source() : sampled().get(0);
    return Duration.between(Instant.EPOCH, origin.start()).toNanos() + sinceStart;
  }

  /** The innermost first. */
  List<String> framesOf(Sighting sighting) {
    if (!sighting.kind().hasStacks()) {
      return List.of();
    }
    List<String> frames = new ArrayList<>();
    for (Frame frame : profiles.stacks().path(sighting.stack())) {
      String place =
          frame.line() == Frame.NO_LINE
              ? ""
              : "(" + frame.method().file() + ":" + frame.line() + ")";
      frames.add(frame.method().qualifiedName() + place);
    }
    Collections.reverse(frames);
    return frames;
  }

  public boolean hasThreads() {
    return !threads().isEmpty();
  }

  /** One that crashed leads, then those inside calls; among equals, the latest comes first. */
  List<Ending> threads() {
    List<Track> tracks = new ArrayList<>(history == null ? List.of() : history.tracks());
    tracks.sort(Comparator.comparingLong(Track::lastTime).reversed());
    Map<String, Long> namesakes =
        tracks.stream()
            .collect(Collectors.groupingBy(track -> track.thread().name(), Collectors.counting()));
    Map<ThreadIdentity, List<Sighting>> left = byThread();
    List<Ending> endings = new ArrayList<>();
    for (Track track : tracks) {
      ThreadIdentity thread = track.thread();
      List<Sighting> own = new ArrayList<>();
      Optional.ofNullable(left.remove(keyOf(thread.javaId(), thread.name(), thread.virtual())))
          .ifPresent(own::addAll);
      if (namesakes.getOrDefault(thread.name(), 0L) == 1) {
        Optional.ofNullable(left.remove(ThreadIdentity.named(thread.name())))
            .ifPresent(own::addAll);
      }
      endings.add(new Ending(thread, track, latest(own)));
    }
    left.forEach(
        (key, seen) -> {
          List<Sighting> kept = latest(seen);
          String name = kept.get(kept.size() - 1).thread().name();
          endings.add(
              new Ending(new ThreadIdentity(name, key.javaId(), NO_ID, key.virtual()), null, kept));
        });
    endings.removeIf(ending -> !Wildcard.isIn(threadFilter, ending.name()));
    endings.sort(
        Comparator.comparingInt((Ending ending) -> hasCrashed(ending) ? -1 : rank(ending))
            .thenComparing(Comparator.comparingLong(this::lastTime).reversed()));
    return endings;
  }

  /** A thread that is renamed has several lanes, and an older recording has no Java ids. */
  private Map<ThreadIdentity, List<Sighting>> byThread() {
    Map<ThreadIdentity, List<Sighting>> byThread = new LinkedHashMap<>();
    sightings.forEach(
        (number, kept) -> {
          Timeline.Lane lane = lanes.lanes().get(number);
          byThread
              .computeIfAbsent(
                  keyOf(lane.javaId(), lane.thread(), lane.virtual()), absent -> new ArrayList<>())
              .addAll(kept);
        });
    return byThread;
  }

  private static ThreadIdentity keyOf(long javaId, String name, boolean virtual) {
    return javaId == NO_ID
        ? ThreadIdentity.named(name)
        : new ThreadIdentity("", javaId, NO_ID, virtual);
  }

  private static List<Sighting> latest(List<Sighting> seen) {
    Deque<Sighting> kept = new ArrayDeque<>();
    seen.stream().sorted(Comparator.comparingLong(Sighting::time)).forEach(it -> keep(it, kept));
    return List.copyOf(kept);
  }

  private boolean hasCrashed(Ending ending) {
    return crash != null && !ending.name().isEmpty() && ending.name().equals(crash.thread());
  }

  private static int rank(Ending ending) {
    Track track = ending.track;
    if (track == null || (track.depth() == 0 && track.events() <= LIFE_EVENTS)) {
      return ending.sightings.isEmpty() ? 5 : 4;
    }
    return track.hasEnded() ? 3 : track.isDoubtful() ? 2 : track.depth() > 0 ? 0 : 1;
  }

  private long lastTime(Ending ending) {
    return ending.track != null
        ? ending.track.lastTime()
        : epochNanos(ending.sightings.get(ending.sightings.size() - 1).time());
  }

  private List<Source> sampled() {
    return profiles.kinds().stream().flatMap(kind -> profiles.of(kind).sources().stream()).toList();
  }
}

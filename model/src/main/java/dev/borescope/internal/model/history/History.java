package dev.borescope.internal.model.history;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.model.Moment;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.Timeline;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one trace comes to. A reader feeds it events in time order, and it keeps each thread's last
 * few, so its memory grows with threads and not with events.
 */
public final class History {
  /** What a trace says that it has lost. */
  public record Losses(long overwritten, long dropped, long notInOutput) {
    public static final Losses NONE = new Losses(0, 0, 0);
  }

  /** The events that {@code print} showed as they came, and those that it had to leave out. */
  public record Printed(long shown, long missed) {}

  /**
   * How often one tracepoint occurs.
   *
   * @param example the text of its first event; empty for mt and for one that was only counted
   */
  public record Tally(String tracepoint, long count, String example) {}

  private static final class Counter {
    final String example;
    long count;

    Counter(String example) {
      this.example = example;
    }
  }

  private static final Set<String> NATIVE_POINTS =
      Set.of("mt.2", "mt.5", "mt.8", "mt.11", "mt.24", "mt.27");
  private static final Set<String> STATIC_POINTS =
      Set.of("mt.3", "mt.4", "mt.5", "mt.9", "mt.10", "mt.11", "mt.25", "mt.26", "mt.27");

  private final int keep;
  private final @Nullable CallProfile profile;
  private final List<Track> tracks = new ArrayList<>();
  private final Map<Long, Track> live = new HashMap<>();
  private final Map<String, Counter> counters = new HashMap<>();
  private final List<Tally> counted = new ArrayList<>();
  private @Nullable CallLog log;
  private final List<SwitchedOff> switchedOff = new ArrayList<>();
  private @Nullable Source source;
  private Losses losses = Losses.NONE;
  private Printed printed = new Printed(0, 0);
  private long firstTime = Long.MAX_VALUE;
  private long endTime;

  /**
   * @param keep how many events to keep of each thread
   * @param profiles gets the profiles of time and calls, unless it is null
   */
  public History(int keep, @Nullable Profiles profiles) {
    this.keep = keep;
    profile = profiles == null ? null : new CallProfile(profiles);
  }

  /** Also puts every call and tracepoint on a timeline. Comes before the feeding. */
  public void logTo(Timeline timeline, String recording) {
    log = new CallLog(timeline, recording);
    nameRecording(recording, Map.of());
  }

  /** Says whose samples the profiles get. Comes before the feeding. */
  public void nameRecording(String recording, Map<String, String> labels) {
    if (profile != null) {
      profile.nameRecording(recording, labels);
    }
  }

  /**
   * The track to feed a thread's events to. An id that comes again after its end is a new thread.
   */
  public Track trackOf(ThreadIdentity thread) {
    Track track = live.get(thread.javaId());
    if (track == null || track.ended) {
      track = new Track(thread, keep, profile, log);
      live.put(thread.javaId(), track);
      tracks.add(track);
    }
    track.thread = thread;
    return track;
  }

  /** Says which calls a thread is in, and how many events it had before. */
  public void resume(Track track, long time, List<Moment> entries, int depth, long eventsBefore) {
    track.resume(time, entries, depth, eventsBefore);
  }

  public void add(Track track, Moment moment) {
    track.add(moment);
    count(moment);
  }

  /** Adds an event of the exception buffer, unless the thread's own buffer has just given it. */
  public void addAside(Track track, Moment moment) {
    if (moment.time() != track.lastTime) {
      track.addAside(moment);
      count(moment);
    }
  }

  public void end(Track track) {
    track.end();
  }

  /** Takes the figure of a tracepoint that went to {@code count}. */
  public void addCounted(Tally tally) {
    counted.add(tally);
  }

  public void addSwitchedOff(SwitchedOff probe) {
    switchedOff.add(probe);
  }

  /**
   * Ends the feeding.
   *
   * @param aliveAt when the JVM was last known to run, or zero
   * @param virtualHorizon the newest time of a virtual thread's event that was overwritten
   */
  public void finish(Source about, Losses lost, long aliveAt, long virtualHorizon) {
    source = about;
    losses = lost;
    endTime = Math.max(endTime, aliveAt);
    tracks.removeIf(track -> track.events() == 0);
    tracks.forEach(
        track -> track.doubtful = track.thread.virtual() && track.lastTime < virtualHorizon);
    if (log != null) {
      log.finish(tracks, endTime);
    }
    if (profile != null) {
      List<String> warnings = new ArrayList<>(about.warnings());
      warnings.add("These times come from a trace, and include what tracing cost.");
      if (lost.overwritten > 0) {
        warnings.add(
            "These figures are of the events that the black box still held, which are each thread's last.");
      }
      Instant start = events() == 0 ? about.start() : Instant.EPOCH.plusNanos(firstTime());
      profile.finish(tracks, endTime, about.part(start, endTime - firstTime(), 0, 0, warnings));
    }
  }

  /** What the file says about itself. Only its names, start, completeness and warnings are set. */
  public Source source() {
    return requireNonNull(source);
  }

  public List<Track> tracks() {
    return Collections.unmodifiableList(tracks);
  }

  public void setPrinted(Printed counts) {
    printed = counts;
  }

  public Printed printed() {
    return printed;
  }

  public Losses losses() {
    return losses;
  }

  public long events() {
    return counters.values().stream().mapToLong(counter -> counter.count).sum();
  }

  public long firstTime() {
    return Math.min(firstTime, endTime);
  }

  /** The last moment of which the trace knows, in nanoseconds since 1970. */
  public long endTime() {
    return endTime;
  }

  /** The events that the trace holds, the commonest first. */
  public List<Tally> held() {
    return sorted(
        counters.entrySet().stream()
            .map(it -> new Tally(it.getKey(), it.getValue().count, it.getValue().example)));
  }

  /** The figures of {@code count}, the greatest first. */
  public List<Tally> counted() {
    return sorted(counted.stream());
  }

  /** The probes that the budget took out, the earliest first. */
  public List<SwitchedOff> switchedOff() {
    return Collections.unmodifiableList(switchedOff);
  }

  private static List<Tally> sorted(Stream<Tally> tallies) {
    return tallies
        .sorted(Comparator.comparingLong(Tally::count).reversed().thenComparing(Tally::tracepoint))
        .toList();
  }

  private void count(Moment moment) {
    firstTime = Math.min(firstTime, moment.time());
    endTime = Math.max(endTime, moment.time());
    if (!moment.tracepoint().isEmpty()) {
      Counter counter = counters.get(moment.tracepoint());
      if (counter == null) {
        counter =
            new Counter(
                moment.method() == null
                    ? moment.detail().get().text()
                    : (NATIVE_POINTS.contains(moment.tracepoint()) ? "native " : "")
                        + (STATIC_POINTS.contains(moment.tracepoint())
                            ? "static method "
                            : "method ")
                        + moment.type().name().toLowerCase(Locale.ROOT)
                        + 's');
        counters.put(moment.tracepoint(), counter);
      }
      counter.count++;
    }
  }
}

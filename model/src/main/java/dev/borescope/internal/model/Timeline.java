package dev.borescope.internal.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * When things happened: the events that some {@link Profiles} sum up, collections and traced calls.
 * Times are nanoseconds since 1970. Events are in the order read, which is only roughly that of
 * time. Memory grows with events, so a view has to ask for one. Not thread-safe.
 */
public final class Timeline {
  /**
   * One thread of one recording, under one name. The ids are those of a {@link ThreadIdentity}.
   *
   * @param recording the name of its source
   * @param joinedByName whether some of its events may be those of another thread of that name
   */
  public record Lane(
      String recording,
      String thread,
      long javaId,
      long kernelId,
      boolean virtual,
      boolean joinedByName) {}

  /** A call or a lane takes the memory of about this many events. */
  private static final int CALL_WEIGHT = 6;

  private final Lanes lanes = new Lanes();
  private final Map<Kind, Events> events = new HashMap<>();
  private final List<Pause> pauses = new ArrayList<>();
  private final List<Call> calls = new ArrayList<>();
  private final Map<String, List<String>> joined = new HashMap<>();
  private final long limit;
  private long size;

  /** Holds every event, in 40 bytes each, and every call, in about 250. */
  public Timeline() {
    this(Long.MAX_VALUE);
  }

  /**
   * Forgets everything, and {@linkplain #isOverflowed says so}, past the memory of this many
   * events.
   */
  public Timeline(long limit) {
    this.limit = limit;
  }

  /** Returns the number of a thread's lane, adding it if it is new. */
  public int lane(String recording, ThreadIdentity thread) {
    if (isOverflowed()) {
      return 0;
    }
    int before = lanes.all.size();
    int number = lanes.numberOf(recording, thread);
    hasRoom(CALL_WEIGHT * (lanes.all.size() - before));
    return number;
  }

  /** Adds another timeline's lane, to which no thread leads, and returns its number. */
  public int addLane(Lane lane) {
    lanes.all.add(lane);
    return lanes.all.size() - 1;
  }

  /**
   * Says when something happened that has just been added to a row of a profile.
   *
   * @param nanos how long it lasted, as a state or a wait does; zero for a sample
   */
  public void add(
      Profile profile,
      int row,
      int lane,
      long start,
      long nanos,
      long count,
      long value,
      @Nullable Span span,
      long request) {
    if (hasRoom(span == null ? 1 : 2)) {
      of(profile).add(row, lane, start, nanos, count, value, span, request);
    }
  }

  public void add(Call call) {
    if (hasRoom(CALL_WEIGHT)) {
      calls.add(call);
    }
  }

  /** Readers call {@link Profiles#addPause}, which calls this. */
  public void add(Pause pause) {
    if (hasRoom(1)) {
      pauses.add(pause);
    }
  }

  /** Says which recordings have the samples for a trace that is in a file of its own. */
  public void join(String trace, List<String> recordings) {
    joined.put(trace, recordings);
  }

  /** Null unless that was said. */
  public @Nullable List<String> joinedTo(String trace) {
    return joined.get(trace);
  }

  /** Every lane, by number. */
  public List<Lane> lanes() {
    return Collections.unmodifiableList(lanes.all);
  }

  /** The events of one of the profiles that this is the timeline of. */
  public Events of(Profile profile) {
    Events known = events.get(profile.kind());
    if (known == null) {
      known = new Events(profile);
      events.put(profile.kind(), known);
    }
    return known;
  }

  public List<Pause> pauses() {
    return Collections.unmodifiableList(pauses);
  }

  /** A thread's calls are in the order in which they ended. */
  public List<Call> calls() {
    return Collections.unmodifiableList(calls);
  }

  public boolean isOverflowed() {
    return size > limit;
  }

  private boolean hasRoom(int weight) {
    size += weight;
    if (isOverflowed() && size - weight <= limit) {
      events.clear();
      calls.clear();
      pauses.clear();
    }
    return !isOverflowed();
  }
}

package dev.borescope.internal.report.requests;

import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.Timeline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Tells apart the events of requests that have one number, as those of two JVMs may. */
public final class RequestEvents {
  /** The times of one JVM's files differ by this much, each being rounded to a millisecond. */
  private static final long SLACK_NANOS = 2_000_000;

  private final Timeline timeline;

  /** By a recording's name: what its JVM's other files have too. */
  private final Map<String, List<Object>> jvms = new HashMap<>();

  public RequestEvents(Profiles profiles) {
    timeline = Objects.requireNonNullElseGet(profiles.timeline(), Timeline::new);
    for (Source source : profiles.of(Kind.REQUESTS).sources()) {
      jvms.put(source.name(), List.of(source.pid(), source.program(), source.labels()));
    }
  }

  /**
   * The part of an event that belongs to a request with its number. Containers share a pid, so the
   * time must fit too. Work that outlasts the request is no cause of its length.
   */
  public double partOf(Events events, int event, Timeline.Lane lane, long start, long nanos) {
    String recording = timeline.lanes().get(events.lane(event)).recording();
    return Objects.equals(jvms.get(recording), jvms.get(lane.recording()))
        ? events.partWithin(event, start - SLACK_NANOS, start + nanos + SLACK_NANOS)
        : 0;
  }
}

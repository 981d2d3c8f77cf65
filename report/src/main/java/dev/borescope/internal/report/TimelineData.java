package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Call;
import dev.borescope.internal.model.ClockTimes;
import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.recording.filter.Period;
import dev.borescope.internal.report.Summary.HotThread;
import dev.borescope.internal.report.findings.CallIndex;
import dev.borescope.internal.report.findings.SlowCall;
import java.io.IOException;
import java.time.Instant;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The page's threads and its clock, and the calls that it draws along them. */
final class TimelineData {
  private static final int CALLS = 5_000;
  private static final int CALL_TEXT_CHARS = 160;

  /** Beyond this many events, microseconds would cost the page a megabyte or more. */
  private static final int FINELY_TIMED_EVENTS = 400_000;

  private final Timeline timeline;
  private final Numbering threads = new Numbering();
  private final int[] threadOfLane;
  private final JvmData jvm;
  private final Period period;
  private final long tickNanos;

  TimelineData(List<Profile> profiles, List<SlowCall> slowCalls) {
    Timeline given = profiles.get(0).family().timeline();
    timeline = given == null || given.isOverflowed() ? new Timeline() : given;
    Period covered = Period.NEVER;
    Map<String, Long> pids = new HashMap<>();
    long events = 0;
    for (Profile profile : profiles) {
      Events timed = eventsOf(profile);
      events += timed == null ? 0 : timed.size();
      for (Source source : profile.sources()) {
        covered = timed == null ? covered : covered.union(Period.of(source));
        pids.put(source.name(), source.pid());
      }
    }
    jvm = new JvmData(profiles.get(0).family(), timeline);
    period = covered.nanos() > 0 || given == null || given.isOverflowed() ? covered : jvm.period();
    tickNanos = events > FINELY_TIMED_EVENTS ? 1_000_000 : 1_000;
    // A call must not be shown with the samples of another JVM's thread of the same name.
    boolean apart = !timeline.calls().isEmpty() && pids.values().stream().distinct().count() > 1;
    List<Timeline.Lane> lanes = timeline.lanes();
    List<String> names =
        LaneNames.of(
            lanes, slowCalls.stream().map(it -> it.call().lane()).collect(Collectors.toSet()));
    threadOfLane = new int[lanes.size()];
    for (int lane = 0; lane < threadOfLane.length; lane++) {
      String process = apart ? "pid " + pids.get(lanes.get(lane).recording()) + ": " : "";
      threadOfLane[lane] = threads.of(process + names.get(lane));
    }
  }

  /** Null unless all of the profile has times. */
  @Nullable Events eventsOf(Profile profile) {
    Events events = timeline.of(profile);
    return !timeline.lanes().isEmpty() && events.isWhole() ? events : null;
  }

  int threadOf(int lane) {
    return threadOfLane[lane];
  }

  int threadOf(Timeline.Lane lane) {
    return threadOf(timeline.lanes().indexOf(lane));
  }

  int threadNamed(String name) {
    return threads.of(name);
  }

  /** Nanoseconds since the page's start. */
  long since(long time) {
    return time - period.from();
  }

  /** The same, rounded down to the page's precision. */
  long tickOf(long time) {
    return Math.floorDiv(since(time), tickNanos) * tickNanos;
  }

  /** Comes once every thread has been asked for. */
  void writeFields(List<CallIndex.Entry> longestFirst, JsonGenerator json) throws IOException {
    threads.writeTo("threads", json);
    json.writeArrayFieldStart("pools");
    for (ThreadPools.Pool pool :
        ThreadPools.of(threads.texts().stream().map(name -> new HotThread(name, 0, 0)).toList())) {
      json.writeStartObject();
      json.writeStringField("name", Page.shown(pool.label()));
      json.writeFieldName("threads");
      int[] members = pool.threads().stream().mapToInt(it -> threads.of(it.name())).toArray();
      json.writeArray(members, 0, members.length);
      json.writeEndObject();
    }
    json.writeEndArray();
    if (period.nanos() > 0) {
      json.writeObjectFieldStart("timeline");
      json.writeNumberField("startMillis", period.from() / 1_000_000);
      json.writeNumberField("nanos", period.nanos());
      writeZones(json);
      jvm.writeFields(period.from(), json);
      writeCalls(longestFirst, json);
      json.writeEndObject();
    }
  }

  /** The writer's zone, so that the timeline agrees with the page's text wherever it is read. */
  private void writeZones(JsonGenerator json) throws IOException {
    ClockTimes clock = ClockTimes.local();
    ZoneRules rules = clock.zone().getRules();
    Instant end = Instant.EPOCH.plusNanos(period.to());
    json.writeArrayFieldStart("zones");
    for (Instant from = Instant.EPOCH.plusNanos(period.from()); from.isBefore(end); ) {
      json.writeStartObject();
      json.writeNumberField("fromMillis", from.toEpochMilli());
      json.writeNumberField("offsetMillis", 1000L * rules.getOffset(from).getTotalSeconds());
      json.writeStringField("name", clock.zoneAt(from));
      json.writeEndObject();
      ZoneOffsetTransition change = rules.nextTransition(from);
      from = change == null ? end : change.getInstant();
    }
    json.writeEndArray();
  }

  /** A loop would cover its whole thread, and is left out. */
  private void writeCalls(List<CallIndex.Entry> longestFirst, JsonGenerator json)
      throws IOException {
    List<Call> calls =
        longestFirst.stream()
            .filter(entry -> !entry.isLoop())
            .limit(CALLS)
            .map(CallIndex.Entry::call)
            .sorted(
                Comparator.comparingInt(Call::lane)
                    .thenComparingLong(Call::start)
                    .thenComparingInt(Call::depth))
            .toList();
    Numbering names = new Numbering();
    Deque<Call> open = new ArrayDeque<>();
    json.writeObjectFieldStart("calls");
    Column.of(calls, it -> threadOf(it.lane())).writeTo("threads", json);
    Column.of(calls, it -> since(it.start())).writeTo("starts", json);
    Column.of(calls, Call::nanos).writeTo("lengths", json);
    Column.of(calls, it -> levelOf(it, open)).writeTo("levels", json);
    Column.of(calls, it -> names.of(cut(SlowCall.briefText(it)))).writeTo("names", json);
    json.writeEndObject();
    names.writeTo("callNames", json);
    json.writeNumberField(
        "undrawnCalls", longestFirst.size() > CALLS ? longestFirst.size() - calls.size() : 0);
  }

  /** How many of the drawn calls are around this one, which starts after those before it. */
  private static int levelOf(Call call, Deque<Call> open) {
    while (!open.isEmpty() && !CallIndex.holds(open.getFirst(), call)) {
      open.pop();
    }
    open.push(call);
    return open.size() - 1;
  }

  private static String cut(String text) {
    return text.length() > CALL_TEXT_CHARS ? text.substring(0, CALL_TEXT_CHARS) + "..." : text;
  }
}

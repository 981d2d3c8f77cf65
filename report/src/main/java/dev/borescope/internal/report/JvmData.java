package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.Gauges;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Series;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.recording.filter.Period;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** What the page draws of the JVM itself: pauses, safepoints, memory and CPU. */
final class JvmData {
  private static final List<Gauge> GAUGES =
      List.of(Gauge.CPU, Gauge.THREADS, Gauge.RESIDENT, Gauge.HEAP, Gauge.HEAP_AFTER_GC);

  private final Profiles profiles;
  private final Timeline timeline;

  JvmData(Profiles profiles, Timeline timeline) {
    this.profiles = profiles;
    this.timeline = timeline;
  }

  /** From the first pause or reading to the last, for a log that has nothing else. */
  Period period() {
    Period covered = Period.NEVER;
    for (Pause pause : timeline.pauses()) {
      covered = covered.union(new Period(pause.start(), pause.start() + pause.nanos() + 1));
    }
    for (Gauges gauges : profiles.gauges().values()) {
      for (Gauge gauge : GAUGES) {
        Series series = gauges.of(gauge);
        if (series.size() > 1) {
          covered = covered.union(new Period(series.time(0), series.time(series.size() - 1)));
        }
      }
    }
    return covered;
  }

  /** Times are written as nanoseconds since the origin. */
  void writeFields(long origin, JsonGenerator json) throws IOException {
    writePauses(origin, json);
    writeSafepoints(origin, json);
    writeGauges(origin, json);
  }

  private void writePauses(long origin, JsonGenerator json) throws IOException {
    List<Pause> pauses = new ArrayList<>(timeline.pauses());
    pauses.sort(Comparator.comparingLong(Pause::start));
    Numbering names = new Numbering();
    json.writeObjectFieldStart("pauses");
    Column.of(pauses, it -> it.start() - origin).writeTo("starts", json);
    Column.of(pauses, Pause::nanos).writeTo("lengths", json);
    Column.of(pauses, Pause::count).writeTo("counts", json);
    Column.of(pauses, Pause::pausedNanos).writeTo("paused", json);
    Column.of(pauses, Pause::heapBytes).writeTo("heapBytes", json);
    Column.of(
            pauses,
            it -> names.of(it.collector() + (it.cause().isEmpty() ? "" : ", for " + it.cause())))
        .writeTo("names", json);
    json.writeEndObject();
    names.writeTo("pauseNames", json);
  }

  private void writeSafepoints(long origin, JsonGenerator json) throws IOException {
    Events events = timeline.of(profiles.of(JvmKinds.SAFEPOINTS));
    List<Integer> all = IntStream.range(0, events.size()).boxed().toList();
    Numbering names = new Numbering();
    json.writeObjectFieldStart("safepoints");
    Column.of(all, it -> events.start(it) - origin).writeTo("starts", json);
    Column.of(all, events::nanos).writeTo("lengths", json);
    Column.of(all, events::count).writeTo("counts", json);
    Column.of(all, events::value).writeTo("paused", json);
    Column.of(all, it -> names.of("Safepoint for " + events.label(it))).writeTo("names", json);
    json.writeEndObject();
    names.writeTo("safepointNames", json);
  }

  /** Each recording's readings stay apart, since those of two JVMs do not add up. */
  private void writeGauges(long origin, JsonGenerator json) throws IOException {
    json.writeObjectFieldStart("gauges");
    for (Gauge gauge : GAUGES) {
      Column files = new Column();
      Column times = new Column();
      Column values = new Column();
      int file = 0;
      for (Gauges gauges : profiles.gauges().values()) {
        Series series = gauges.of(gauge);
        for (int at = 0; at < series.size(); at++) {
          files.add(file);
          times.add(series.time(at) - origin);
          values.add(series.value(at));
        }
        file++;
      }
      json.writeObjectFieldStart(gauge.id);
      files.writeTo("files", json);
      times.writeTo("times", json);
      values.writeTo("values", json);
      json.writeEndObject();
    }
    json.writeEndObject();
  }
}

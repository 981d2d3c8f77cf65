package dev.borescope.internal.report.findings;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.Gauges;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.PauseTotals;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Series;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Amounts.Part;
import dev.borescope.internal.report.places.Places;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.text.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The JVM's gauges, collections and safepoints, as text and as JSON. */
public final class VitalsReport {
  private static final int OPERATION_ROWS = 5;

  private final Profiles profiles;
  private final Places places;
  private final List<Amounts> operations;
  private final Amounts reaching;

  public VitalsReport(Profiles profiles, Places places) {
    this.profiles = profiles;
    this.places = places;
    operations = Amounts.ofRows(profiles.of(JvmKinds.SAFEPOINTS)).by(Part::label);
    reaching = Amounts.ofRows(profiles.of(JvmKinds.REACHING));
  }

  /** It starts with a blank line. Gauges are left out of a merge, since they do not add up. */
  public String text() {
    List<String> lines = new ArrayList<>();
    if (profiles.gauges().size() == 1) {
      profiles.gauges().values().forEach(gauges -> addGauges(gauges, lines));
    }
    PauseTotals pauses = pauses();
    Pause longest = pauses.longest();
    if (longest != null) {
      lines.add(
          row(
              "Collections",
              Text.count(pauses.count(), "pause")
                  + " of "
                  + Text.duration(pauses.pausedNanos())
                  + " in all; the longest "
                  + Text.duration(longest.pausedNanos() / longest.count())
                  + ", "
                  + longest.collector()
                  + (longest.cause().isEmpty() ? "" : " for " + longest.cause())));
    }
    Amounts stalls = Amounts.ofRows(profiles.of(JvmKinds.STALLS));
    if (stalls.count() > 0) {
      lines.add(
          row(
              "Stalls",
              Text.count(stalls.count(), "wait")
                  + " for memory, of "
                  + Text.duration(stalls.value())
                  + " in all"));
    }
    for (Amounts line : callers().stream().limit(2).toList()) {
      lines.add(row("System.gc()", Text.count(line.value(), "call") + " at " + line.name));
    }
    for (Amounts operation : operations.stream().limit(OPERATION_ROWS).toList()) {
      Amounts late = latestOf(operation);
      lines.add(
          row(
              operation.equals(operations.get(0)) ? "Safepoints" : "",
              String.format(
                      Locale.ROOT,
                      "%,d for %s: %s, with %s to reach them",
                      operation.count(),
                      operation.name,
                      Text.duration(operation.value()),
                      Text.duration(reachingOf(operation).value()))
                  + (late.value() == 0
                      ? ""
                      : "; "
                          + Text.duration(late.value())
                          + " for "
                          + late.largest(Part::thread).name
                          + " at "
                          + late.name)));
    }
    return lines.isEmpty()
        ? ""
        : lines.stream()
            .map(Text::printable)
            .collect(Collectors.joining("\n", "\nThe JVM\n", "\n"));
  }

  private PauseTotals pauses() {
    PauseTotals pauses = new PauseTotals();
    profiles.pauses().values().forEach(pauses::addAll);
    return pauses;
  }

  private static void addGauges(Gauges gauges, List<String> lines) {
    Series cpu = gauges.of(Gauge.CPU);
    if (cpu.size() < 2) {
      addLogged(gauges, lines);
      return;
    }
    Function<Gauge, String> sizes = gauge -> range(gauges.of(gauge), Text::size);
    lines.add(
        row(
            "Resident",
            sizes.apply(Gauge.RESIDENT)
                + ", of "
                + Text.size(gauges.of(Gauge.MEMORY_LIMIT).last())));
    lines.add(
        row(
            "Heap",
            sizes.apply(Gauge.HEAP)
                + ", of "
                + Text.size(gauges.of(Gauge.HEAP_LIMIT).last())
                + (gauges.of(Gauge.HEAP_AFTER_GC).size() == 0
                    ? ""
                    : "; after collections " + sizes.apply(Gauge.HEAP_AFTER_GC))));
    lines.add(
        row(
            "Metaspace",
            sizes.apply(Gauge.METASPACE) + "; code cache " + sizes.apply(Gauge.CODE_CACHE)));
    lines.add(row("Threads", range(gauges.of(Gauge.THREADS), String::valueOf)));
    Series quota = gauges.of(Gauge.CPU_LIMIT);
    Series throttled = gauges.of(Gauge.THROTTLED);
    double used =
        (double) (cpu.last() - cpu.first()) / Math.max(1, cpu.time(cpu.size() - 1) - cpu.time(0));
    lines.add(
        row(
            "CPUs in use",
            String.format(Locale.ROOT, "%.2f", used)
                + (quota.size() == 0
                    ? ""
                    : String.format(
                        Locale.ROOT,
                        ", of a quota of %.2f; throttled for %s",
                        quota.last() / 1000.0,
                        Text.duration(throttled.last() - throttled.first())))));
  }

  /** A GC log reads the heap only as it is collected. */
  private static void addLogged(Gauges gauges, List<String> lines) {
    Series after = gauges.of(Gauge.HEAP_AFTER_GC);
    Series live = gauges.of(Gauge.HEAP_LIVE);
    if (after.size() > 0) {
      lines.add(
          row(
              "Heap",
              "of "
                  + Text.size(gauges.of(Gauge.HEAP_LIMIT).last())
                  + ", after collections "
                  + range(after, Text::size)
                  + (live.size() == 0
                      ? "; no old one tells how much is garbage"
                      : "; after old ones " + range(live, Text::size))));
    }
    if (gauges.of(Gauge.METASPACE).size() > 0) {
      lines.add(row("Metaspace", range(gauges.of(Gauge.METASPACE), Text::size)));
    }
  }

  private static String range(Series series, Function<Long, String> words) {
    String first = words.apply(series.first());
    String last = words.apply(series.last());
    return first.equals(last) ? last : first + " to " + last;
  }

  private static String row(String name, String text) {
    return String.format(Locale.ROOT, "  %-12s %s", name, text);
  }

  /** Writes into the object that is open. */
  public void writeFields(JsonGenerator json) throws IOException {
    PauseTotals pauses = pauses();
    Pause longest = pauses.longest();
    if (longest != null) {
      json.writeObjectFieldStart("collections");
      json.writeNumberField("pauses", pauses.count());
      json.writeNumberField("nanos", pauses.pausedNanos());
      json.writeNumberField("longestNanos", longest.pausedNanos() / longest.count());
      json.writeNumberField("longestTime", longest.start());
      json.writeEndObject();
    }
    json.writeArrayFieldStart("safepoints");
    for (Amounts operation : operations) {
      Amounts late = latestOf(operation);
      json.writeStartObject();
      json.writeStringField("operation", operation.name);
      json.writeNumberField("count", operation.count());
      json.writeNumberField("nanos", operation.value());
      json.writeNumberField("reachingNanos", reachingOf(operation).value());
      Json.writeIfAny("lateThread", late.largest(Part::thread).name, json);
      Json.writeIfAny("lateLine", late.name, json);
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeArrayFieldStart("gcCalls");
    for (Amounts line : callers()) {
      json.writeStartObject();
      json.writeStringField("line", line.name);
      json.writeNumberField("count", line.value());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeArrayFieldStart("gauges");
    for (Map.Entry<String, Gauges> file : profiles.gauges().entrySet()) {
      for (Gauge gauge : Gauge.values()) {
        write(file.getKey(), gauge, file.getValue().of(gauge), json);
      }
    }
    json.writeEndArray();
  }

  private static void write(String file, Gauge gauge, Series series, JsonGenerator json)
      throws IOException {
    if (series.size() > 0) {
      json.writeStartObject();
      json.writeStringField("file", file);
      json.writeStringField("name", gauge.id);
      json.writeFieldName("times");
      json.writeArray(
          IntStream.range(0, series.size()).mapToLong(series::time).toArray(), 0, series.size());
      json.writeFieldName("values");
      json.writeArray(
          IntStream.range(0, series.size()).mapToLong(series::value).toArray(), 0, series.size());
      json.writeEndObject();
    }
  }

  private List<Amounts> callers() {
    return byLine(Amounts.ofRows(profiles.of(JvmKinds.GC_CALLS)));
  }

  private Amounts reachingOf(Amounts operation) {
    return reaching.where(part -> part.label().equals(operation.name));
  }

  private Amounts latestOf(Amounts operation) {
    return byLine(reachingOf(operation)).stream().findFirst().orElseGet(Amounts::new);
  }

  private List<Amounts> byLine(Amounts all) {
    return all.where(part -> places.isJava(part.stack())).by(part -> places.line(part.stack()));
  }
}

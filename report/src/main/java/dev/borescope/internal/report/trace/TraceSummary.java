package dev.borescope.internal.report.trace;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.history.History;
import dev.borescope.internal.model.history.SwitchedOff;
import dev.borescope.internal.report.Wording;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.text.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What a trace holds and has lost, for {@code report} and for the end of a recording. */
public final class TraceSummary {
  private TraceSummary() {}

  /** With the file's name and warnings if it stands alone, and up to so many rows in each table. */
  public static String text(History trace, boolean alone, int rows) {
    List<String> lines =
        new ArrayList<>(List.of(alone ? Wording.source(trace.source()) : "", headline(trace)));
    if (alone) {
      trace.source().warnings().forEach(warning -> lines.add("Warning: " + warning));
    }
    addTable(
        "Tracepoints in " + trace.source().name() + ", each with its first text",
        trace.held(),
        rows,
        lines);
    addTable("Counted", trace.counted(), rows, lines);
    addSwitchedOff(trace.switchedOff(), rows, lines);
    return lines.stream().map(Text::printable).collect(joining("\n", "", "\n"));
  }

  /** Writes the field {@code traces}, unless there are none. */
  public static void writeAll(List<History> traces, JsonGenerator json) throws IOException {
    if (!traces.isEmpty()) {
      json.writeArrayFieldStart("traces");
      for (History trace : traces) {
        json.writeStartObject();
        json.writeStringField("file", trace.source().name());
        Json.writeTexts("warnings", trace.source().warnings(), json);
        writeFields(trace, json);
        json.writeEndObject();
      }
      json.writeEndArray();
    }
  }

  static void writeFields(History trace, JsonGenerator json) throws IOException {
    json.writeNumberField("heldEvents", trace.events());
    json.writeNumberField("overwrittenEvents", trace.losses().overwritten());
    json.writeNumberField("droppedEvents", trace.losses().dropped());
    json.writeNumberField("eventsMissingFromOutput", trace.losses().notInOutput());
    json.writeNumberField("printedEvents", trace.printed().shown());
    json.writeNumberField("eventsNotPrinted", trace.printed().missed());
    writeTallies("held", trace.held(), json);
    writeTallies("counted", trace.counted(), json);
    json.writeArrayFieldStart("switchedOff");
    for (SwitchedOff probe : trace.switchedOff()) {
      json.writeStartObject();
      json.writeStringField("name", probe.name());
      json.writeNumberField("afterNanos", probe.nanos());
      json.writeNumberField("callsPerSecond", probe.callsPerSecond());
      json.writeNumberField("share", probe.partsPerMillion() / 1e6);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  static String headline(History trace) {
    History.Losses losses = trace.losses();
    History.Printed printed = trace.printed();
    String held =
        trace.events() == 0 && printed.shown() > 0
            ? Text.count(printed.shown(), "event") + " printed, and none kept in the file"
            : Text.count(trace.events(), "event")
                + " of "
                + Text.count(trace.tracks().size(), "thread")
                + " in "
                + Text.duration(trace.endTime() - trace.firstTime())
                + lost(printed.shown(), "printed");
    return held
        + lost(printed.missed(), "came faster than they could be printed")
        + lost(losses.overwritten(), "older overwritten")
        + lost(losses.dropped(), "dropped for want of stack, heap or a buffer")
        + lost(losses.notInOutput(), "missing from the output file")
        + ".";
  }

  private static String lost(long count, String how) {
    return count == 0 ? "" : String.format(Locale.ROOT, "; %,d %s", count, how);
  }

  private static void addTable(
      String title, List<History.Tally> tallies, int rows, List<String> lines) {
    if (tallies.isEmpty()) {
      return;
    }
    lines.add("");
    lines.add(title);
    for (History.Tally tally : tallies.subList(0, Math.min(rows, tallies.size()))) {
      lines.add(
          String.format(
              Locale.ROOT,
              "%14s  %-12s %s",
              String.format(Locale.ROOT, "%,d", tally.count()),
              tally.tracepoint(),
              tally.example()));
    }
    addRest(tallies.size() - rows, lines);
  }

  private static void addSwitchedOff(List<SwitchedOff> probes, int rows, List<String> lines) {
    if (probes.isEmpty()) {
      return;
    }
    lines.add("");
    lines.add("Switched off by the budget");
    lines.add("         After  CPU share  Calls a second  Probe");
    for (SwitchedOff probe : probes.subList(0, Math.min(rows, probes.size()))) {
      lines.add(
          String.format(
              Locale.ROOT,
              "%14s  %8.1f%%  %,14d  %s",
              Text.duration(probe.nanos()),
              probe.partsPerMillion() / 1e4,
              probe.callsPerSecond(),
              probe.name()));
    }
    addRest(probes.size() - rows, lines);
  }

  private static void addRest(int count, List<String> lines) {
    if (count > 0) {
      lines.add(" ".repeat(16) + Text.count(count, "other") + "; --json has all");
    }
  }

  private static void writeTallies(String field, List<History.Tally> tallies, JsonGenerator json)
      throws IOException {
    json.writeObjectFieldStart(field);
    for (History.Tally tally : tallies) {
      json.writeNumberField(tally.tracepoint(), tally.count());
    }
    json.writeEndObject();
  }
}

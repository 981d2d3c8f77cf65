package dev.borescope.internal.cli.record;

import static java.util.stream.Collectors.joining;

import dev.borescope.internal.cli.input.FilterFlags;
import dev.borescope.internal.cli.input.Merge;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.history.History;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.internal.report.JsonReport;
import dev.borescope.internal.report.Summary;
import dev.borescope.internal.report.TerminalReport;
import dev.borescope.internal.report.findings.Findings;
import dev.borescope.internal.report.findings.FindingsJson;
import dev.borescope.internal.report.findings.FindingsText;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.trace.TraceSummary;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a command that records says at its end: each kind, the findings, and what to type next. */
final class RecordingSummary {
  /** These are shown as part of another kind, or would repeat it. */
  private static final Set<Kind> SECONDARY =
      Set.of(Kind.LIVE, Kind.HOLDERS, Kind.CALLS, Kind.BUSY, Kind.TRAFFIC, Kind.PARTS, Kind.OPEN);

  private static final Set<Kind> UNSAID_IF_EMPTY = Set.of(Kind.SQL, Kind.IO, Kind.QUEUE);

  private static final int TRACE_ROWS = 6;
  private static final int MAX_NAMES = 8;

  /** With a blank line before it, a summary fits a terminal of 24 rows. */
  private static final int MAX_LINES = 23;

  private static final int FINDING_LINES = 9;

  private RecordingSummary() {}

  /** Prints on standard error, from a new line, since a command's last may be unfinished. */
  static void print(List<Path> files, boolean json, Json.Fields firstFields) {
    Terminal.remark("\n" + (json ? json(files, firstFields) : text(files)));
  }

  /** The first kind's summary stands at the top level, and each other under its kind's name. */
  static String json(List<Path> files, Json.Fields firstFields) {
    Merge merge = read(files, null);
    List<History> traces = merge.traces;
    List<Summary> summaries = summaries(merge.files, merge);
    Json.Fields result =
        fields -> {
          firstFields.write(fields);
          TraceSummary.writeAll(traces, fields);
          if (summaries.isEmpty()) {
            return;
          }
          JsonReport.writeFields(summaries.get(0), fields);
          for (Summary other : summaries.subList(1, summaries.size())) {
            fields.writeObjectFieldStart(other.kind().id());
            JsonReport.writeFields(other, fields);
            fields.writeEndObject();
          }
        };
    return Json.object(result) + "\n";
  }

  static String text(List<Path> files) {
    Merge merge = read(files, Merge.timelineForFindings(files));
    List<History> traces = merge.traces;
    List<Summary> summaries = summaries(merge.files, merge);
    String traced =
        traces.stream()
            .map(trace -> TraceSummary.text(trace, true, TRACE_ROWS))
            .collect(joining("\n"));
    String last =
        traces.isEmpty()
            ? ""
            : "Last moments: "
                + Terminal.launcher()
                + " last "
                + Terminal.argument(traces.get(0).source().name())
                + "\n";
    String steps = nextSteps(merge.files, summaries) + last;
    String findings = FindingsText.findings(new Findings(merge.profiles), FINDING_LINES);
    String ofTraces = (summaries.isEmpty() || traces.isEmpty() ? "" : "\n") + traced;
    return TerminalReport.brief(summaries, MAX_LINES - lineCount(ofTraces + findings + steps))
        + ofTraces
        + findings
        + steps;
  }

  /** The findings alone, under what was recorded and any warnings. */
  static String diagnosis(List<Path> files, String remark) {
    Merge merge = read(files, Merge.timelineForFindings(files));
    String heading = TerminalReport.sourcesAndWarnings(summaries(merge.files, merge));
    String steps =
        "\n"
            + remark
            + "Full report:  "
            + Terminal.launcher()
            + " report "
            + typed(merge.files)
            + "\n";
    return heading
        + FindingsText.findings(
            new Findings(merge.profiles), MAX_LINES - lineCount(heading + steps))
        + steps;
  }

  static String diagnosisJson(List<Path> files, Json.Fields firstFields) {
    Findings findings = new Findings(read(files, Merge.timelineForFindings(files)).profiles);
    return Json.object(
            fields -> {
              firstFields.write(fields);
              FindingsJson.writeFields(findings, fields);
            })
        + "\n";
  }

  private static int lineCount(String text) {
    return (int) text.lines().count();
  }

  private static Merge read(List<Path> files, @Nullable Timeline timeline) {
    return new Merge(files, new FilterFlags().filter(), null, timeline);
  }

  /** Of what was recorded. The times that a trace's calls add up to are left to the report. */
  private static List<Summary> summaries(List<Path> files, Merge merge) {
    boolean timed = merge.traces.isEmpty() || files.stream().anyMatch(RecordingSummary::isTimed);
    List<Kind> kinds =
        merge.profiles.kinds().stream()
            .filter(kind -> !SECONDARY.contains(kind) && (timed || !Kind.TIME.equals(kind)))
            .filter(
                kind -> !UNSAID_IF_EMPTY.contains(kind) || !Merge.isEmpty(merge.profiles.of(kind)))
            .toList();
    return (kinds.isEmpty() && merge.traces.isEmpty() ? List.of(Kind.CPU) : kinds)
        .stream().map(kind -> Summary.of(merge.profiles.of(kind))).toList();
  }

  private static boolean isTimed(Path file) {
    return BoreReader.properties(file).getOrDefault(Bore.KINDS, "").contains(Kind.TIME.id());
  }

  private static String nextSteps(List<Path> files, List<Summary> summaries) {
    String report = Terminal.launcher() + " report " + typed(files);
    String page = Terminal.argument(files.get(0).toString().replaceFirst("\\.bore$", "") + ".html");
    String steps = "\nFull report:  " + report + "\nFlame graph:  " + report + " -o " + page + "\n";
    if (summaries.size() <= 1) {
      return steps;
    }
    return summaries.stream()
        .skip(1)
        .map(summary -> "--kind " + summary.kind().id())
        .collect(joining(" or ", steps + "Other kinds:  add ", "\n"));
  }

  /** Many files, which differ by pid or time, are given as a pattern. */
  private static String typed(List<Path> files) {
    if (files.size() <= MAX_NAMES) {
      return files.stream().map(file -> Terminal.argument(file.toString())).collect(joining(" "));
    }
    String first = files.get(0).toString();
    int shared = first.length();
    for (Path file : files) {
      while (!file.toString().startsWith(first.substring(0, shared))) {
        shared--;
      }
    }
    String ending = first.endsWith(".bore") && shared <= first.length() - 5 ? ".bore" : "";
    return (shared == 0 ? "" : Terminal.argument(first.substring(0, shared))) + "*" + ending;
  }
}

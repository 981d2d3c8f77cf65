package dev.borescope.internal.cli.report;

import static java.util.stream.Collectors.joining;

import dev.borescope.internal.cli.input.AppFlag;
import dev.borescope.internal.cli.input.Inputs;
import dev.borescope.internal.cli.input.Merge;
import dev.borescope.internal.cli.output.OutputFile;
import dev.borescope.internal.cli.output.PageName;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.formats.CrashLog;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Crash;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.report.HtmlReport;
import dev.borescope.internal.report.JsonReport;
import dev.borescope.internal.report.Summary;
import dev.borescope.internal.report.TerminalReport;
import dev.borescope.internal.report.crash.CrashReport;
import dev.borescope.internal.report.findings.Findings;
import dev.borescope.internal.report.findings.FindingsJson;
import dev.borescope.internal.report.findings.FindingsText;
import dev.borescope.internal.report.requests.RequestFigures;
import dev.borescope.internal.report.requests.RequestsText;
import dev.borescope.internal.report.requests.SlowRequestsText;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.trace.TraceSummary;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "report",
    description = "Shows findings and profiles, as text or as a page.",
    footer = {
      "%nExamples:",
      "  borescope report app.bore",
      "  borescope report app.bore --kind locks",
      "  borescope report app.bore --thread exec --from 30s --to 45s",
      "  borescope report fleet/*.bore --where zone=east --by host",
      "  borescope report fleet/*.bore -o fleet.html",
      "  borescope report gc.log*",
      "  borescope report hs_err_pid4242.log"
    })
public final class ReportCommand implements Runnable {
  private static final int TRACE_ROWS = 20;
  private static final int ENDPOINT_ROWS = 10;
  private static final int BRIEF_FINDING_LINES = 10;

  @Mixin Inputs inputs = new Inputs();

  @Mixin AppFlag app = new AppFlag();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE.html",
      converter = PageName.class,
      description = "Write one offline page with every kind, a timeline and flame graphs.")
  @Nullable Path output;

  @Option(
      names = "--source",
      paramLabel = "DIR",
      description =
          "Show hot lines' source in the page, from the files below DIR. May be repeated.")
  List<Path> sources = new ArrayList<>();

  @Option(
      names = "--call",
      paramLabel = "N",
      description = "Which of the slowest traced calls to explain. Default: 1, the slowest.")
  @Nullable Integer call;

  @Option(
      names = "--request",
      paramLabel = "N",
      description = "Which of the slowest requests to explain. Default: 1, the slowest.")
  @Nullable Integer request;

  @Option(names = "--json", description = "Print the result as JSON.")
  boolean json;

  @Override
  public void run() {
    if (output != null) {
      inputs.checkOutput(output);
    }
    List<Path> logs = inputs.files.stream().filter(CrashLog::isCrashLog).distinct().toList();
    List<Crash> crashes = logs.stream().map(CrashLog::read).toList();
    String crashText = crashes.stream().map(CrashReport::text).collect(joining("\n"));
    inputs.files.removeAll(logs);
    if (inputs.files.isEmpty()) {
      if (output != null) {
        throw new BadInputException("a crash log has nothing for a page; leave out -o");
      }
      Terminal.result(
          json ? Json.object(fields -> CrashReport.writeAll(crashes, fields)) + "\n" : crashText);
      return;
    }
    if (!json && !crashes.isEmpty()) {
      Terminal.result(crashText + "\n");
    }
    if (output != null) {
      if (call != null || request != null || (json && !crashes.isEmpty())) {
        Terminal.error("--call, --request and a crash log's JSON are for the report without -o");
      }
      writePage(output);
      return;
    }
    if (!sources.isEmpty()) {
      throw new BadInputException("--source is for the page; add -o FILE.html");
    }
    Profile profile = inputs.read(Merge.timelineForFindings(inputs.files));
    app.applyTo(profile.family());
    ForkJoinTask<Findings> finding =
        ForkJoinTask.adapt(() -> new Findings(profile.family())).fork();
    Summary summary = Summary.of(profile);
    Findings findings = finding.join();
    check(
        call,
        findings.slowCalls().size(),
        "call",
        "there are no traced calls to explain; record with --trace");
    check(
        request,
        findings.slowRequests().size(),
        "request",
        "there are no requests to explain; record with --requests");
    Json.Fields result =
        fields -> {
          JsonReport.writeFields(summary, fields);
          FindingsJson.writeFields(findings, fields);
          TraceSummary.writeAll(inputs.traces, fields);
          CrashReport.writeAll(crashes, fields);
        };
    Terminal.result(json ? Json.object(result) + "\n" : text(summary, findings));
  }

  private static void check(@Nullable Integer number, int count, String noun, String ifNone) {
    if (number != null && (number < 1 || number > count)) {
      throw new BadInputException(
          count == 0
              ? ifNone
              : "there is no " + noun + " " + number + "; give one from 1 to " + count);
    }
  }

  /** A trace without methods has no profile worth showing. */
  private String text(Summary summary, Findings findings) {
    RequestFigures requests = findings.requests();
    boolean isOfRequests = Kind.REQUESTS.equals(summary.kind());
    // With no kind named, endpoints come before the CPU's tables.
    String endpoints =
        requests != null && inputs.kind == null && !isOfRequests
            ? RequestsText.of(Kind.REQUESTS, requests, ENDPOINT_ROWS)
            : "";
    String slowRequests =
        inputs.kind == null || isOfRequests || request != null
            ? SlowRequestsText.of(findings.slowRequests(), request == null ? 1 : request)
            : "";
    String lead =
        FindingsText.findings(findings, Integer.MAX_VALUE)
            + findings.vitals().text()
            + endpoints
            + slowRequests
            + FindingsText.slowCalls(findings, call == null ? 1 : call);
    boolean alone =
        Kind.TIME.equals(summary.kind())
            && summary.total() == 0
            && inputs.traces.size() == summary.sources().size();
    return inputs.traces.stream()
        .map(trace -> TraceSummary.text(trace, alone || summary.timing() == null, TRACE_ROWS))
        .collect(joining("", alone ? "" : TerminalReport.full(summary, lead), ""));
  }

  private void writePage(Path page) {
    for (Path source : sources) {
      if (!Files.isDirectory(source)) {
        throw new BadInputException(source + " is not a directory; give --source the project's");
      }
    }
    Profile profile = inputs.read(Merge.boundedTimeline());
    app.applyTo(profile.family());
    HtmlReport report = new HtmlReport(profile);
    if (inputs.kind != null) {
      report.openOnKind();
    }
    if (!sources.isEmpty()) {
      report.addSource(sources).forEach(Terminal::error);
    }
    long bytes = OutputFile.write(page, report::writeTo);
    Terminal.result(
        json
            ? OutputFile.json(page, bytes)
            : TerminalReport.brief(List.of(report.summary()))
                + FindingsText.findings(report.findings(), BRIEF_FINDING_LINES)
                + "\nWrote "
                + Terminal.quoted(page.toString())
                + "; open it in a browser.\n");
  }
}

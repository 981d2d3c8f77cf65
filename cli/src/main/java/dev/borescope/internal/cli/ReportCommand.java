package dev.borescope.internal.cli;

import static java.util.stream.Collectors.joining;

import dev.borescope.internal.recording.Kind;
import dev.borescope.internal.recording.Profile;
import dev.borescope.internal.report.HtmlReport;
import dev.borescope.internal.report.Json;
import dev.borescope.internal.report.JsonReport;
import dev.borescope.internal.report.Summary;
import dev.borescope.internal.report.TerminalReport;
import dev.borescope.internal.report.trace.TraceSummary;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "report",
    description = "Shows a profile, as text or as a flame graph.",
    footer = {
      "%nExamples:",
      "  borescope report app.bore",
      "  borescope report app.bore --kind locks",
      "  borescope report fleet/*.bore -o fleet.html"
    })
final class ReportCommand implements Runnable {
  private static final int TRACE_ROWS = 20;

  @Mixin Inputs inputs = new Inputs();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE.html",
      converter = PageName.class,
      description = "Write one offline page with a flame graph.")
  @Nullable Path output;

  @Option(names = "--json", description = "Print the result as JSON.")
  boolean json;

  @Override
  public void run() {
    if (output != null) {
      writePage(output);
      return;
    }
    Summary summary = Summary.of(inputs.read());
    Json.Fields result =
        fields -> {
          JsonReport.writeFields(summary, fields);
          TraceSummary.writeAll(inputs.traces, fields);
        };
    Terminal.result(json ? Json.object(result) + "\n" : text(summary));
  }

  /** A trace without methods has no profile worth showing. */
  private String text(Summary summary) {
    boolean alone =
        summary.kind() == Kind.TIME
            && summary.total() == 0
            && inputs.traces.size() == summary.sources().size();
    return inputs.traces.stream()
        .map(trace -> TraceSummary.text(trace, alone || summary.timing() == null, TRACE_ROWS))
        .collect(joining("", alone ? "" : TerminalReport.full(summary), ""));
  }

  private void writePage(Path page) {
    inputs.checkOutput(page);
    Profile profile = inputs.read();
    HtmlReport report = new HtmlReport(profile);
    long bytes = OutputFile.write(page, report::writeTo);
    Terminal.result(
        json
            ? OutputFile.json(page, bytes)
            : TerminalReport.brief(List.of(report.summary()))
                + "\nWrote "
                + Terminal.quoted(page.toString())
                + "; open it in a browser.\n");
  }

  static final class PageName implements ITypeConverter<Path> {
    @Override
    public Path convert(String name) {
      String lowerCase = name.toLowerCase(Locale.ROOT);
      if (!lowerCase.endsWith(".html") && !lowerCase.endsWith(".htm")) {
        throw new TypeConversionException(
            "'" + name + "' does not end in .html; rename it, or use convert for other formats");
      }
      return Path.of(name);
    }
  }
}

package dev.borescope.internal.cli.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.cli.input.Inputs;
import dev.borescope.internal.cli.output.OutputFile;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.codecs.trc.Catalogue;
import dev.borescope.internal.codecs.trc.Catalogues;
import dev.borescope.internal.codecs.trc.Events;
import dev.borescope.internal.codecs.trc.Site;
import dev.borescope.internal.codecs.trc.TrcFile;
import dev.borescope.internal.formats.trace.CatalogueFiles;
import dev.borescope.internal.formats.trace.FormatOptions;
import dev.borescope.internal.formats.trace.TraceLines;
import dev.borescope.internal.formats.trace.TraceStatistics;
import dev.borescope.internal.formats.trace.TraceStatistics.Row;
import dev.borescope.internal.formats.trace.TraceSummary;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "traceformat",
    description = "Turns a binary .trc file into text, as OpenJ9's formatter does.",
    footer = {
      "%nExamples:",
      "  borescope traceformat app.trc -indent",
      "  borescope traceformat Snap.trc snap.txt -datfile=/opt/openj9/lib -dates"
    })
public final class TraceFormatCommand implements Runnable {

  @Parameters(
      index = "0",
      paramLabel = "IN",
      description = "A trace, plain or gzipped. A # in its name stands for every generation.")
  Path input = Path.of("");

  @Parameters(index = "1", arity = "0..1", paramLabel = "OUT", description = "Default: IN.fmt.")
  @Nullable Path givenOutput;

  @Mixin TraceFormatFlags flags = new TraceFormatFlags();

  @Option(names = "--json", description = "Print the result as JSON.")
  boolean json;

  private final TraceStatistics statistics = new TraceStatistics();

  @Override
  public void run() {
    if (Files.isRegularFile(input) && BoreReader.isRecording(input)) {
      throw new BadInputException(
          input
              + " is a recording; first write its trace with 'borescope convert FILE -o FILE.trc'");
    }
    long start = System.nanoTime();
    Path output = givenOutput != null ? givenOutput : Path.of(input + ".fmt");
    try (TrcFile file = TrcFile.open(input)) {
      List<Path> catalogues = cataloguesFor(file);
      Inputs.checkOutput(output, file.paths());
      Inputs.checkOutput(output, catalogues);
      if (TrcFile.isTrace(output)) {
        throw OutputFile.refused(output, "it is a binary trace");
      }
      Events events = events(file, CatalogueFiles.read(catalogues));
      long bytes = OutputFile.writeUnsynced(output, out -> write(file, events, out));
      List<String> warnings = warnings(file, events);
      warnings.forEach(warning -> Terminal.error(input + ": " + warning));
      if (flags.verbose || flags.debug > 0) {
        long nanos = System.nanoTime() - start;
        Terminal.error("Read " + file.paths() + " with the catalogues " + catalogues + ".");
        Terminal.error(
            String.format(
                Locale.ROOT,
                "Took %s: %,.0f tracepoints a second.",
                Text.duration(nanos),
                events.count() * 1e9 / nanos));
      }
      Terminal.result(json ? json(output, bytes, events, warnings) : text(output, events));
    }
  }

  private List<Path> cataloguesFor(TrcFile file) {
    if (flags.catalogues.isEmpty()) {
      return Catalogues.find(file.paths());
    }
    List<Path> files = new ArrayList<>();
    for (Path given : flags.catalogues) {
      List<Path> found = Files.isDirectory(given) ? Catalogues.in(given) : List.of(given);
      if (found.isEmpty()) {
        throw new BadInputException(given + " has no J9TraceFormat.dat; give the JVM's lib folder");
      }
      files.addAll(found);
    }
    return files;
  }

  private Events events(TrcFile file, Catalogue catalogue) {
    Set<Long> wanted = Set.copyOf(flags.threads);
    if (!wanted.isEmpty() && file.threads().keySet().stream().noneMatch(wanted::contains)) {
      throw new BadInputException(input + " has none of those threads; -summary lists its ids");
    }
    return file.events(catalogue, isSorted(file), id -> wanted.isEmpty() || wanted.contains(id));
  }

  /** OpenJ9 refuses generations, so there is no order of its own to keep for them. */
  private boolean isSorted(TrcFile file) {
    return flags.sort || file.paths().size() > 1;
  }

  private void write(TrcFile file, Events events, OutputStream out) throws IOException {
    FormatOptions layout = flags.layout();
    out.write(TraceSummary.of(file, layout).getBytes(UTF_8));
    TraceLines lines = flags.summary ? null : new TraceLines(file, layout, out);
    while ((lines != null || flags.statistics) && events.next()) {
      if (lines != null) {
        lines.add(events);
      }
      if (flags.statistics) {
        statistics.add(events);
      }
    }
    if (lines != null) {
      lines.flush();
    }
  }

  private List<String> warnings(TrcFile file, Events events) {
    List<String> warnings = new ArrayList<>(events.warnings());
    if (flags.summary) {
      return warnings;
    }
    if (!isSorted(file) && !file.isOrdered()) {
      warnings.add("The file has wrapped, so its lines are out of time order; add -sort.");
    }
    Site.warningOf(
            events.sites().stream(),
            "give the lib folder of the JVM that wrote the file with -datfile=.")
        .ifPresent(warnings::add);
    return warnings;
  }

  private String text(Path output, Events events) {
    String what = flags.summary ? "the summary" : Text.count(events.count(), "tracepoint");
    String wrote = "Wrote " + what + " to " + Terminal.quoted(output.toString()) + ".\n";
    return !flags.statistics
        ? wrote
        : table("Component", statistics.byComponent())
            + table("Tracepoint", statistics.byTracepoint())
            + wrote;
  }

  private static String table(String title, List<Row> rows) {
    StringBuilder table = new StringBuilder("%14s %12s  %s\n".formatted("Bytes", "Count", title));
    for (Row row : rows) {
      String name = Text.printable(row.name());
      table.append(String.format(Locale.ROOT, "%,14d %,12d  %s\n", row.bytes(), row.count(), name));
    }
    return table.append('\n').toString();
  }

  private String json(Path output, long bytes, Events events, List<String> warnings) {
    return Json.object(
            fields -> {
              fields.writeStringField("output", output.toString());
              fields.writeNumberField("bytes", bytes);
              fields.writeNumberField("tracepoints", events.count());
              Json.writeTexts("warnings", warnings, fields);
              if (flags.statistics) {
                fields.writeArrayFieldStart("statistics");
                for (Row row : statistics.byTracepoint()) {
                  fields.writeStartObject();
                  fields.writeStringField("tracepoint", row.name());
                  fields.writeNumberField("count", row.count());
                  fields.writeNumberField("bytes", row.bytes());
                  fields.writeEndObject();
                }
                fields.writeEndArray();
              }
            })
        + "\n";
  }
}

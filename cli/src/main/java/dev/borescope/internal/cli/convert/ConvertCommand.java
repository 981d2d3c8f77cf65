package dev.borescope.internal.cli.convert;

import dev.borescope.internal.cli.input.Inputs;
import dev.borescope.internal.cli.input.Traces;
import dev.borescope.internal.cli.output.OutputFile;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.formats.collapsed.CollapsedWriter;
import dev.borescope.internal.formats.hprof.ProfileExport;
import dev.borescope.internal.formats.jfr.write.JfrWriter;
import dev.borescope.internal.formats.otlp.OtlpWriter;
import dev.borescope.internal.formats.perfetto.PerfettoWriter;
import dev.borescope.internal.formats.pprof.PprofWriter;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.recording.filter.Filter;
import dev.borescope.internal.report.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "convert",
    description = "Writes recordings in another tool's format.",
    footer = {
      "%nExamples:",
      "  borescope convert app.bore -o app.collapsed",
      "  borescope convert app-*.bore --kind alloc -o alloc.pb.gz",
      "  borescope convert app.bore -o app.jfr"
    })
public final class ConvertCommand implements Runnable {
  private static final String ENDINGS =
      ".collapsed, .pb.gz, .jfr, .otlp, .pftrace, .hprof.txt or .trc";

  private enum Format {
    COLLAPSED(".collapsed"),
    PPROF(".pb.gz"),
    JFR(".jfr"),
    OTLP(".otlp"),
    PERFETTO(".pftrace"),
    HPROF_TEXT(".hprof.txt"),
    TRACE(".trc");

    private final String ending;

    Format(String ending) {
      this.ending = ending;
    }

    boolean fits(String name) {
      return name.toLowerCase(Locale.ROOT).endsWith(ending);
    }

    static Format of(String name) {
      return Stream.of(values())
          .filter(format -> format.fits(name))
          .findFirst()
          .orElseThrow(
              () ->
                  new TypeConversionException(
                      "'"
                          + name
                          + "' names no known format; end it in "
                          + ENDINGS
                          + ", or use report for .html"));
    }
  }

  @Mixin Inputs inputs = new Inputs();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "OUT",
      required = true,
      converter = FormatName.class,
      description = "The file to write. Its ending picks the format: " + ENDINGS + ".")
  Path output = Path.of("");

  @Option(names = "--json", description = "Print the result as JSON.")
  boolean json;

  @Override
  public void run() {
    Format format = Format.of(output.toString());
    Filter filter = inputs.filters.filter();
    if (format == Format.TRACE && !filter.keepsAll()) {
      throw new BadInputException("a .trc file holds the whole trace; leave out the filters");
    }
    if (filter.by() != null && (format == Format.TRACE || format == Format.HPROF_TEXT)) {
      throw new BadInputException("a " + format.ending + " file has no labels; leave out --by");
    }
    inputs.checkOutput(output);
    long bytes =
        format == Format.TRACE ? Traces.convert(inputs.files, output) : writeProfiles(format);
    Terminal.result(
        json
            ? OutputFile.json(output, bytes)
            : "Wrote " + Terminal.quoted(output.toString()) + ".\n");
  }

  public static boolean namesFormat(String name) {
    return Stream.of(Format.values()).anyMatch(format -> format.fits(name));
  }

  private long writeProfiles(Format format) {
    List<Source> sources = new ArrayList<>();
    long bytes = OutputFile.write(output, out -> sources.addAll(write(format, out)));
    warn(sources);
    return bytes;
  }

  private List<Source> write(Format format, OutputStream out) throws IOException {
    return switch (format) {
      case PPROF -> Exports.write(inputs, new PprofWriter(out), Exports.Holds.ONE_KIND);
      case JFR -> Exports.write(inputs, new JfrWriter(out), Exports.Holds.EVERY_KIND_AND_TIMES);
      case OTLP -> Exports.write(inputs, new OtlpWriter(out), Exports.Holds.EVERY_KIND);
      case PERFETTO ->
          Exports.write(inputs, new PerfettoWriter(out), Exports.Holds.EVERY_KIND_AND_TIMES);
      default -> writeMerged(format, out);
    };
  }

  private List<Source> writeMerged(Format format, OutputStream out) throws IOException {
    Profile profile = inputs.read();
    if (format == Format.HPROF_TEXT) {
      ProfileExport.write(profile, out);
    } else {
      CollapsedWriter.write(profile, out);
    }
    long unit = CollapsedWriter.sampleNanos(profile);
    if (CollapsedWriter.countsSamples(profile.kind())
        && profile.sources().stream().anyMatch(source -> source.intervalNanos() > unit)) {
      Terminal.error(
          "The intervals differ, so counts are in samples of " + Text.duration(unit) + ".");
    }
    return profile.sources();
  }

  /** Other tools will not show these. Each is given once, with the first file that has it. */
  private static void warn(List<Source> sources) {
    Map<String, Set<String>> files = new LinkedHashMap<>();
    for (Source source : sources) {
      List<String> warnings = new ArrayList<>(source.warnings());
      if (source.safepointBiased()) {
        warnings.add("Stacks were taken at safepoints, and so are biased.");
      }
      warnings.forEach(
          it -> files.computeIfAbsent(it, absent -> new LinkedHashSet<>()).add(source.name()));
    }
    files.forEach(
        (warning, names) -> {
          String others = names.size() > 1 ? " and " + Text.count(names.size() - 1, "other") : "";
          Terminal.error(names.iterator().next() + others + ": " + warning);
        });
  }

  static final class FormatName implements ITypeConverter<Path> {
    @Override
    public Path convert(String name) {
      Format.of(name);
      return Path.of(name);
    }
  }
}

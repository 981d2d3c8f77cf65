package dev.borescope.internal.cli;

import dev.borescope.internal.formats.collapsed.CollapsedWriter;
import dev.borescope.internal.formats.hprof.write.ProfileExport;
import dev.borescope.internal.recording.BadInputException;
import dev.borescope.internal.recording.Profile;
import dev.borescope.internal.recording.Source;
import dev.borescope.internal.report.Text;
import java.nio.file.Path;
import java.util.Locale;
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
      "  borescope convert app.bore --kind alloc -o app.hprof.txt"
    })
final class ConvertCommand implements Runnable {
  private static final String HPROF_TEXT = ".hprof.txt";

  @Mixin Inputs inputs = new Inputs();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "OUT",
      required = true,
      converter = FormatName.class,
      description =
          "The file to write. Its ending picks the format: .collapsed, .hprof.txt or .trc.")
  Path output = Path.of("");

  @Option(names = "--json", description = "Print the result as JSON.")
  boolean json;

  @Override
  public void run() {
    if (isTrace(output.toString()) && !inputs.filters.filter().keepsAll()) {
      throw new BadInputException("a .trc file holds the whole trace; leave out the filters");
    }
    inputs.checkOutput(output);
    long bytes = isTrace(output.toString()) ? Traces.convert(inputs.files, output) : writeProfile();
    Terminal.result(
        json
            ? OutputFile.json(output, bytes)
            : "Wrote " + Terminal.quoted(output.toString()) + ".\n");
  }

  private long writeProfile() {
    Profile profile = inputs.read();
    long bytes =
        hasEnding(output.toString(), HPROF_TEXT)
            ? OutputFile.write(output, out -> ProfileExport.write(profile, out))
            : OutputFile.write(output, out -> CollapsedWriter.write(profile, out));
    warn(profile);
    return bytes;
  }

  private static boolean isTrace(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".trc");
  }

  /** The format has no place for these. */
  private static void warn(Profile profile) {
    for (Source source : profile.sources()) {
      source.warnings().forEach(warning -> Terminal.error(source.name() + ": " + warning));
      if (source.safepointBiased()) {
        Terminal.error(source.name() + ": Stacks were taken at safepoints, and so are biased.");
      }
    }
    long unit = CollapsedWriter.sampleNanos(profile);
    if (profile.sources().stream().anyMatch(source -> source.intervalNanos() > unit)) {
      Terminal.error(
          "The intervals differ, so counts are in samples of " + Text.duration(unit) + ".");
    }
  }

  private static boolean hasEnding(String name, String ending) {
    return name.toLowerCase(Locale.ROOT).endsWith(ending);
  }

  static final class FormatName implements ITypeConverter<Path> {
    @Override
    public Path convert(String name) {
      if (!hasEnding(name, ".collapsed") && !hasEnding(name, HPROF_TEXT) && !isTrace(name)) {
        throw new TypeConversionException(
            "'"
                + name
                + "' names no known format; end it in .collapsed, .hprof.txt or .trc, or use report for .html");
      }
      return Path.of(name);
    }
  }
}

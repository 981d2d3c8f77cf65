package dev.borescope.internal.cli.heap;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.cli.input.AppFlag;
import dev.borescope.internal.cli.output.OutputFile;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.formats.FileGuess;
import dev.borescope.internal.heap.graph.OpenOptions;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.code.Ownership;
import dev.borescope.internal.report.heap.HeapJson;
import dev.borescope.internal.report.heap.TablesText;
import dev.borescope.internal.report.heap.Written;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** What all commands that read heap dumps share: opening them, and printing a result. */
public final class HeapOptions {
  static final String WANTED = "an HPROF heap dump";

  @Option(
      names = "--index-dir",
      paramLabel = "DIR",
      order = 101,
      description = "Keep the index in DIR. Default: beside the dump.")
  @Nullable Path indexDirectory;

  @Option(names = "--json", order = 102, description = "Print the result as JSON.")
  public boolean json;

  @Mixin public AppFlag app = new AppFlag();

  private final HeapProgress progress = new HeapProgress();

  OpenOptions opening(Path file, int number) {
    FileGuess.refuseOthers(file, WANTED);
    return new OpenOptions(
        file, number, indexDirectory, progress, -1, new Ownership(app.packages, List.of()));
  }

  /** For a command that takes the terminal for itself. */
  void endProgress() {
    progress.end();
  }

  /** Does the work, and leaves the terminal clean for its result or its failure. */
  void print(Supplier<String> work) {
    String result;
    try {
      result = work.get();
    } catch (UncheckedIOException e) {
      throw new BadInputException(
          "cannot write working files ("
              + OutputFile.reason(requireNonNull(e.getCause()))
              + "); free some space, or use --index-dir");
    } catch (InternalError e) {
      // This is how the JVM reports a fault in a mapping.
      throw new BadInputException(
          "the dump or its index could not be read, or was cut while in use; try again");
    } catch (OutOfMemoryError e) {
      throw new BadInputException("out of memory; a dump needs about a tenth of its size");
    } finally {
      progress.erase();
    }
    Terminal.result(result);
  }

  <T extends Record> String format(T result, List<String> warnings, Function<T, String> text) {
    return json
        ? HeapJson.of(result, warnings)
        : TablesText.warnings(warnings) + text.apply(result);
  }

  String writePage(Path page, OutputFile.Content content, List<String> warnings, String brief) {
    long bytes = OutputFile.write(page, content);
    return json
        ? HeapJson.of(new Written(page.toString(), bytes), warnings)
        : TablesText.warnings(warnings)
            + brief
            + "\nWrote "
            + Terminal.quoted(page.toString())
            + "; open it in a browser.\n";
  }

  /** A command as the user would type it. */
  static String typed(String command, Path dump) {
    return Terminal.launcher() + " heap " + command + " " + Terminal.argument(dump.toString());
  }

  static final class Count implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      if (!text.strip().matches("0*[1-9][0-9]{0,8}")) {
        throw new TypeConversionException(
            "'" + text + "' is not a count; give a whole number from 1");
      }
      return Integer.valueOf(text.strip());
    }
  }
}

package dev.borescope.internal.cli.heap;

import dev.borescope.internal.cli.input.Inputs;
import dev.borescope.internal.cli.output.OutputFile;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.heap.analysis.Warnings;
import dev.borescope.internal.heap.dump.Census;
import dev.borescope.internal.heap.dump.Redactor;
import dev.borescope.internal.heap.graph.OpenOptions;
import dev.borescope.internal.report.heap.Written;
import dev.borescope.internal.report.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.zip.GZIPOutputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Writes a copy with the same graph and sizes, and no data.",
    footer = {"%nExample:", "  borescope heap redact app.hprof -o shareable.hprof"})
final class HeapRedactCommand extends HeapQuestions.Question {
  private static final int GZIP_BUFFER_LENGTH = 64 << 10;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE",
      description = "The file to create; gzipped if it ends in .gz.")
  Path output = Path.of("");

  @Override
  String answer() {
    Inputs.checkOutput(output, List.of(file));
    if (output.toFile().length() > 0) {
      throw OutputFile.refused(output, "it exists, and may be a dump that cannot be taken again");
    }
    OpenOptions opening = options.opening(file, number);
    Census census = opening.census();
    Redactor redactor = new Redactor(census, opening.progress());
    long bytes = OutputFile.write(output, out -> write(redactor, out));
    return options.format(
        new Written(output.toString(), bytes),
        Warnings.of(census, number),
        written ->
            "Wrote "
                + Terminal.quoted(written.output())
                + " ("
                + Text.size(bytes)
                + "), without the data of strings, arrays and fields.\n"
                + "It still has the names of classes, fields, methods and threads, and every"
                + " array's length.\n");
  }

  private void write(Redactor redactor, OutputStream out) throws IOException {
    if (output.toString().toLowerCase(Locale.ROOT).endsWith(".gz")) {
      GZIPOutputStream packed = new GZIPOutputStream(out, GZIP_BUFFER_LENGTH);
      redactor.writeTo(packed);
      packed.finish();
    } else {
      redactor.writeTo(out);
    }
  }
}

package dev.borescope.internal.cli.heap;

import dev.borescope.internal.cli.input.Inputs;
import dev.borescope.internal.cli.output.PageName;
import dev.borescope.internal.heap.analysis.Growth;
import dev.borescope.internal.heap.analysis.Warnings;
import dev.borescope.internal.heap.dump.DumpFile;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.report.heap.HeapPage;
import dev.borescope.internal.report.heap.TablesText;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Shows what grew between two dumps, and under which holder.",
    footer = {"%nExample:", "  borescope heap diff before.hprof after.hprof"})
public final class HeapDiffCommand implements Runnable {
  @Parameters(index = "0", paramLabel = "BEFORE", description = "The earlier dump.")
  public Path before = Path.of("");

  @Parameters(
      index = "1",
      paramLabel = "AFTER",
      description =
          "The later one. Name a file twice to compare the first dump in it with the last.")
  public Path after = Path.of("");

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE.html",
      converter = PageName.class,
      description = "Write one offline page.")
  public @Nullable Path output;

  @Option(
      names = {"-n", "--limit"},
      paramLabel = "N",
      converter = HeapOptions.Count.class,
      description = "The most rows in a list. Default: ${DEFAULT-VALUE}.")
  int limit = 15;

  @Option(names = "--values", description = HeapQuestions.VALUES)
  boolean showsValues;

  @Mixin public HeapOptions options = new HeapOptions();

  @Override
  public void run() {
    options.print(this::answer);
  }

  private String answer() {
    if (output != null) {
      Inputs.checkOutput(output, List.of(before, after));
    } else if (showsValues) {
      throw new BadInputException("--values is for the page; add -o FILE.html");
    }
    // A wrong second name should not cost the indexing of the first file.
    DumpFile unused = new DumpFile(after);
    Heap first = options.opening(before, 1).open();
    boolean isOneFile = Inputs.identity(before).equals(Inputs.identity(after));
    Heap second = options.opening(after, isOneFile ? first.outline.dumpCount() : 1).open();
    List<String> warnings = Warnings.of(first, second);
    if (output == null) {
      return options.format(Growth.of(first, second, limit), warnings, TablesText::growth);
    }
    HeapPage page = new HeapPage(second, warnings, showsValues);
    Growth growth = Growth.of(first, second, HeapPage.ROWS);
    String title = before.getFileName() + " \u2192 " + after.getFileName();
    return options.writePage(
        output,
        out -> page.writeTo(out, title, growth),
        warnings,
        TablesText.growth(growth.limited(limit)));
  }
}

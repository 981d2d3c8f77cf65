package dev.borescope.internal.cli.heap;

import dev.borescope.internal.heap.analysis.TextSearch;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.report.heap.SearchText;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(
    description = "Finds the strings that contain some text, and who holds them.",
    footer = {"%nExample:", "  borescope heap find app.hprof order-1042"})
final class FindCommand extends HeapQuestions.Listing {
  @Parameters(
      index = "1",
      paramLabel = "TEXT",
      converter = SomeText.class,
      description = "The text, taken literally.")
  String text = "";

  @Option(
      names = {"-i", "--ignore-case"},
      description = "Match upper and lower case alike.")
  boolean ignoresCase;

  FindCommand() {
    super(10);
  }

  @Override
  String answer() {
    Heap heap = open();
    return format(heap, TextSearch.of(heap, text, ignoresCase, limit), SearchText::matches);
  }

  static final class SomeText implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      if (text.isEmpty()) {
        throw new TypeConversionException("it is empty; give some text to look for");
      }
      return text;
    }
  }
}

package dev.borescope.internal.cli.heap;

import dev.borescope.internal.cli.screen.Screen;
import dev.borescope.internal.heap.analysis.Selection;
import dev.borescope.internal.heap.analysis.Warnings;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.BadInputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Browses the dominator tree, fields, referrers and paths in the terminal.",
    footer = {"%nExample:", "  borescope heap explore app.hprof"})
final class HeapExploreCommand extends HeapQuestions.Question {
  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "OBJECT",
      description = "Where to start: an id, a class or a path. Default: all roots.")
  @Nullable String object;

  @Override
  String answer() {
    String advice = "'heap dominators' and 'heap object' print the same";
    if (options.json) {
      throw new BadInputException("heap explore has no JSON; " + advice);
    }
    Screen.require("heap explore", advice);
    Heap heap = open();
    int start = object == null ? 0 : Selection.object(heap, object);
    // Building this is the one long wait, and here it can show its progress.
    heap.referrers();
    options.endProgress();
    try (Screen screen = Screen.open()) {
      new Explorer(screen, heap, start, Warnings.of(heap)).run();
    }
    return "";
  }
}

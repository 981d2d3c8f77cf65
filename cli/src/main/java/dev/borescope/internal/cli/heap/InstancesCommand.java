package dev.borescope.internal.cli.heap;

import dev.borescope.internal.heap.analysis.Instances;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.report.heap.SearchText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Lists a class's objects and their holders, the largest first.",
    footer = {"%nExample:", "  borescope heap instances app.hprof com.shop.Cart --values"})
final class InstancesCommand extends HeapQuestions.Listing {
  @Parameters(
      index = "1",
      paramLabel = "CLASS",
      description = "A class, with or without its package. CLASS+ takes in its subclasses.")
  String className = "";

  @Option(names = "--values", description = "Also show each one's value or first fields.")
  boolean showsValues;

  InstancesCommand() {
    super(20);
  }

  @Override
  String answer() {
    Heap heap = open();
    return format(heap, Instances.of(heap, className, limit, showsValues), SearchText::instances);
  }
}

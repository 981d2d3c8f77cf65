package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Outline;
import dev.borescope.internal.heap.graph.Heap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a reader must know before trusting any result. */
public final class Warnings {
  private Warnings() {}

  public static List<String> of(Heap heap) {
    List<String> warnings = of(heap.outline, heap.opening.dumpNumber());
    if (heap.outline.isCutOff()) {
      warnings.set(0, warnings.get(0) + " Objects whose holders are lost count as roots.");
    }
    if (heap.facts.repeatedIds() > 0) {
      warnings.add(heap.facts.repeatedIds() + " records have the id of another, and are left out.");
    }
    long stackless = Threads.virtualThreadCount(heap) > 0 ? Threads.virtualWithoutStacks(heap) : 0;
    if (stackless > 0) {
      warnings.add(
          "The dump lacks the stacks of "
              + stackless
              + " virtual threads, as dumps before JDK 22 do."
              + " What only their locals hold counts as unreachable.");
    }
    warnings.addAll(heap.notes);
    return warnings;
  }

  /** For suspects, with those of any recordings. */
  public static List<String> of(Heap heap, @Nullable Survivors survivors) {
    List<String> warnings = of(heap);
    if (survivors != null) {
      warnings.addAll(survivors.warnings());
    }
    return warnings;
  }

  /** For a comparison. */
  public static List<String> of(Heap before, Heap after) {
    List<String> warnings = new ArrayList<>();
    of(before).forEach(warning -> warnings.add("Before: " + warning));
    of(after).forEach(warning -> warnings.add("After: " + warning));
    if (after.outline.timeMillis() < before.outline.timeMillis()) {
      warnings.add("The second dump was taken before the first.");
    }
    if (!after.facts.layout().equals(before.facts.layout())) {
      warnings.add("The dumps differ in layout, so equal objects differ in size.");
    }
    return warnings;
  }

  public static List<String> of(Outline outline, int dumpNumber) {
    List<String> warnings = new ArrayList<>();
    if (outline.isCutOff()) {
      warnings.add("The dump is cut off, so counts and sizes are too small.");
    }
    if (outline.dumpCount() > 1) {
      warnings.add("This is dump " + dumpNumber + " of " + outline.dumpCount() + " in the file.");
    }
    return warnings;
  }
}

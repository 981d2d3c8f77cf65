package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Archive;
import dev.borescope.internal.heap.dump.Census;
import dev.borescope.internal.heap.dump.Outline;
import dev.borescope.internal.heap.graph.Heap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a reader must know before trusting any result. */
public final class Warnings {
  private Warnings() {}

  public static List<String> of(Heap heap) {
    List<String> warnings = of(heap.outline, heap.opening.dumpNumber(), heap.facts.cutArrays());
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

  /** For a result that needs no index. */
  public static List<String> of(Census census, int dumpNumber) {
    return of(census.body.outline(), dumpNumber, census.cutArrays());
  }

  private static List<String> of(Outline outline, int dumpNumber, long cutArrays) {
    List<String> warnings = new ArrayList<>();
    if (outline.isCutOff()) {
      warnings.add("The dump is cut off, so counts and sizes are too small.");
    }
    Archive archive = outline.archive();
    if (outline.dumpCount() > 1) {
      String place =
          archive.dumpCount() == 0
              ? " in the file."
              : " in the archive, " + archive.member() + "; --dump N picks another.";
      warnings.add("This is dump " + dumpNumber + " of " + outline.dumpCount() + place);
    }
    if (archive.isCutOff() && !outline.isCutOff()) {
      warnings.add("The archive is cut off after this dump, and may have held others.");
    }
    if (outline.hidesDumps()) {
      warnings.add(
          "This is the first of the dumps in " + archive.member() + "; unpack it for the others.");
    }
    if (cutArrays > 0) {
      warnings.add(
          "The JVM cut "
              + (cutArrays == 1 ? "an array" : cutArrays + " arrays")
              + " at 4 GiB, the most that a dump can hold of one. Sizes are too small by the rest,"
              + " and what only the rest refers to counts as unreachable.");
    }
    if (outline.isRedacted()) {
      warnings.add(
          "The dump is redacted: text is missing and numbers read 0. Bad keys cannot be"
              + " found, and a cache with a limit may look like a leak.");
    }
    return warnings;
  }
}

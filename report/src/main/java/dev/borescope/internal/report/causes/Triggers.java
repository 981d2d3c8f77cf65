package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.PauseTotals;
import java.util.Map;

/** Explains the causes of collections for which more room in the heap is not the whole answer. */
final class Triggers {
  private static final Map<String, String> MEANINGS =
      Map.of(
          "Metadata GC Threshold",
          "classes filled the metaspace, so raise -XX:MetaspaceSize, or look for a leak of class loaders",
          "Metadata GC Clear Soft References",
          "the metaspace is at -XX:MaxMetaspaceSize, so raise that, or look for a leak of class loaders",
          "G1 Humongous Allocation",
          "arrays take half a region or more, so make them smaller, or raise -XX:G1HeapRegionSize",
          "Heap Dump Initiated GC",
          "somebody asked for a heap dump",
          "Heap Inspection Initiated GC",
          "somebody asked for a class histogram",
          "Diagnostic Command",
          "somebody asked for it with jcmd",
          "concurrent mode failure",
          "the concurrent cycle ended too late, so lower -XX:CMSInitiatingOccupancyFraction",
          "promotion failure",
          "the old generation was too full or too fragmented for the survivors",
          "evacuation failure",
          "no region was free for the survivors");

  private Triggers() {}

  /** A sentence, or empty if no such cause has half of the time. */
  static String ofMost(PauseTotals pauses) {
    return pauses.nanosByCause().entrySet().stream()
        .filter(it -> 2 * it.getValue() > pauses.pausedNanos())
        .findFirst()
        .map(it -> sentence("Most of that", it.getKey()))
        .orElse("");
  }

  static String ofLongest(Pause longest) {
    return sentence("The longest", longest.cause());
  }

  private static String sentence(String subject, String cause) {
    String meaning = MEANINGS.get(cause);
    return meaning == null ? "" : subject + " was for " + cause + ": " + meaning + ".";
  }
}

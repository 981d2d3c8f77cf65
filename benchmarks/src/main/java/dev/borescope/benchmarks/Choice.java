package dev.borescope.benchmarks;

import java.util.ArrayList;
import java.util.List;

/** What a benchmark's arguments, {@code [PART]... [RUNS]}, ask for. */
public record Choice(List<String> parts, int runs) {
  /** Wrong usage ends the process. */
  public static Choice of(String[] arguments, List<String> allParts) {
    List<String> parts = new ArrayList<>(List.of(arguments));
    boolean hasRuns = !parts.isEmpty() && parts.get(parts.size() - 1).matches("\\d{1,4}");
    int runs = hasRuns ? Integer.parseInt(parts.remove(parts.size() - 1)) : 3;
    if (!allParts.containsAll(parts)) {
      System.err.println("benchmarks/run: choose among " + allParts + ", then a number of runs");
      System.exit(2);
    }
    return new Choice(parts.isEmpty() ? allParts : parts, runs);
  }
}

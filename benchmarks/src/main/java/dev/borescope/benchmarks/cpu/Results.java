package dev.borescope.benchmarks.cpu;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Gathers repeated measurements, and prints each as its median and range in a Markdown table. */
final class Results {
  private final Map<String, Map<Profiler, List<Double>>> measures = new LinkedHashMap<>();

  void add(String measure, Profiler profiler, double value) {
    measures
        .computeIfAbsent(measure, key -> new LinkedHashMap<>())
        .computeIfAbsent(profiler, key -> new ArrayList<>())
        .add(value);
  }

  void print(String title) {
    StringBuilder table = new StringBuilder("\n| " + title + " |");
    for (Profiler profiler : Profiler.values()) {
      table.append(' ').append(profiler).append(" |");
    }
    table.append("\n|---|").append("---|".repeat(Profiler.values().length));
    measures.forEach(
        (measure, byProfiler) -> {
          table.append("\n| ").append(measure).append(" |");
          for (Profiler profiler : Profiler.values()) {
            table
                .append(' ')
                .append(cell(byProfiler.getOrDefault(profiler, List.of())))
                .append(" |");
          }
        });
    System.out.println(table);
  }

  private static String cell(List<Double> values) {
    if (values.isEmpty()) {
      return "";
    }
    List<Double> sorted = values.stream().sorted().toList();
    int last = sorted.size() - 1;
    double median = (sorted.get(last / 2) + sorted.get((last + 1) / 2)) / 2;
    String number = median >= 200 ? "%.0f" : median >= 2 ? "%.1f" : "%.2f";
    return String.format(
        Locale.ROOT, "N (N to N)".replace("N", number), median, sorted.get(0), sorted.get(last));
  }
}

package dev.borescope.benchmarks.cpu;

import dev.borescope.benchmarks.Figures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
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
                .append(Figures.summary(byProfiler.getOrDefault(profiler, List.of())))
                .append(" |");
          }
        });
    System.out.println(table);
  }
}

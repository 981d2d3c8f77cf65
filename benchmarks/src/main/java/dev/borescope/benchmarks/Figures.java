package dev.borescope.benchmarks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Gathers repeated measurements, and prints them as a Markdown table. */
public final class Figures {
  private final Map<String, List<Double>> measures = new LinkedHashMap<>();

  public void add(String measure, double value) {
    measures.computeIfAbsent(measure, first -> new ArrayList<>()).add(value);
  }

  public void print(String title) {
    System.out.println("\n| " + title + " | Median (range) |\n|---|---|");
    measures.forEach(
        (measure, values) -> System.out.println("| " + measure + " | " + summary(values) + " |"));
  }

  /** The median and the range; empty for no values. */
  public static String summary(List<Double> values) {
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

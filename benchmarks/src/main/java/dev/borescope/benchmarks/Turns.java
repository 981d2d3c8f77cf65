package dev.borescope.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Compares programs that all stay running, by giving them load in short turns. The machine's drift
 * then falls on all alike, and each is measured against the first within every round.
 */
public final class Turns {

  /** A running program. */
  public interface Contender {
    long pid();

    /** Works for one turn, and returns how many operations it did. */
    long takeTurn() throws Exception;
  }

  private Turns() {}

  /**
   * Prints each one's throughput and CPU time for an operation, and how they differ from the
   * first's.
   */
  public static void compare(String title, Map<String, Contender> all, int warmUpTurns, int rounds)
      throws Exception {
    for (int turn = 0; turn < warmUpTurns; turn++) {
      for (Contender contender : all.values()) {
        contender.takeTurn();
      }
    }
    List<String> names = List.copyOf(all.keySet());
    double[][] rates = new double[names.size()][rounds];
    double[][] cpuNanos = new double[names.size()][rounds];
    for (int round = 0; round < rounds; round++) {
      for (int step = 0; step < names.size(); step++) {
        int index = round % 2 == 0 ? step : names.size() - 1 - step;
        Contender contender = requireNonNull(all.get(names.get(index)));
        double cpuBefore = Processes.cpuSeconds(contender.pid());
        long start = System.nanoTime();
        long done = contender.takeTurn();
        rates[index][round] = 1e9 * done / (System.nanoTime() - start);
        cpuNanos[index][round] = 1e9 * (Processes.cpuSeconds(contender.pid()) - cpuBefore) / done;
      }
    }
    System.out.println(
        "\n| "
            + title
            + " | A second | Change, %: median (quartiles) | CPU each, µs |\n|---|---|---|---|");
    for (int index = 0; index < names.size(); index++) {
      double[] own = rates[index];
      double[] changes =
          IntStream.range(0, rounds)
              .mapToDouble(round -> 100 * (own[round] / rates[0][round] - 1))
              .toArray();
      System.out.printf(
          Locale.ROOT,
          "| %s | %.0f | %+.1f (%+.1f to %+.1f) | %.1f |%n",
          names.get(index),
          quantile(own, 0.5),
          quantile(changes, 0.5),
          quantile(changes, 0.25),
          quantile(changes, 0.75),
          quantile(cpuNanos[index], 0.5) / 1000);
    }
  }

  private static double quantile(double[] values, double part) {
    return Arrays.stream(values).sorted().toArray()[(int) (part * values.length)];
  }
}

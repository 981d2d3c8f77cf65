package dev.borescope.benchmarks.parsers;

import dev.borescope.benchmarks.Processes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Takes a parser, a file and a number of runs. Prints the process's peak of bytes after one
 * reading, and then each run's milliseconds of CPU for a reading.
 */
public final class Reading {
  /** A process's CPU time comes in steps of 10 ms, so a quick reading is repeated. */
  private static final Duration LEAST_RUN = Duration.ofMillis(300);

  private Reading() {}

  public static void main(String[] arguments) throws IOException {
    Parser parser = Parser.of(arguments[0]);
    Path file = Path.of(arguments[1]);
    parser.read(file);
    System.out.println(1024 * Processes.kilobytes(ProcessHandle.current().pid(), "VmHWM"));
    for (int run = Integer.parseInt(arguments[2]); run > 0; run--) {
      System.gc();
      Duration start = cpuTime();
      Duration spent = Duration.ZERO;
      int readings = 0;
      for (; spent.compareTo(LEAST_RUN) < 0; spent = cpuTime().minus(start), readings++) {
        parser.read(file);
      }
      System.out.println(spent.toNanos() / 1e6 / readings);
    }
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}

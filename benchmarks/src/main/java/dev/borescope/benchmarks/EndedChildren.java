package dev.borescope.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The processes that this one has started and waited for. */
public final class EndedChildren {
  private static final int TICKS_PER_SECOND = 100;

  private EndedChildren() {}

  /** The fields cutime and cstime of proc(5). */
  public static double cpuSeconds() throws IOException {
    String stat = Files.readString(Path.of("/proc/self/stat"));
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return (Double.parseDouble(fields[13]) + Double.parseDouble(fields[14])) / TICKS_PER_SECOND;
  }
}

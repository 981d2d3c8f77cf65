package dev.borescope.benchmarks;

import dev.borescope.tests.harness.Fork;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a benchmark learns of the processes that it starts: their output, and what they use. */
public final class Processes {
  private static final double TICKS_PER_SECOND = 100;

  // Fields of /proc/PID/stat, counted from the state. The time in the kernel follows each.
  private static final int OWN_TICKS = 11;
  private static final int CHILDREN_TICKS = 13;

  private Processes() {}

  /** Runs a command that must succeed. */
  public static Fork.Result run(ProcessBuilder command) {
    return succeeded(command, Fork.run(command));
  }

  /** The same for one that must also leave standard error empty. */
  public static Fork.Result runQuietly(ProcessBuilder command) {
    Fork.Result result = run(command);
    if (!result.err().isEmpty()) {
      throw failure(command, result);
    }
    return result;
  }

  /** Returns a command's result, or throws unless its exit code is zero. */
  public static Fork.Result succeeded(ProcessBuilder command, Fork.Result result) {
    if (result.exitCode() != 0) {
      throw failure(command, result);
    }
    return result;
  }

  /** The number that a workload printed after a label. */
  public static double printed(String label, String output) {
    Matcher number = Pattern.compile(Pattern.quote(label) + " ([\\d.]+)").matcher(output);
    if (!number.find()) {
      throw new IllegalStateException("no '" + label + "' in: " + output);
    }
    return Double.parseDouble(number.group(1));
  }

  /** A size in {@code /proc/PID/status}, such as {@code VmHWM}. Zero once the process has ended. */
  public static long kilobytes(long pid, String key) {
    try {
      String status = Files.readString(Path.of("/proc/" + pid + "/status"));
      int line = status.indexOf('\n' + key + ':');
      return line < 0
          ? 0
          : Long.parseLong(
              status.substring(status.indexOf(':', line) + 1, status.indexOf(" kB", line)).strip());
    } catch (IOException ended) {
      return 0;
    }
  }

  public static double cpuSeconds(long pid) throws IOException {
    return seconds(Long.toString(pid), OWN_TICKS);
  }

  /** That of the processes which this one has started and waited for. */
  public static double endedChildrenCpuSeconds() throws IOException {
    return seconds("self", CHILDREN_TICKS);
  }

  private static double seconds(String process, int field) throws IOException {
    String stat = Files.readString(Path.of("/proc", process, "stat"));
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return (Long.parseLong(fields[field]) + Long.parseLong(fields[field + 1])) / TICKS_PER_SECOND;
  }

  private static IllegalStateException failure(ProcessBuilder command, Fork.Result result) {
    return new IllegalStateException(command.command() + " failed: " + result);
  }
}

package dev.borescope.benchmarks.cpu;

import dev.borescope.benchmarks.EndedChildren;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One run of a workload under a profiler, in a directory that closing deletes. */
final class Trial implements AutoCloseable {
  private static final Pattern PEAK_MEMORY = Pattern.compile("VmHWM:\\s+(\\d+) kB");

  final Path directory = Files.createTempDirectory("borescope-benchmark");
  final String output;
  final double wallMillis;
  final double cpuSeconds;

  /** Sampled every 50 ms, so meaningless for a shorter run. */
  double peakMegabytes;

  private final Profiler profiler;

  Trial(Jdk jdk, Profiler profiler, List<String> options, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    this.profiler = profiler;
    List<String> all = new ArrayList<>(options);
    all.addAll(profiler.options());
    ProcessBuilder command = Fork.java(jdk, directory, all, main, arguments);
    double cpuBefore = EndedChildren.cpuSeconds();
    long start = System.nanoTime();
    try (Fork fork = new Fork(command)) {
      while (!fork.process().waitFor(50, TimeUnit.MILLISECONDS)) {
        notePeakMemory(fork.process().pid());
      }
      wallMillis = (System.nanoTime() - start) / 1e6;
      Fork.Result result = fork.await(Duration.ZERO);
      if (result.exitCode() != 0) {
        throw new IllegalStateException(command.command() + " failed: " + result);
      }
      output = result.out();
    }
    cpuSeconds = EndedChildren.cpuSeconds() - cpuBefore;
  }

  /** The number that the workload printed after a label. */
  double printed(String label) {
    Matcher number = Pattern.compile(Pattern.quote(label) + " ([\\d.]+)").matcher(output);
    if (!number.find()) {
      throw new IllegalStateException("no '" + label + "' in: " + output);
    }
    return Double.parseDouble(number.group(1));
  }

  List<Profiler.Stack> stacks() throws IOException {
    return profiler.stacks(directory);
  }

  /** The percentage of the samples in {@code whole} that are in {@code part} too. */
  static double percent(
      List<Profiler.Stack> stacks,
      Predicate<Profiler.Stack> part,
      Predicate<Profiler.Stack> whole) {
    return 100.0 * count(stacks, whole.and(part)) / count(stacks, whole);
  }

  static long count(List<Profiler.Stack> stacks, Predicate<Profiler.Stack> which) {
    return stacks.stream().filter(which).mapToLong(Profiler.Stack::count).sum();
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  private void notePeakMemory(long pid) {
    try {
      Matcher peak = PEAK_MEMORY.matcher(Files.readString(Path.of("/proc/" + pid + "/status")));
      if (peak.find()) {
        peakMegabytes = Long.parseLong(peak.group(1)) / 1024.0;
      }
    } catch (IOException exited) {
      // The last reading stands.
    }
  }
}

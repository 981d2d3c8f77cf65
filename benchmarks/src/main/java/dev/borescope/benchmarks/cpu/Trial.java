package dev.borescope.benchmarks.cpu;

import dev.borescope.benchmarks.Processes;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.commons.io.file.PathUtils;

/** One run of a workload under a profiler, in a directory that closing deletes. */
final class Trial implements AutoCloseable {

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
    double cpuBefore = Processes.endedChildrenCpuSeconds();
    long start = System.nanoTime();
    try (Fork fork = new Fork(command)) {
      while (!fork.process().waitFor(50, TimeUnit.MILLISECONDS)) {
        peakMegabytes =
            Math.max(peakMegabytes, Processes.kilobytes(fork.process().pid(), "VmHWM") / 1024.0);
      }
      wallMillis = (System.nanoTime() - start) / 1e6;
      output = Processes.succeeded(command, fork.await(Duration.ZERO)).out();
    }
    cpuSeconds = Processes.endedChildrenCpuSeconds() - cpuBefore;
  }

  /** The number that the workload printed after a label. */
  double printed(String label) {
    return Processes.printed(label, output);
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
    PathUtils.deleteDirectory(directory);
  }
}

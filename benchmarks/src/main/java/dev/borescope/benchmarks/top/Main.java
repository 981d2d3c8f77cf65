package dev.borescope.benchmarks.top;

import dev.borescope.benchmarks.Choice;
import dev.borescope.benchmarks.Figures;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.top.Office;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Measures how soon {@code top} has its first screen, and what it then costs the JVM. The terminal
 * is one of {@code script}, from util-linux.
 *
 * <p>Usage: benchmarks/run top [idle|busy|threads|virtual]... [RUNS]
 */
public final class Main {
  private static final long SETTLING_MILLIS = 10_000;
  private static final long MEASURED_MILLIS = 15_000;

  private Main() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Choice choice = Choice.of(args, List.of("idle", "busy", "threads", "virtual"));
    Path directory = Files.createDirectories(Project.ROOT.resolve("benchmarks/target/top"));
    for (Jdk jdk : Jdk.all()) {
      Figures figures = new Figures();
      for (String part : choice.parts()) {
        for (int run = 0;
            run < choice.runs() && (jdk.feature() >= 21 || !part.equals("virtual"));
            run++) {
          measure(jdk, directory, part, figures);
        }
      }
      figures.print(jdk.toString());
    }
  }

  private static void measure(Jdk jdk, Path directory, String part, Figures figures)
      throws IOException, InterruptedException {
    String[] arguments =
        switch (part) {
          case "busy" -> new String[] {"200", "0"};
          case "threads" -> new String[] {"2000", "0", "idle"};
          case "virtual" -> new String[] {"0", "100000", "idle"};
          default -> new String[] {"200", "0", "idle"};
        };
    try (Fork jvm =
        Commands.ready(Fork.java(jdk, directory, List.of("-Xmx1g"), Office.class, arguments))) {
      long pid = jvm.process().pid();
      Thread.sleep(2000);
      double alone = percentOfCore(pid, 3000);
      ProcessBuilder terminal =
          Fork.command(
              directory,
              List.of(
                  "script",
                  "-qfc",
                  "stty rows 50 cols 120; exec \"$BORESCOPE\" top " + pid,
                  "/dev/null"));
      terminal.environment().put("BORESCOPE", launcher(directory).toString());
      terminal.environment().put("TERM", "xterm");
      long start = System.nanoTime();
      try (Fork top = new Fork(terminal)) {
        top.awaitOutput("[THREADS");
        figures.add(part + ": first screen, ms", (System.nanoTime() - start) / 1e6);
        Thread.sleep(SETTLING_MILLIS);
        figures.add(part + ": % of a core in the JVM", percentOfCore(pid, MEASURED_MILLIS) - alone);
        top.process().getOutputStream().write("q".getBytes(StandardCharsets.UTF_8));
        top.process().getOutputStream().flush();
        top.await();
      }
    }
  }

  /** As it is installed: in a checkout, it would first look for sources that have changed. */
  private static Path launcher(Path directory) throws IOException {
    Path launcher = directory.resolve("borescope");
    Files.copy(Project.LAUNCHER, launcher, StandardCopyOption.REPLACE_EXISTING);
    for (String name : List.of("borescope.jar", "lib")) {
      Files.deleteIfExists(directory.resolve(name));
      Files.createSymbolicLink(
          directory.resolve(name), Project.ROOT.resolve("cli/target").resolve(name));
    }
    return launcher;
  }

  /**
   * Of every thread but the worker, so with the JIT's and the collector's work for the agent. The
   * worker's own signal handlers cannot be told from its work.
   */
  private static double percentOfCore(long pid, long millis)
      throws IOException, InterruptedException {
    Map<Path, Long> before = cpuNanos(pid);
    long start = System.nanoTime();
    Thread.sleep(millis);
    long nanos = 0;
    for (Map.Entry<Path, Long> task : cpuNanos(pid).entrySet()) {
      nanos += task.getValue() - before.getOrDefault(task.getKey(), 0L);
    }
    return 100.0 * nanos / (System.nanoTime() - start);
  }

  private static Map<Path, Long> cpuNanos(long pid) throws IOException {
    Map<Path, Long> nanos = new HashMap<>();
    try (Stream<Path> tasks = Files.list(Path.of("/proc/" + pid + "/task"))) {
      for (Path task : tasks.toList()) {
        if (!Files.readString(task.resolve("comm")).equals("worker\n")) {
          nanos.put(
              task, Long.valueOf(Files.readString(task.resolve("schedstat")).split(" ", 2)[0]));
        }
      }
    }
    return nanos;
  }
}

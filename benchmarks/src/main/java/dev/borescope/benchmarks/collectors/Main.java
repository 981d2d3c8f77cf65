package dev.borescope.benchmarks.collectors;

import dev.borescope.benchmarks.Choice;
import dev.borescope.benchmarks.Processes;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.workloads.Garbage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * Measures what each recorder does to each collector's work, on programs that do nothing but make
 * garbage. The contenders take turns in a random order, so that a drifting machine affects all
 * alike. A second run with no agent shows the noise.
 *
 * <p>Usage: benchmarks/run collectors [RECORDER|trees|arrays|plain]... [RUNS]
 */
public final class Main {
  private static final String BASE = "no agent";
  private static final String CONTROL = "no agent again";
  private static final String GARBAGE = Garbage.class.getName();

  private static final Map<String, String> SHAPES = new LinkedHashMap<>();
  private static final Map<String, String> RECORDERS = new LinkedHashMap<>();

  static {
    SHAPES.put("trees", "1000");
    SHAPES.put("arrays", "300");
    SHAPES.put("plain", "1800");
    for (String name : List.of("cpu", "wall", "alloc", "locks")) {
      RECORDERS.put(name, name);
    }
    RECORDERS.put("time", "time=G.tree,time=G.hugeArray,time=G.plain".replace("G", GARBAGE));
    RECORDERS.put("trace", "trace={maximal=mt,methods={Garbage.tree,Garbage.plain}}");
  }

  private record Run(long nanos, long fullCollections, long stalls) {}

  private record Cell(String collector, String shape, String contender) {}

  private final Path directory;
  private final Random random = new Random(1);
  private final Map<Cell, List<Run>> runs = new LinkedHashMap<>();

  private Main(Path directory) {
    this.directory = directory;
  }

  public static void main(String[] arguments) throws IOException {
    List<String> parts = new ArrayList<>(RECORDERS.keySet());
    parts.addAll(SHAPES.keySet());
    Choice choice = Choice.of(arguments, parts);
    List<String> contenders = chosen(RECORDERS, choice);
    contenders.add(CONTROL);
    List<String> shapes = chosen(SHAPES, choice);
    Main main = new Main(Files.createDirectories(Project.ROOT.resolve("benchmarks/target/gc")));
    for (int run = 0; run < choice.runs(); run++) {
      for (Jdk jdk : Jdk.all()) {
        for (Map.Entry<String, List<String>> collector : collectorsOf(jdk).entrySet()) {
          for (String shape : shapes) {
            main.takeTurns(jdk, collector, shape, contenders);
          }
        }
      }
    }
    main.print(contenders, shapes);
  }

  private static List<String> chosen(Map<String, String> all, Choice choice) {
    List<String> named = all.keySet().stream().filter(choice.parts()::contains).toList();
    return new ArrayList<>(named.isEmpty() ? all.keySet() : named);
  }

  private static Map<String, List<String>> collectorsOf(Jdk jdk) {
    Map<String, List<String>> all = new LinkedHashMap<>();
    for (String name : List.of("Serial", "Parallel", "G1", "Z", "Shenandoah")) {
      all.put(name, List.of("-XX:+Use" + name + "GC"));
    }
    if (jdk.feature() == 21) {
      all.put("generational Z", List.of("-XX:+UseZGC", "-XX:+ZGenerational"));
    } else if (jdk.feature() >= 25) {
      all.put(
          "generational Shenandoah",
          List.of("-XX:+UseShenandoahGC", "-XX:ShenandoahGCMode=generational"));
    }
    return all;
  }

  private void takeTurns(
      Jdk jdk, Map.Entry<String, List<String>> collector, String shape, List<String> contenders)
      throws IOException {
    List<String> order = new ArrayList<>(contenders);
    order.add(BASE);
    Collections.shuffle(order, random);
    for (String contender : order) {
      List<String> options = new ArrayList<>(collector.getValue());
      if (RECORDERS.containsKey(contender)) {
        options.add(Project.agent("output=out.bore," + RECORDERS.get(contender)));
      }
      Cell cell = new Cell(jdk + ", " + collector.getKey(), shape, contender);
      runs.computeIfAbsent(cell, first -> new ArrayList<>()).add(run(jdk, options, shape));
    }
  }

  private Run run(Jdk jdk, List<String> options, String shape) throws IOException {
    Files.deleteIfExists(directory.resolve("out.bore"));
    options.addAll(List.of("-Xms512m", "-Xmx512m", "-Xlog:gc:gc.log::filecount=0"));
    Fork.Result result =
        Processes.run(
            Fork.java(
                jdk, directory, options, Garbage.class, shape, SHAPES.getOrDefault(shape, "0")));
    List<String> log = Files.readAllLines(directory.resolve("gc.log"));
    return new Run(
        Long.parseLong(result.out().lines().findFirst().orElseThrow()),
        log.stream().filter(line -> line.contains("Pause Full")).count(),
        log.stream()
            .filter(line -> line.matches(".*(Allocation Stall \\(|Degenerated).*ms"))
            .count());
  }

  private void print(List<String> contenders, List<String> shapes) {
    List<String> collectors = runs.keySet().stream().map(Cell::collector).distinct().toList();
    System.out.println("\nRun time against no agent, in %; then full collections and stalls\n");
    System.out.println("| | " + BASE + " | " + String.join(" | ", contenders) + " |");
    System.out.println("|---|---|" + "---|".repeat(contenders.size()));
    for (String collector : collectors) {
      printRow(collector, List.of(collector), shapes, contenders);
    }
    for (String shape : shapes) {
      printRow(shape, collectors, List.of(shape), contenders);
    }
    printRow("all", collectors, shapes, contenders);
  }

  private void printRow(
      String title, List<String> collectors, List<String> shapes, List<String> contenders) {
    String others =
        contenders.stream()
            .map(contender -> summary(collectors, shapes, contender))
            .collect(Collectors.joining(" | "));
    System.out.println(
        "| " + title + " | " + summary(collectors, shapes, BASE) + " | " + others + " |");
  }

  /** The geometric mean of the ratios of median times, and the sums of the rest. */
  private String summary(List<String> collectors, List<String> shapes, String contender) {
    double logs = 0;
    long full = 0;
    long stalls = 0;
    for (String collector : collectors) {
      for (String shape : shapes) {
        List<Run> own = runs.getOrDefault(new Cell(collector, shape, contender), List.of());
        List<Run> base = runs.getOrDefault(new Cell(collector, shape, BASE), List.of());
        logs += Math.log(medianNanos(own) / medianNanos(base));
        full += own.stream().mapToLong(Run::fullCollections).sum();
        stalls += own.stream().mapToLong(Run::stalls).sum();
      }
    }
    double percent = 100 * Math.expm1(logs / (collectors.size() * shapes.size()));
    return String.format(Locale.ROOT, "%+.1f; %d, %d", percent, full, stalls);
  }

  private static double medianNanos(List<Run> runs) {
    long[] sorted = runs.stream().mapToLong(Run::nanos).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2.0;
  }
}

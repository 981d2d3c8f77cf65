package dev.borescope.benchmarks.trace;

import static java.util.Objects.requireNonNull;

import dev.borescope.benchmarks.Processes;
import dev.borescope.benchmarks.time.CallCost;
import dev.borescope.internal.formats.trace.BoxHistory;
import dev.borescope.internal.model.history.History;
import dev.borescope.internal.model.history.SwitchedOff;
import dev.borescope.internal.recording.bore.BoxReader;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Measures the cost of a traced call beside JFR's method trace. The contenders take turns, so that
 * a drifting machine affects all alike.
 *
 * <p>Usage: benchmarks/run trace [RUNS]
 */
public final class Main {
  private static final String METHODS = ",methods=" + CallCost.class.getName() + ".work()";

  private final Jdk jdk;
  private final Path directory;
  private final Path recording;
  private final Map<String, List<Double>> nanos = new LinkedHashMap<>();
  private final Map<String, Double> bytes = new HashMap<>();

  private Main(Jdk jdk, Path directory) {
    this.jdk = jdk;
    this.directory = directory;
    recording = directory.resolve("out.bore");
  }

  public static void main(String[] arguments) throws IOException {
    if (arguments.length > 1 || (arguments.length == 1 && !arguments[0].matches("[1-9]\\d{0,3}"))) {
      System.err.println("benchmarks/run trace: give a number of runs, or nothing");
      System.exit(2);
    }
    Path directory = Files.createDirectories(Project.ROOT.resolve("benchmarks/target/trace"));
    for (Jdk jdk : Jdk.all()) {
      Main main = new Main(jdk, directory);
      for (int run = arguments.length == 0 ? 3 : Integer.parseInt(arguments[0]); run > 0; run--) {
        main.runEach();
      }
      main.print();
    }
  }

  private void runEach() throws IOException {
    measure("no agent", List.of(), "1");
    for (String threads : List.of("1", "2")) {
      String suffix = threads.equals("1") ? "" : ", two threads";
      measure("two clock reads alone" + suffix, List.of(), threads, "clock");
      if (jdk.feature() >= 25) {
        String trace =
            "jdk.MethodTrace#filter="
                + CallCost.class.getName()
                + "::work,jdk.MethodTrace#stackTrace=false";
        measure(
            "JFR without stacks" + suffix,
            List.of("-XX:StartFlightRecording:" + trace + ",maxsize=50m", "-Xlog:jfr+startup=off"),
            threads);
      }
      trace("arguments and result" + suffix, "maximal=mt" + METHODS, 2, threads);
      trace("the same, coarse clock" + suffix, "maximal=mt,clock=coarse" + METHODS, 2, threads);
    }
    trace(
        "arguments and result, beside a trigger on another method",
        "maximal=mt,trigger=slow{Rounds.absent,1h,snap}" + METHODS,
        2,
        "1");
    if (jdk.feature() >= 21) {
      trace("arguments and result, on a virtual thread", "maximal=mt" + METHODS, 2, "1", "virtual");
    }
    trace("count only, two tracepoints a call", "count=mt" + METHODS.replace("()", ""), 2, "1");
    trace("suspended", "maximal=mt,suspend" + METHODS, 0, "1");
    trace("mt off", METHODS.substring(1), 0, "1");
    trace("application tracepoint", "maximal=Bench", 1, "1", "application");
    trace("application tracepoint, off", "maximal=mt", 0, "1", "application");
    measureBudget();
  }

  /** Beside its estimate stand the same work without probes, and with them left on. */
  private void measureBudget() throws IOException {
    String traced = "output=" + recording + ",trace=none,maximal=mt" + METHODS;
    measure(
        "a probe that a budget has left idle", List.of(Project.agent("budget=2," + traced)), "1");
    double plain = measure("other work between calls, no agent", List.of(), "1", "mixed");
    double probed = measure("the same, traced", List.of(Project.agent(traced)), "1", "mixed");
    measure(
        "the same, under a budget of 50%",
        List.of(Project.agent("budget=50," + traced)), "1", "mixed");
    measure(
        "the same, under a budget of 2%",
        List.of(Project.agent("budget=2," + traced)), "1", "mixed");
    SwitchedOff cut = requireNonNull(BoxReader.read(recording)).names().switchedOff().get(0);
    add("the probes' share of that time, %", 100 * (1 - plain / probed), 0);
    add("the budget's estimate of it, %", cut.partsPerMillion() / 1e4, 0);
  }

  /** Fails unless every event is accounted for. */
  private void trace(String name, String options, int eventsPerCall, String... arguments)
      throws IOException {
    measure(
        name, List.of(Project.agent("trace=none," + options + ",output=" + recording)), arguments);
    History history = new History(0, null);
    BoxHistory.feed(requireNonNull(BoxReader.read(recording)), name, history);
    long events =
        history.events()
            + history.losses().overwritten()
            + history.counted().stream().mapToLong(History.Tally::count).sum();
    if (events
        != (long) eventsPerCall * CallCost.CALLS * Rounds.ROUNDS * Integer.parseInt(arguments[0])) {
      throw new AssertionError(name + " made " + events + " events");
    }
  }

  private double measure(String name, List<String> options, String... arguments)
      throws IOException {
    Files.deleteIfExists(recording);
    Files.deleteIfExists(directory.resolve("utTrcCounters"));
    List<String> all = new ArrayList<>(options);
    all.addAll(
        List.of("-cp", Project.locationOf(Rounds.class) + ":" + Project.locationOf(Trace.class)));
    Fork.Result result = Processes.run(Fork.java(jdk, directory, all, Rounds.class, arguments));
    String[] figures = result.out().strip().split(" ", -1);
    add(name, Double.parseDouble(figures[0]), Double.parseDouble(figures[1]));
    return Double.parseDouble(figures[0]);
  }

  private void add(String name, double figure, double allocated) {
    nanos.computeIfAbsent(name, absent -> new ArrayList<>()).add(figure);
    bytes.merge(name, allocated, Math::max);
  }

  private void print() {
    System.out.println(
        "\n| " + jdk + " | ns a call: median (range) | bytes a call |\n|---|---|---|");
    nanos.forEach(
        (name, values) -> {
          double[] sorted = values.stream().mapToDouble(Double::doubleValue).sorted().toArray();
          System.out.printf(
              Locale.ROOT,
              "| %s | %.1f (%.1f to %.1f) | %.3f |%n",
              name,
              sorted[sorted.length / 2],
              sorted[0],
              sorted[sorted.length - 1],
              bytes.get(name));
        });
  }
}

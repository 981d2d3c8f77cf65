package dev.borescope.benchmarks.cpu;

import dev.borescope.benchmarks.Choice;
import dev.borescope.benchmarks.Processes;
import dev.borescope.examples.CompileLoop;
import dev.borescope.examples.KnownSplit;
import dev.borescope.internal.model.Source;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Measures the CPU profiler beside its peers. The profilers take turns in a rotating order, so that
 * a drifting machine affects all alike.
 *
 * <p>Usage: benchmarks/run cpu [PART]... [RUNS]
 */
public final class Main {
  private static final List<String> PARTS =
      List.of(
          "start",
          "split",
          "reach",
          "compile",
          "server",
          "malloc",
          "exceptions",
          "report",
          "three",
          "wall",
          "inlined",
          "native",
          "frozen",
          "unmounted");

  /** A heap of fixed size, so that peak memory differs only by what a profiler adds. */
  private static final List<String> FIXED_HEAP =
      List.of("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch");

  private static final Map<String, Measurement> MEASUREMENTS =
      Map.ofEntries(
          Map.entry("start", Main::start),
          Map.entry("split", Main::split),
          Map.entry("reach", Main::reach),
          Map.entry("three", Main::three),
          Map.entry("wall", Main::wall),
          Map.entry("compile", Main::compile),
          Map.entry("report", Main::report),
          Map.entry("inlined", StackQuality::inlined),
          Map.entry("native", StackQuality::nativeCode),
          Map.entry("frozen", StackQuality::frozen),
          Map.entry("unmounted", StackQuality::unmounted));

  private interface Measurement {
    void take(Jdk jdk, Profiler profiler, Results results) throws IOException, InterruptedException;
  }

  private Main() {}

  public static void main(String[] args) throws Exception {
    Choice choice = Choice.of(args, PARTS);
    for (Jdk jdk : Jdk.all()) {
      for (String part : choice.parts()) {
        if (part.equals("server")) {
          ProgramTurns.database(jdk, 15 * choice.runs());
          continue;
        } else if (part.equals("malloc") || part.equals("exceptions")) {
          ProgramTurns.storm(part, jdk, 15 * choice.runs());
          continue;
        }
        Results results = new Results();
        List<Profiler> order = new ArrayList<>(List.of(Profiler.values()));
        for (int run = 0; run < (part.equals("start") ? 10 : 1) * choice.runs(); run++) {
          for (Profiler profiler : order) {
            MEASUREMENTS.getOrDefault(part, Main::start).take(jdk, profiler, results);
          }
          Collections.rotate(order, 1);
        }
        results.print(jdk + ", " + part);
      }
    }
  }

  private static void start(Jdk jdk, Profiler profiler, Results results)
      throws IOException, InterruptedException {
    try (Trial trial = new Trial(jdk, profiler, List.of(), Hello.class)) {
      results.add("Start to exit, ms", profiler, trial.wallMillis);
      if (profiler == Profiler.BORESCOPE) {
        results.add("`borescope --version`, ms", profiler, 1000 * time(jdk, trial, "--version"));
      }
    }
  }

  private static void split(Jdk jdk, Profiler profiler, Results results)
      throws IOException, InterruptedException {
    if (profiler == Profiler.NONE) {
      return;
    }
    try (Trial trial = new Trial(jdk, profiler, List.of(), KnownSplit.class, "10")) {
      List<Profiler.Stack> stacks = trial.stacks();
      Predicate<Profiler.Stack> work = under("KnownSplit.run");
      double worst = 0;
      for (String name : List.of("Alpha", "Beta", "Gamma")) {
        double truth = trial.printed("truth " + name.toLowerCase(Locale.ROOT));
        double share = Trial.percent(stacks, under("KnownSplit.run" + name), work);
        worst = Math.max(worst, Math.abs(share - truth));
      }
      Predicate<Profiler.Stack> leaf =
          under("KnownSplit.alpha").or(under("KnownSplit.beta")).or(under("KnownSplit.gamma"));
      results.add("Worst error of a share, points", profiler, worst);
      results.add("In the inlined leaves, %", profiler, Trial.percent(stacks, leaf, work));
      results.add("Samples in `accept`", profiler, (double) Trial.count(stacks, under(".accept")));
    }
  }

  private static void compile(Jdk jdk, Profiler profiler, Results results)
      throws IOException, InterruptedException {
    javac(jdk, profiler, profiler.options(), "50", results);
  }

  private static void javac(
      Jdk jdk, Profiler profiler, List<String> agent, String rounds, Results results)
      throws IOException, InterruptedException {
    List<String> options = new ArrayList<>(FIXED_HEAP);
    options.addAll(agent);
    try (Trial trial =
        new Trial(jdk, Profiler.NONE, options, CompileLoop.class, "classes", rounds)) {
      results.add("Settled round, ms", profiler, trial.printed("ms/round"));
      results.add("CPU of the process, s", profiler, trial.cpuSeconds);
      addCosts(trial, profiler, results);
    }
  }

  private static void reach(Jdk jdk, Profiler profiler, Results results)
      throws IOException, InterruptedException {
    if (profiler == Profiler.NONE) {
      return;
    }
    try (Trial trial = new Trial(jdk, profiler, List.of(), CompileLoop.class, "classes", "15")) {
      // async-profiler gives a thread its last name.
      Predicate<Profiler.Stack> main = stack -> stack.thread().matches("main|DestroyJavaVM");
      double whole = Trial.percent(trial.stacks(), under("CompileLoop.main"), main);
      results.add("Main thread's stacks that reach `main`, %", profiler, whole);
    }
  }

  /** CPU, allocation and locks together. */
  private static void three(Jdk jdk, Profiler profiler, Results results)
      throws IOException, InterruptedException {
    if (profiler == Profiler.JFR) {
      return;
    }
    List<String> agent =
        profiler.options("cpu,alloc,locks", "event=cpu,alloc,lock,jfr,file=out.jfr");
    javac(jdk, profiler, agent, "30", results);
  }

  private static void wall(Jdk jdk, Profiler profiler, Results results)
      throws IOException, InterruptedException {
    if (profiler == Profiler.JFR) {
      return;
    }
    List<String> options = profiler.options("wall", "event=wall,jfr,file=out.jfr");
    try (Trial trial = new Trial(jdk, Profiler.NONE, options, IdleThreads.class, "2000", "5")) {
      results.add("CPU while idle, % of a core", profiler, trial.printed("cpu%"));
    }
  }

  private static void addCosts(Trial trial, Profiler profiler, Results results) {
    results.add("Peak memory, MB", profiler, trial.peakMegabytes);
    if (profiler == Profiler.BORESCOPE) {
      Samples all = Samples.read(trial.directory.resolve("out.bore"));
      Source source = all.source();
      results.add("Own CPU, %", profiler, 100.0 * source.ownCpuNanos() / source.processCpuNanos());
      double service = all.percent(row -> row.thread().equals("Service Thread"));
      results.add("The JVM's service thread, % of CPU", profiler, service);
    }
  }

  private static void report(Jdk jdk, Profiler profiler, Results results)
      throws IOException, InterruptedException {
    if (profiler != Profiler.BORESCOPE) {
      return;
    }
    try (Trial trial = new Trial(jdk, profiler, List.of(), CompileLoop.class, "classes", "10")) {
      Samples real = Samples.read(trial.directory.resolve("out.bore"));
      LargeRecording.writeLong(real, trial.directory.resolve("large.bore"));
      time(jdk, trial, "--version"); // Lets the launcher build first, if it must.
      results.add("`report`, s", profiler, time(jdk, trial, "report large.bore"));
      results.add("`report -o`, s", profiler, time(jdk, trial, "report large.bore -o x.html"));
      Path page = trial.directory.resolve("x.html");
      results.add("Page, MB", profiler, Files.size(page) / 1e6);
      PageTimes.of(page).forEach((step, millis) -> results.add(step, profiler, millis));
      Path varied = trial.directory.resolve("varied.bore");
      LargeRecording.writeVaried(real, varied);
      results.add("Varied stacks, MB", profiler, Files.size(varied) / 1e6);
      results.add("Least heap for their page, MB", profiler, leastHeap(jdk, varied));
    }
  }

  /** To the next 25 MB. Each try is a whole run, since a full heap ends it. */
  private static int leastHeap(Jdk jdk, Path recording) {
    String jar = Project.ROOT.resolve("cli/target/borescope.jar").toString();
    for (int megabytes = 100; megabytes < 2_000; megabytes += 25) {
      List<String> command = new ArrayList<>(List.of(jdk.tool("java"), "-Xmx" + megabytes + "m"));
      command.addAll(List.of("-XX:+UseSerialGC", "-jar", jar, "report", recording.toString()));
      command.addAll(List.of("-o", "x.html"));
      if (Fork.run(Fork.command(recording.resolveSibling(""), command)).exitCode() == 0) {
        return megabytes;
      }
    }
    throw new IllegalStateException("no heap is enough for " + recording);
  }

  private static double time(Jdk jdk, Trial trial, String words) {
    ProcessBuilder command =
        Fork.command(trial.directory, new ArrayList<>(List.of(words.split(" ", -1))));
    command.command().add(0, Project.LAUNCHER.toString());
    command.environment().put("JAVA_HOME", jdk.home().toString());
    long start = System.nanoTime();
    Processes.run(command);
    return (System.nanoTime() - start) / 1e9;
  }

  private static Predicate<Profiler.Stack> under(String name) {
    return stack -> stack.frames().contains(name);
  }
}

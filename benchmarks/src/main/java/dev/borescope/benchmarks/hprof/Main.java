package dev.borescope.benchmarks.hprof;

import static dev.borescope.benchmarks.Processes.printed;

import dev.borescope.benchmarks.Choice;
import dev.borescope.benchmarks.Figures;
import dev.borescope.benchmarks.Processes;
import dev.borescope.benchmarks.cpu.Hello;
import dev.borescope.examples.CompileLoop;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.hprof.Hprof;
import dev.borescope.tests.hprof.Zoo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Measures {@code -agentlib:hprof} beside the original on JDK 8, each against its own JVM with no
 * agent. The JVMs take turns, so that a drifting machine affects all alike.
 *
 * <p>Usage: benchmarks/run hprof [hello|zoo|compile|sampled|dump]... [RUNS]
 */
public final class Main {
  private static final List<String> PARTS = List.of("hello", "zoo", "compile", "sampled", "dump");
  private static final Duration PATIENCE = Duration.ofMinutes(30);

  private final Path directory;
  private final Figures figures = new Figures();

  private Main(Path directory) {
    this.directory = directory;
  }

  public static void main(String[] arguments) throws IOException {
    Choice choice = Choice.of(arguments, PARTS);
    List<Jdk> jdks = new ArrayList<>(Jdk.all());
    Hprof.original()
        .ifPresentOrElse(
            jdks::add,
            () ->
                System.err.println("Set " + Hprof.ORIGINAL_VARIABLE + " to measure the original."));
    Path directory = Files.createDirectories(Project.ROOT.resolve("benchmarks/target/hprof"));
    for (String part : choice.parts()) {
      Main main = new Main(directory);
      for (int run = 0; run < choice.runs(); run++) {
        for (Jdk jdk : jdks) {
          switch (part) {
            case "hello" -> main.hello(jdk);
            case "zoo" -> main.zoo(jdk);
            case "compile" -> main.compile(jdk);
            case "sampled" -> main.sampled(jdk);
            default -> main.dump(jdk);
          }
        }
      }
      main.figures.print(part);
    }
  }

  private void hello(Jdk jdk) throws IOException {
    // The first run on JDK 8 compiles it.
    run(jdk, "", Hello.class);
    for (String options : List.of("", "cpu=times")) {
      double before = Processes.endedChildrenCpuSeconds();
      run(jdk, options, Hello.class);
      add(
          jdk,
          (options.isEmpty() ? "no agent" : options) + ", s of CPU",
          Processes.endedChildrenCpuSeconds() - before);
    }
  }

  private void zoo(Jdk jdk) {
    double plain = printed("ns/round", run(jdk, "", Zoo.class, "bench", "2000"));
    add(jdk, "a round with no agent, microseconds", plain / 1000);
    for (String options : List.of("cpu=times", "heap=sites")) {
      double profiled = printed("ns/round", run(jdk, options, Zoo.class, "bench", "4000"));
      add(jdk, options + ", times slower", profiled / plain);
    }
  }

  /** The original takes minutes a round, and its first is as good as any. */
  private void compile(Jdk jdk) {
    double plain = round(jdk, "", 30);
    add(jdk, "a round with no agent, ms", plain);
    add(
        jdk,
        "cpu=times, times slower",
        round(jdk, "cpu=times", jdk.feature() > 8 ? 30 : 1) / plain);
  }

  private void sampled(Jdk jdk) {
    if (jdk.feature() > 8) {
      double plain = round(jdk, "", 40);
      add(jdk, "a round with no agent, ms", plain);
      add(
          jdk,
          "sampled sites, % slower",
          100 * (round(jdk, "heap=sites,sampled=y", 40) / plain - 1));
    }
  }

  private void dump(Jdk jdk) {
    long start = System.currentTimeMillis();
    String output = run(jdk, "heap=dump,format=b", Zoo.class, "keep", "2000000");
    long end = System.currentTimeMillis();
    add(jdk, "the whole run, s", (end - start) / 1000.0);
    add(jdk, "the dump alone, s", (end - printed("done at", output)) / 1000.0);
  }

  private double round(Jdk jdk, String options, int rounds) {
    return printed("ms/round", run(jdk, options, CompileLoop.class, "sources", rounds + ""));
  }

  private String run(Jdk jdk, String options, Class<?> main, String... arguments) {
    List<String> agent = options.isEmpty() ? List.of() : List.of("-agentlib:hprof=" + options);
    try (Fork fork = new Fork(Hprof.java(jdk, directory, agent, main, arguments))) {
      Fork.Result result = fork.await(PATIENCE);
      if (result.exitCode() != 0 || result.err().contains("HPROF ERROR")) {
        throw new IllegalStateException(options + " failed: " + result);
      }
      return result.out();
    }
  }

  private void add(Jdk jdk, String measure, double value) {
    figures.add(jdk + ": " + measure, value);
  }
}

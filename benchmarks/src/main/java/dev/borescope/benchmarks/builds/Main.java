package dev.borescope.benchmarks.builds;

import dev.borescope.benchmarks.Choice;
import dev.borescope.benchmarks.Figures;
import dev.borescope.benchmarks.Processes;
import dev.borescope.benchmarks.time.CallCost;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * Measures what the agent costs beside another build's. The two take turns at going first.
 *
 * <p>Usage: BORESCOPE_OTHER=LIBRARY benchmarks/run builds [start|sample|probe]... [RUNS]
 */
public final class Main {
  private static final List<String> PARTS = List.of("start", "sample", "probe");
  private static final String SAMPLERS = "cpu,wall,alloc,locks";

  private final Jdk jdk;
  private final Path directory;
  private final Figures figures = new Figures();

  private record Build(String name, Path library) {}

  private Main(Jdk jdk, Path directory) {
    this.jdk = jdk;
    this.directory = directory;
  }

  public static void main(String[] arguments) throws IOException {
    Choice choice = Choice.of(arguments, PARTS);
    String other =
        Objects.requireNonNull(
            System.getenv("BORESCOPE_OTHER"), "set BORESCOPE_OTHER to a libborescope.so");
    List<Build> builds =
        new ArrayList<>(
            List.of(
                new Build("other", Path.of(other).toAbsolutePath()),
                new Build("this", Project.LIBRARY)));
    Path directory = Files.createDirectories(Project.ROOT.resolve("benchmarks/target/builds"));

    for (Jdk jdk : Jdk.all()) {
      for (String part : choice.parts()) {
        Main main = new Main(jdk, directory);
        for (int run = 0; run < (part.equals("start") ? 10 : 1) * choice.runs(); run++) {
          for (String options : optionsOf(part)) {
            for (Build build : builds) {
              main.measure(part, options, build);
            }
          }
          Collections.reverse(builds);
        }
        main.figures.print(jdk + ", " + part);
      }
    }
  }

  private static List<String> optionsOf(String part) {
    return switch (part) {
      case "start" -> List.of("dormant", "cpu", SAMPLERS);
      case "sample" -> List.of("cpu", SAMPLERS);
      default -> List.of("time=CallCost.work", "trace=none,maximal=mt,methods=*/CallCost.work()");
    };
  }

  private void measure(String part, String options, Build build) throws IOException {
    Files.deleteIfExists(directory.resolve("out.bore"));
    String output = options.equals("dormant") ? "" : "output=out.bore,";
    List<String> flags =
        List.of("-Xms256m", "-Xmx256m", "-agentpath:" + build.library + '=' + output + options);
    Class<?> program =
        part.equals("start")
            ? FirstLine.class
            : part.equals("sample") ? Busy.class : CallCost.class;

    long start = System.nanoTime();
    Fork.Result result = Processes.runQuietly(Fork.java(jdk, directory, flags, program));
    double millis = (System.nanoTime() - start) / 1e6;

    String[] printed = result.out().strip().split(" ", -1);
    String name = ", `" + options + "`, " + build.name;
    switch (part) {
      case "start" -> {
        figures.add("Start to `main`, ms" + name, (Long.parseLong(printed[0]) - start) / 1e6);
        figures.add("Start to exit, ms" + name, millis);
      }
      case "sample" -> {
        figures.add("A round, ms" + name, Double.parseDouble(printed[0]));
        figures.add("The agent's CPU in it, ms" + name, Double.parseDouble(printed[1]));
      }
      default -> figures.add("A call, ns" + name, Double.parseDouble(printed[0]));
    }
  }
}

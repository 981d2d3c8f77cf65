package dev.borescope.benchmarks.time;

import dev.borescope.benchmarks.Choice;
import dev.borescope.benchmarks.Figures;
import dev.borescope.benchmarks.Processes;
import dev.borescope.internal.model.Kind;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.locks.Contention;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Measures the cost of a timed call beside JFR's method timing, and lock profiles against the
 * truth. The contenders take turns, so that a drifting machine affects all alike.
 *
 * <p>Usage: benchmarks/run time [call|locks]... [RUNS]
 */
public final class Main {
  private static final List<String> PARTS = List.of("call", "locks");

  private final Jdk jdk;
  private final Path directory;
  private final Path recording;
  private final Figures figures = new Figures();

  private Main(Jdk jdk, Path directory) {
    this.jdk = jdk;
    this.directory = directory;
    this.recording = directory.resolve("out.bore");
  }

  public static void main(String[] arguments) throws IOException {
    Choice choice = Choice.of(arguments, PARTS);
    Path directory = Files.createDirectories(Project.ROOT.resolve("benchmarks/target/time"));
    for (Jdk jdk : Jdk.all()) {
      for (String part : choice.parts()) {
        Main main = new Main(jdk, directory);
        for (int run = 0; run < choice.runs(); run++) {
          if (part.equals("call")) {
            main.call();
          } else {
            main.locks();
          }
        }
        main.figures.print(jdk + ", " + part);
      }
    }
  }

  private void call() throws IOException {
    String method = CallCost.class.getName() + "::work";
    callCost("no agent");
    callCost("Borescope", Project.agent("time=" + method + ",output=" + recording));
    long counted = sum(Samples.read(recording, Kind.CALLS));
    if (counted != (long) CallCost.CALLS * CallCost.ROUNDS) {
      throw new AssertionError("counted " + counted + " calls");
    }
    if (jdk.feature() >= 25) {
      callCost(
          "JFR method timing",
          "-XX:StartFlightRecording:method-timing=" + method + ",filename=out.jfr",
          "-Xlog:jfr+startup=off");
    }
  }

  private void callCost(String name, String... options) throws IOException {
    figures.add(
        "ns a call, " + name, Double.parseDouble(run(List.of(options), CallCost.class).get(0)));
  }

  private void locks() throws IOException {
    contend("platform", "4", "5000");
    contend("platform", "6", "30");
    if (jdk.feature() >= 21) {
      contend("virtual", "8", "5000");
    }
  }

  private void contend(String threads, String count, String holdMicros) throws IOException {
    List<String> agent = List.of(Project.agent("locks,output=" + recording));
    List<String> lines = run(agent, Contention.class, threads, count, holdMicros, "700");
    Samples blocked = Samples.read(recording, Kind.LOCKS);
    for (String line : lines) {
      String[] fields = line.split(" ", -1);
      double reported = (double) sum(blocked.where(row -> row.label().equals(fields[0])));
      String lock = fields[0].substring(fields[0].lastIndexOf('.') + 1);
      figures.add(
          "%% of the truth, %s, %s %s threads, held %s us"
              .formatted(lock, count, threads, holdMicros),
          100 * reported / Long.parseLong(fields[1]));
    }
  }

  private List<String> run(List<String> options, Class<?> main, String... arguments)
      throws IOException {
    Files.deleteIfExists(recording);
    return Processes.run(Fork.java(jdk, directory, options, main, arguments))
        .out()
        .lines()
        .toList();
  }

  private static long sum(Samples samples) {
    return samples.rows().stream().mapToLong(Samples.Row::value).sum();
  }
}

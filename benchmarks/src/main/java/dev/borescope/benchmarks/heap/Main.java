package dev.borescope.benchmarks.heap;

import dev.borescope.benchmarks.Processes;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.heap.LeakyHeap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.file.PathUtils;

/**
 * Times whole commands on dumps of {@link LeakyHeap}. Each argument is millions of objects, or a
 * dump of it that was taken beforehand.
 */
public final class Main {
  private static final String VISUALVM =
      "/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar";

  /** VisualVM needs minutes for more. */
  private static final long VISUALVM_BYTES = 200_000_000;

  /** A larger dump is indexed only once, and asked fewer questions. */
  private static final long REPEATED_BYTES = 2_000_000_000;

  private static final int RUNS = 3;
  private static final int POLL_MILLIS = 10;

  /** How long a process took, and its peak of memory that no file backs. */
  private record Cost(double seconds, long bytes) {}

  private final Path directory;
  private final Path dump;

  private Main(Path directory, Path dump) {
    this.directory = directory;
    this.dump = dump;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    System.out.println("| Dump, MB | Command | Seconds | MB not file-backed |\n|---|---|---|---|");
    for (String argument : arguments.length == 0 ? new String[] {"2", "20"} : arguments) {
      Path directory = Files.createTempDirectory("heap-benchmark");
      try {
        Path dump = argument.matches("\\d+") ? take(directory, argument) : Path.of(argument);
        new Main(directory, dump.toAbsolutePath()).measureAll();
      } finally {
        PathUtils.deleteDirectory(directory);
      }
    }
  }

  private static Path take(Path directory, String millions) throws InterruptedException {
    List<String> heap = List.of("-Xmx" + (500 + 100 * Integer.parseInt(millions)) + "m");
    Cost unused =
        run(Fork.java(Jdk.current(), directory, heap, LeakyHeap.class, millions, "a.hprof"));
    return directory.resolve("a.hprof");
  }

  private void measureAll() throws IOException, InterruptedException {
    boolean isRepeated = Files.size(dump) < REPEATED_BYTES;
    int runs = isRepeated ? RUNS : 1;
    measure("classes --no-retained", false, runs);
    print("leaks, in a heap of 2 GB", run(inSmallHeap()));
    measure("leaks", false, runs);
    measure("summary", true, runs);
    measure("leaks", true, runs);
    if (isRepeated) {
      for (String question :
          List.of(
              "classes",
              "dominators",
              "paths Session",
              "object LeakyHeap.LEAK",
              "threads",
              "waste")) {
        measure(question, true, runs);
      }
      measureLookingFurther();
      System.out.print(Fork.run(steps()).out());
    }
    if (Files.size(dump) < VISUALVM_BYTES) {
      // It keeps a cache beside the dump, and would use one from an earlier run.
      Path copy = Files.copy(dump, directory.resolve("copy.hprof"));
      List<String> classPath = List.of("-cp", Project.locationOf(VisualVm.class) + ":" + VISUALVM);
      print(
          "VisualVM",
          run(Fork.java(Jdk.current(), directory, classPath, VisualVm.class, copy.toString())));
    }
  }

  private void measureLookingFurther() throws IOException, InterruptedException {
    for (String question :
        List.of(
            "instances Session",
            "find user-000000077",
            "query SELECT name, retained FROM threads",
            "query SELECT * FROM Session WHERE id = 77",
            "query SELECT city, count(*) FROM Customer GROUP BY city",
            "query SELECT c.city, sum(retained(s.this)) FROM Session s"
                + " JOIN Customer c ON s.customer = c.this GROUP BY c.city",
            "query SELECT * FROM objects ORDER BY retained DESC LIMIT 10")) {
      measure(question, true, RUNS);
    }
    Cost[] costs = new Cost[RUNS];
    for (int each = 0; each < RUNS; each++) {
      Files.deleteIfExists(referrersFile());
      costs[each] = run(Fork.command(directory, command("object LeakyHeap.LEAK")));
    }
    print("object, indexed, with no index of referrers", costs);
  }

  private Path referrersFile() {
    return directory.resolve(dump.getFileName() + ".borescope-referrers");
  }

  private List<String> command(String question) {
    List<String> command = new ArrayList<>(List.of(Project.LAUNCHER.toString(), "heap"));
    command.addAll(List.of(question.split(" ", question.startsWith("query") ? 2 : -1)));
    command.addAll(3, List.of(dump.toString(), "--index-dir", directory.toString()));
    return command;
  }

  /** The launcher takes no size for the heap. There must be no index yet. */
  private ProcessBuilder inSmallHeap() {
    List<String> command = new ArrayList<>(List.of(Jdk.current().tool("java")));
    command.addAll(List.of("-Xms2g", "-Xmx2g", "-Xmn32m"));
    command.addAll(List.of("-XX:+UseSerialGC", "-XX:+UseTransparentHugePages"));
    command.addAll(List.of("-jar", Project.ROOT.resolve("cli/target/borescope.jar").toString()));
    command.addAll(List.of("heap", "leaks", dump.toString(), "--index-dir", directory.toString()));
    return Fork.command(directory, command);
  }

  /** With what the launcher gives a large dump. */
  private ProcessBuilder steps() {
    List<String> options =
        List.of("-cp", System.getProperty("java.class.path"), "-XX:+UseSerialGC", "-Xmx2g");
    return Fork.java(
        Jdk.current(), directory, options, Steps.class, dump.toString(), directory.toString());
  }

  private void measure(String question, boolean isIndexed, int runs)
      throws IOException, InterruptedException {
    List<String> command = command(question);
    Cost[] costs = new Cost[runs];
    for (int each = 0; each < runs; each++) {
      if (!isIndexed) {
        Files.deleteIfExists(directory.resolve(dump.getFileName() + ".borescope-index"));
        Files.deleteIfExists(referrersFile());
      }
      costs[each] = run(Fork.command(directory, command));
    }
    print(question + (isIndexed ? ", indexed" : ""), costs);
  }

  private void print(String title, Cost... costs) throws IOException {
    double[] seconds = Arrays.stream(costs).mapToDouble(Cost::seconds).sorted().toArray();
    System.out.printf(
        Locale.ROOT,
        "| %,d | %s | %.2f (%.2f to %.2f) | %,d |%n",
        Files.size(dump) / 1_000_000,
        title,
        seconds[seconds.length / 2],
        seconds[0],
        seconds[seconds.length - 1],
        Arrays.stream(costs).mapToLong(Cost::bytes).max().orElseThrow() / 1_000_000);
  }

  private static Cost run(ProcessBuilder command) throws InterruptedException {
    long start = System.nanoTime();
    long peak = 0;
    try (Fork fork = new Fork(command)) {
      while (!fork.process().waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        peak = Math.max(peak, 1024 * Processes.kilobytes(fork.process().pid(), "RssAnon"));
      }
      double seconds = (System.nanoTime() - start) / 1e9;
      Processes.succeeded(command, fork.await());
      return new Cost(seconds, peak);
    }
  }
}

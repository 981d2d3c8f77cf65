package dev.borescope.benchmarks.heap;

import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.heap.LeakyHeap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Times whole commands on dumps of {@link LeakyHeap}. Arguments are millions of objects. */
public final class Main {
  private static final String VISUALVM =
      "/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar";

  /** VisualVM needs minutes for more. */
  private static final int VISUALVM_MILLIONS = 2;

  private static final Duration POLL = Duration.ofMillis(10);

  private Main() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    System.out.println("| Millions | Command | Seconds | MB not file-backed |\n|---|---|---|---|");
    for (String millions : arguments.length == 0 ? new String[] {"2", "20"} : arguments) {
      Path directory = Files.createTempDirectory("heap-benchmark");
      try {
        measureAll(directory, millions);
      } finally {
        try (Stream<Path> files = Files.walk(directory)) {
          files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
        }
      }
    }
  }

  private static void measureAll(Path directory, String millions)
      throws IOException, InterruptedException {
    List<String> heap = List.of("-Xmx" + (500 + 100 * Integer.parseInt(millions)) + "m");
    measure(
        millions,
        "taking the dump",
        Fork.java(Jdk.current(), directory, heap, LeakyHeap.class, millions, "a.hprof"));
    for (String question : List.of("classes --no-retained", "leaks", "summary", "leaks")) {
      List<String> command = new ArrayList<>(List.of(Project.LAUNCHER.toString(), "heap"));
      command.addAll(List.of(question.split(" ", -1)));
      command.add("a.hprof");
      boolean isIndexed = Files.exists(directory.resolve("a.hprof.borescope-index"));
      measure(
          millions, question + (isIndexed ? ", indexed" : ""), Fork.command(directory, command));
    }
    if (Integer.parseInt(millions) <= VISUALVM_MILLIONS) {
      List<String> classPath = List.of("-cp", Project.locationOf(VisualVm.class) + ":" + VISUALVM);
      measure(
          millions,
          "VisualVM (Debian's visualvm)",
          Fork.java(Jdk.current(), directory, classPath, VisualVm.class, "a.hprof"));
    }
  }

  private static void measure(String millions, String title, ProcessBuilder command)
      throws InterruptedException {
    long start = System.nanoTime();
    long peak = 0;
    try (Fork fork = new Fork(command)) {
      while (!fork.process().waitFor(POLL.toNanos(), TimeUnit.NANOSECONDS)) {
        peak = Math.max(peak, anonymousBytes(fork.process().pid()));
      }
      double seconds = (System.nanoTime() - start) / 1e9;
      Fork.Result result = fork.await();
      if (result.exitCode() != 0) {
        throw new IllegalStateException(title + " failed: " + result.err());
      }
      System.out.printf(
          Locale.ROOT, "| %s | %s | %.2f | %d |%n", millions, title, seconds, peak / 1_000_000);
    }
  }

  private static long anonymousBytes(long pid) {
    try {
      Matcher line =
          Pattern.compile("RssAnon:\\s+(\\d+)")
              .matcher(Files.readString(Path.of("/proc/" + pid + "/status")));
      return line.find() ? 1024 * Long.parseLong(line.group(1)) : 0;
    } catch (IOException ended) {
      return 0;
    }
  }
}

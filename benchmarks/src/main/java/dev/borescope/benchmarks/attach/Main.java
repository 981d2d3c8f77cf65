package dev.borescope.benchmarks.attach;

import dev.borescope.benchmarks.Choice;
import dev.borescope.benchmarks.Figures;
import dev.borescope.benchmarks.Processes;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.threads.Tangles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/**
 * Measures what attaching, a dormant agent and a thread dump cost the application. The cases take
 * turns, so that a drifting machine affects all alike.
 *
 * <p>Usage: benchmarks/run attach [pause|virtual|threads]... [RUNS]
 */
public final class Main {
  private static final List<String> PARTS = List.of("pause", "virtual", "threads");

  private static final String NO_AGENT = "no agent";
  private static final String ATTACHED = "attach --cpu";

  private final Jdk jdk;
  private final Path directory;
  private final Figures figures = new Figures();

  private Main(Jdk jdk, Path directory) {
    this.jdk = jdk;
    this.directory = directory;
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    Choice choice = Choice.of(args, PARTS);
    Path directory = Files.createTempDirectory("borescope-benchmark");
    for (Jdk jdk : Jdk.all()) {
      for (String part : choice.parts()) {
        Main benchmark = new Main(jdk, directory);
        for (int run = 0; run < choice.runs(); run++) {
          benchmark.measure(part);
        }
        benchmark.figures.print(jdk + ", " + part + ", ms");
      }
    }
    PathUtils.deleteDirectory(directory);
  }

  private void measure(String part) throws IOException, InterruptedException {
    if (part.equals("pause")) {
      pause();
    } else if (jdk.feature() >= 21 && part.equals("virtual")) {
      virtual();
    } else if (jdk.feature() >= 21) {
      threads();
    }
  }

  /** Each way to change classes has a JVM of its own, since the first change costs most. */
  private void pause() throws IOException, InterruptedException {
    pause(
        "attach PID --duration 0.5s --cpu --wall --alloc",
        "threads PID",
        "attach PID --duration 0.5s --locks");
    pause("attach PID --duration 0.5s --time java.util.concurrent.*");
  }

  private void pause(String... commands) throws IOException, InterruptedException {
    try (Fork jvm = start(ManyClasses.class, List.of())) {
      List<String> names = new ArrayList<>(List.of("left alone"));
      Thread.sleep(1000);
      askForResult(jvm);
      for (String command : commands) {
        borescope(command.replace("PID", Long.toString(jvm.process().pid())));
        askForResult(jvm);
        names.add(command.replaceAll(" PID| --duration \\S+", ""));
      }
      addResults(jvm, names.toArray(String[]::new));
    }
  }

  private static void askForResult(Fork jvm) throws IOException {
    jvm.process().getOutputStream().write('\n');
    jvm.process().getOutputStream().flush();
  }

  private void virtual() throws IOException {
    List<String> order =
        new ArrayList<>(
            List.of(NO_AGENT, ATTACHED, "dormant", "cpu=light", "cpu", "alloc", "locks"));
    Collections.shuffle(order);
    for (String name : order) {
      boolean loads = !name.equals(NO_AGENT) && !name.equals(ATTACHED);
      List<String> options = loads ? List.of(Project.agent(name)) : List.of();
      try (Fork jvm = start(ShortVirtualThreads.class, options)) {
        if (name.equals(ATTACHED)) {
          try (Fork attach =
              new Fork(Commands.borescope(directory, "attach", jvm.process().pid()))) {
            attach.awaitOutput("until Ctrl-C");
            addResults(jvm, name);
            attach.await();
          }
        } else {
          addResults(jvm, loads ? "-agentpath with " + name : name);
        }
      }
    }
  }

  private void threads() {
    try (Fork jvm = start(Tangles.class, List.of(), "crowd", "100000")) {
      long start = System.nanoTime();
      long lines = borescope("threads " + jvm.process().pid()).lines().count();
      add("100,000 virtual threads, in " + lines + " lines", System.nanoTime() - start);
    }
  }

  private Fork start(Class<?> main, List<String> options, String... arguments) {
    List<String> all = new ArrayList<>(options);
    all.addAll(List.of("-Xms1g", "-Xmx1g", "-cp", System.getProperty("java.class.path")));
    return Commands.ready(Fork.java(jdk, directory, all, main, arguments));
  }

  private String borescope(String arguments) {
    List<String> command = new ArrayList<>(List.of(Project.LAUNCHER.toString()));
    command.addAll(List.of(arguments.split(" ")));
    return Processes.run(Fork.command(directory, command)).out();
  }

  /** Ends a workload, which has printed "ready" and then a line for each name. */
  private void addResults(Fork jvm, String... names) throws IOException {
    jvm.process().getOutputStream().close();
    List<String> lines = jvm.await().out().lines().toList();
    for (int index = 0; index < names.length; index++) {
      add(names[index], Long.parseLong(lines.get(1 + index)));
    }
  }

  private void add(String name, long nanos) {
    figures.add(name, nanos / 1e6);
  }
}

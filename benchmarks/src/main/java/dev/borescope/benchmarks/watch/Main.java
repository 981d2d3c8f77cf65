package dev.borescope.benchmarks.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.benchmarks.Choice;
import dev.borescope.benchmarks.Figures;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Measures what a call costs that does not match a watch's condition, beside Arthas. Each
 * measurement has a new JVM, and where a call can be made to match, one then must.
 *
 * <p>Usage: benchmarks/run watch [argument|field|element|key|result|time]... [RUNS]
 */
public final class Main {
  /** One condition in both languages. */
  private record Case(String name, String ours, String arthas) {}

  private static final List<Case> CASES =
      List.of(
          new Case("argument", "arg1 < 0", "params[1] < 0"),
          new Case(
              "field",
              "arg0.customer.country == \"NZ\" && time > 1ns",
              "params[0].customer.country == \"NZ\" && #cost > 0"),
          new Case("element", "arg0.lines[0] == \"gold\"", "params[0].lines[0] == \"gold\""),
          new Case(
              "key", "arg0.tags[\"tier\"] == \"gold\"", "params[0].tags[\"tier\"] == \"gold\""),
          new Case("result", "result < 0", "returnObj < 0"),
          new Case("time", "time > 10s", "#cost > 10000"));

  private final Jdk jdk;
  private final Path directory;
  private final Figures figures = new Figures();

  private Main(Jdk jdk, Path directory) {
    this.jdk = jdk;
    this.directory = directory;
  }

  public static void main(String[] arguments) throws IOException {
    Choice choice = Choice.of(arguments, CASES.stream().map(Case::name).toList());
    Path directory = Files.createDirectories(Project.ROOT.resolve("benchmarks/target/watch"));
    Path arthas = Arthas.unpack(directory);
    for (Jdk jdk : Jdk.all()) {
      Main main = new Main(jdk, directory);
      for (int run = 0; run < choice.runs(); run++) {
        try (Fork plain = main.start()) {
          main.measure("no watch", plain);
        }
        for (Case each : CASES) {
          if (choice.parts().contains(each.name)) {
            main.measureOurs(each);
            main.measureArthas(each, arthas);
          }
        }
      }
      main.figures.print(jdk + ", a call that does not match");
    }
  }

  private void measureOurs(Case each) throws IOException {
    try (Fork target = start();
        Fork watch =
            new Fork(
                Commands.borescope(
                    directory,
                    "watch",
                    target.process().pid(),
                    "Payments$Till.pay",
                    "--when",
                    each.ours))) {
      watch.awaitOutput("Watching 1 method");
      measure(each.name + ", Borescope", target);
      if (!watch.output().isEmpty() || !watch.process().isAlive()) {
        throw new AssertionError(watch.output() + watch.errors());
      }
      if (!each.name.equals("time")) {
        send(target, "match");
        watch.awaitOutput("\"gold\"");
      }
    }
  }

  private void measureArthas(Case each, Path home) throws IOException {
    try (Fork target = start();
        Arthas arthas = new Arthas(home, jdk, target.process().pid())) {
      arthas.watch(Payments.Till.class, "pay", each.arthas);
      measure(each.name + ", Arthas", target);
      if (!each.name.equals("time")) {
        send(target, "match");
        arthas.await("location=AtExit");
      }
    }
  }

  /** Arthas keeps its logs in the home directory. */
  private Fork start() {
    return Commands.ready(
        Fork.java(jdk, directory, List.of("-Xmx512m", "-Duser.home=" + directory), Payments.class));
  }

  private void measure(String name, Fork target) throws IOException {
    send(target, "figures");
    target.awaitOutput("measured");
    String[] words = target.output().substring(target.output().indexOf("figures ")).split(" ", -1);
    figures.add(name + ", ns", Double.parseDouble(words[1]));
    figures.add(name + ", bytes", Double.parseDouble(words[2]));
  }

  private static void send(Fork target, String line) throws IOException {
    target.process().getOutputStream().write((line + "\n").getBytes(UTF_8));
    target.process().getOutputStream().flush();
  }
}

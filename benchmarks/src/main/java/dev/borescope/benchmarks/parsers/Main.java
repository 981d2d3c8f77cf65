package dev.borescope.benchmarks.parsers;

import dev.borescope.benchmarks.Choice;
import dev.borescope.benchmarks.Figures;
import dev.borescope.benchmarks.Processes;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.apache.commons.io.file.PathUtils;

/** Measures each parser at a usual size and at ten times that. Linear growth is a factor of 10. */
public final class Main {
  private static final int FACTOR = 10;

  /** The commands' compiler and collector. A small eden keeps garbage out of the peak. */
  private static final List<String> JVM_OPTIONS =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-Xmn16m",
          "-Xms32m",
          "-cp",
          System.getProperty("java.class.path"));

  private record Cost(long fileBytes, long peakBytes, List<Double> millis) {}

  private Main() {}

  public static void main(String[] arguments) throws IOException {
    Choice choice = Choice.of(arguments, Arrays.stream(Parser.values()).map(Parser::id).toList());
    System.out.println("| Parser | Input, kB | CPU, ms | Growth | Peak memory, MB |");
    System.out.println("|---|---|---|---|---|");
    for (String id : choice.parts()) {
      Cost usual = measure(Parser.of(id), 1, choice.runs());
      Cost large = measure(Parser.of(id), FACTOR, choice.runs());
      System.out.printf(
          Locale.ROOT,
          "| `%s` | %,d; %,d | %s; %s | %.1f | %,d; %,d |%n",
          id,
          usual.fileBytes() / 1000,
          large.fileBytes() / 1000,
          Figures.summary(usual.millis()),
          Figures.summary(large.millis()),
          Collections.min(large.millis()) / Collections.min(usual.millis()),
          usual.peakBytes() / 1_000_000,
          large.peakBytes() / 1_000_000);
    }
  }

  private static Cost measure(Parser parser, int scale, int runs) throws IOException {
    Path folder = Files.createTempDirectory("parsers");
    try {
      Path file = folder.resolve("input");
      parser.write(file, scale);
      Fork.Result result =
          Processes.run(
              Fork.java(
                  Jdk.current(),
                  folder,
                  JVM_OPTIONS,
                  Reading.class,
                  parser.id(),
                  file.toString(),
                  Integer.toString(runs)));
      List<Double> figures = result.out().lines().map(Double::valueOf).toList();
      return new Cost(
          Files.size(file), figures.get(0).longValue(), figures.subList(1, figures.size()));
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }
}

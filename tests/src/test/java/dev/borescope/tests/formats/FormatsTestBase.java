package dev.borescope.tests.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.borescope.internal.model.Kind;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.harness.Tools;
import dev.borescope.tests.workloads.Steady;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import one.convert.Arguments;
import one.convert.JfrToFlame;
import org.junit.jupiter.api.TestInstance;

/** The tests of a class share one directory, and the recordings that were made in it. */
@SharesMachine
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class FormatsTestBase {
  Path directory;

  /** Returns how many rounds it made. */
  long steady(Jdk jdk, int millis, String... options) {
    Fork.Result result =
        Fork.run(Fork.java(jdk, directory, List.of(options), Steady.class, "" + millis));
    assertThat(result.exitCode()).as(result.out() + result.err()).isZero();
    String truth =
        result.out().lines().filter(it -> it.matches("[\\d ]+")).findFirst().orElseThrow();
    return Steady.Truth.parse(truth).rounds();
  }

  String borescope(String arguments) {
    return output(Commands.borescope(directory, (Object[]) arguments.split(" ", -1)));
  }

  String tool(String... command) {
    return output(Fork.command(directory, List.of(command)));
  }

  Samples read(String file, Kind kind) {
    return Samples.read(directory.resolve(file), kind);
  }

  /** What async-profiler's converter makes of a JFR file: sums by the innermost frame's name. */
  Map<String, Long> converted(String file, String... flags) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-o", "collapsed", "--dot", "--norm"));
    arguments.addAll(List.of(flags));
    Path text = Files.createTempFile(directory, "converted", ".txt");
    JfrToFlame.convert(
        directory.resolve(file).toString(),
        text.toString(),
        new Arguments(arguments.toArray(String[]::new)));
    Map<String, Long> sums = new TreeMap<>();
    for (String line : Files.readAllLines(text)) {
      int space = line.lastIndexOf(' ');
      String leaf = line.substring(line.lastIndexOf(';') + 1, space).replaceFirst("_\\[.]$", "");
      sums.merge(leaf, Long.parseLong(line.substring(space + 1)), Long::sum);
    }
    return sums;
  }

  /** Converts recordings and opens the trace in Perfetto, or skips the test without that. */
  PerfettoTrace perfetto(String recordings) throws IOException {
    needs("node");
    String installed = System.getenv().getOrDefault("BORESCOPE_PERFETTO", "");
    needs("Perfetto's web page, under BORESCOPE_PERFETTO", !installed.isEmpty());
    borescope("convert " + recordings + " -o out.pftrace");
    return new PerfettoTrace(
        new TraceProcessor(Path.of(installed)), directory.resolve("out.pftrace"));
  }

  static Map<String, Long> sums(
      Samples samples, Function<Samples.Row, String> key, ToLongFunction<Samples.Row> amount) {
    Map<String, Long> sums = new TreeMap<>();
    samples.rows().forEach(row -> sums.merge(key.apply(row), amount.applyAsLong(row), Long::sum));
    sums.values().removeIf(sum -> sum == 0);
    assertThat(sums).isNotEmpty();
    return sums;
  }

  static String leaf(Samples.Row row) {
    return row.leaf().method().qualifiedName();
  }

  /** Skips the test without it. CI must not skip. */
  static void needs(String program) {
    needs(program, Tools.isOnPath(program));
  }

  private static void needs(String what, boolean isThere) {
    if (!isThere) {
      assertThat(System.getenv("CI")).as("this test needs " + what).isNotEqualTo("true");
      skip("this test needs " + what);
    }
  }

  static void skip(String reason) {
    System.err.println("SKIPPED: " + reason);
    abort(reason);
  }

  private static String output(ProcessBuilder command) {
    Fork.Result result = Fork.run(command);
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result.out();
  }
}

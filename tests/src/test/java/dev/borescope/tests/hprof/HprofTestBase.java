package dev.borescope.tests.hprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@link Zoo} under HPROF in an empty directory. */
abstract class HprofTestBase {
  static final String ZOO = Zoo.class.getName();
  static final String NODE = ZOO + "$Node";

  @TempDir Path directory;

  static Jdk original() {
    assumeTrue(Hprof.original().isPresent(), "set " + Hprof.ORIGINAL_VARIABLE + " to a JDK 8");
    return Hprof.original().orElseThrow();
  }

  /** HPROF's options come first, and any for the JVM after a space. */
  ProcessBuilder zoo(Jdk jdk, String options, String arguments) {
    List<String> all = new ArrayList<>(List.of(options.split(" ", -1)));
    String first = all.get(0);
    all.set(
        0,
        first.startsWith("-") ? first : "-agentlib:hprof" + (first.isEmpty() ? "" : "=" + first));
    return Hprof.java(jdk, directory, all, Zoo.class, arguments.split(" ", -1));
  }

  /** Runs to a clean end, and reads the default file. */
  TextFile profile(Jdk jdk, String options, String arguments) throws IOException {
    Fork.Result result = Fork.run(zoo(jdk, options, arguments));
    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).matches("Dumping( [a-zA-Z ]+ \\.\\.\\.)+ done\\.\n");
    return text();
  }

  TextFile text() throws IOException {
    return new TextFile(Files.readString(directory.resolve("java.hprof.txt")));
  }

  List<String> files() throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  /** Has {@code Zoo stuck} carry out its next order, and waits for that. */
  static void order(Fork fork, char order, int number) throws IOException {
    fork.process().getOutputStream().write(order);
    fork.process().getOutputStream().flush();
    fork.awaitOutput("obeyed " + number);
  }

  void signal(Fork fork, String name) {
    List<String> kill = List.of("sh", "-c", "kill -" + name + " " + fork.process().pid());
    assertThat(Fork.run(Fork.command(directory, kill)).exitCode()).isZero();
  }
}

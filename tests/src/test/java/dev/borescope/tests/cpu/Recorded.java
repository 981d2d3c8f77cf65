package dev.borescope.tests.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A workload that ran to a clean end under the agent, at the shortest interval. */
record Recorded(List<String> output, Samples samples) {
  static final String FILE = "test.bore";
  static final String AGENT = Project.agent("interval=1ms,output=" + FILE);

  static Recorded run(Jdk jdk, Path directory, Class<?> main, String... arguments) {
    return run(jdk, directory, List.of(), main, arguments);
  }

  static Recorded run(
      Jdk jdk, Path directory, List<String> jvmOptions, Class<?> main, String... arguments) {
    Fork.Result result = Fork.run(command(jdk, directory, jvmOptions, main, arguments));
    assertThat(result.err()).isEmpty();
    assertThat(result.exitCode()).as(result.out()).isZero();
    Samples samples = Samples.read(directory.resolve(FILE));
    assertThat(samples.source().complete()).isTrue();
    return new Recorded(result.out().lines().toList(), samples);
  }

  static ProcessBuilder command(
      Jdk jdk, Path directory, List<String> jvmOptions, Class<?> main, String... arguments) {
    List<String> options = new ArrayList<>(jvmOptions);
    options.add(AGENT);
    return Fork.java(jdk, directory, options, main, arguments);
  }

  /** The number that ends a line of the output. */
  long number(int line) {
    String text = output.get(line);
    return Long.parseLong(text.substring(text.lastIndexOf(' ') + 1));
  }
}

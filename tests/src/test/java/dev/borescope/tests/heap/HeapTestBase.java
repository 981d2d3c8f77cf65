package dev.borescope.tests.heap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.attach.JsonValue;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Runs workloads and heap commands in an empty directory. */
@SharesMachine
abstract class HeapTestBase {
  /** What the launcher gives a small dump. */
  static final List<String> BORESCOPE =
      List.of(
          Jdk.current().tool("java"),
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-jar",
          Commands.JAR);

  @TempDir Path directory;

  /** Takes the JVM's options separated by spaces, and returns the standard output. */
  String workload(Jdk jdk, String options, Class<?> main, String... arguments) {
    return succeed(Fork.java(jdk, directory, List.of(options.split(" ", -1)), main, arguments));
  }

  JsonValue heap(String arguments) {
    return JsonValue.parse(succeed(command("heap " + arguments + " --json")));
  }

  /** Takes arguments separated by spaces. */
  ProcessBuilder command(String arguments) {
    List<String> command = new ArrayList<>(BORESCOPE);
    command.addAll(List.of(arguments.split(" ", -1)));
    return Fork.command(directory, command);
  }

  static String succeed(ProcessBuilder command) {
    Fork.Result result = Fork.run(command);
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result.out();
  }
}

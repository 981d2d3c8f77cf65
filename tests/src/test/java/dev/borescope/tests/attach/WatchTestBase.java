package dev.borescope.tests.attach;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.watch.Clerk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What the tests of {@code watch} share. */
abstract class WatchTestBase extends AttachTestBase {
  private int orders;

  Fork clerk(Jdk jdk, String... jvmOptions) {
    List<String> options = new ArrayList<>(List.of("-Xmx128m", "-XX:+UseSerialGC"));
    options.addAll(List.of(jvmOptions));
    return Commands.ready(Fork.java(jdk, directory, options, Clerk.class));
  }

  /** Returns once the probes are in. */
  Fork watch(Fork clerk, Object... arguments) {
    Object[] all =
        Stream.concat(Stream.of("watch", clerk.process().pid()), Stream.of(arguments)).toArray();
    Fork command = new Fork(Commands.borescope(directory, all));
    command.awaitOutput("or Ctrl-C");
    return command;
  }

  /** Returns once the clerk has done it. */
  void tell(Fork clerk, String order) throws IOException {
    String line = order + " " + ++orders;
    send(clerk, line);
    clerk.awaitOutput("done " + line + "\n");
  }

  static void send(Fork clerk, String line) throws IOException {
    clerk.process().getOutputStream().write((line + "\n").getBytes(UTF_8));
    clerk.process().getOutputStream().flush();
  }

  static Fork.Result interrupt(Fork command) {
    Commands.signal("INT", command.process().pid());
    return ended(command);
  }

  static Fork.Result ended(Fork command) {
    Fork.Result result = command.await();
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result;
  }

  static List<JsonValue> calls(Fork.Result result) {
    return result.out().lines().map(JsonValue::parse).toList();
  }

  /** Lets a clerk end, and checks that it printed nothing but its own lines. */
  static void assertClerkUnharmed(Fork clerk) throws IOException {
    clerk.process().getOutputStream().close();
    Fork.Result result = ended(clerk);
    assertThat(result.out().lines()).allMatch(line -> line.matches("ready|done .*"));
    assertThat(result.err().lines()).allMatch(line -> line.startsWith("WARNING: "));
  }
}

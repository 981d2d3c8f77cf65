package dev.borescope.tests.attach;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Samples;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of attaching share. Each aims only at processes that it started. */
@SharesMachine
abstract class AttachTestBase {
  @TempDir Path directory;

  Fork service(Jdk jdk, String... jvmOptions) {
    return Commands.ready(Fork.java(jdk, directory, List.of(jvmOptions), Service.class));
  }

  Fork.Result borescope(Object... arguments) {
    return Fork.run(Commands.borescope(directory, arguments));
  }

  /** Starts a recording into {@code open.bore} that goes on until it is told to stop. */
  Fork openRecording(long pid) {
    Fork command = new Fork(Commands.borescope(directory, "attach", pid, "-o", "open.bore"));
    command.awaitOutput("until Ctrl-C");
    return command;
  }

  /** Records a {@link Service}, and checks that the work is where it should be. */
  Fork.Result assertRecords(long pid) {
    Fork.Result result =
        borescope("attach", pid, "--duration", "0.5s", "--interval", "1ms", "-o", "app.bore");
    assertThat(result.exitCode()).as(result.err()).isZero();
    Samples samples = Samples.read(directory.resolve("app.bore"));
    assertThat(samples.onThread("worker").percent(row -> row.has("Service.handleRequest")))
        .isGreaterThan(50);
    return result;
  }

  static void assertRefused(Fork.Result result, String... phrases) {
    assertThat(result.err()).startsWith("borescope: ").contains("; ").hasLineCount(1);
    assertThat(result.err()).contains(phrases);
    assertThat(result.out()).isEmpty();
    assertThat(result.exitCode()).isEqualTo(1);
  }

  /** Lets a {@link Service} end, and checks that it printed nothing but its own line. */
  static void assertUnharmed(Fork service) throws IOException {
    service.process().getOutputStream().close();
    Fork.Result result = service.await();
    assertThat(result.out()).isEqualTo("ready\n");
    // From JDK 21 the JVM itself warns of any agent that is loaded late.
    assertThat(result.err().lines().filter(line -> !line.startsWith("WARNING: "))).isEmpty();
    assertThat(result.exitCode()).isZero();
  }

  /** Waits until the agent has no timer, and no thread but the one that listens. */
  static void awaitIdleAgent(long pid) {
    await(
        "an idle agent",
        () ->
            read(Path.of("/proc/" + pid + "/timers")).isEmpty()
                && names(Path.of("/proc/" + pid + "/task")).stream()
                    .map(tid -> read(Path.of("/proc/" + pid + "/task/" + tid + "/comm")).strip())
                    .filter(name -> name.startsWith("borescope"))
                    .toList()
                    .equals(List.of("borescope door")));
  }

  static void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + 60_000_000_000L;
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime() - deadline).as("waiting for " + what).isNegative();
      LockSupport.parkNanos(20_000_000);
    }
  }

  static List<String> names(Path directory) {
    try (Stream<Path> files = Files.list(directory)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Empty for a thread that has just ended. */
  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      return "";
    }
  }
}

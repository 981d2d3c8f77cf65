package dev.borescope.benchmarks.incidents;

import static java.util.Objects.requireNonNull;

import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Something that records a JVM and says what is wrong with it. */
interface Tool {
  /** How long an attached recording lasts. */
  Duration DURATION = Duration.ofSeconds(8);

  String name();

  /** The ending of its recordings' names. */
  String extension();

  /** Records a running JVM, and returns once the file is complete. */
  void attach(Jdk jdk, Process process, Path recording) throws Exception;

  /** Makes a {@code java} command into one that records itself until it exits. */
  List<String> around(List<String> java, Path recording);

  /** Also writes all that the tool said beside the recording. */
  Verdict judge(Program program, Path recording) throws Exception;

  /** Runs a command beside the recording, and returns its standard output. */
  static String run(Path recording, String... command) throws IOException {
    Fork.Result result =
        Fork.run(Fork.command(requireNonNull(recording.getParent()), List.of(command)));
    if (result.exitCode() != 0) {
      throw new IOException("exit code " + result.exitCode() + ": " + result.err() + result.out());
    }
    return result.out();
  }
}

package dev.borescope.tests.heap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.Privileges;
import dev.borescope.tests.attach.JsonValue;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** Whatever stops the indexing, no bad index stays behind. */
class IndexSafetyTest extends HeapTestBase {
  @Test
  void aFolderThatIsReadOnlyOrFullStillGivesAnAnswer() throws IOException {
    workload(Jdk.current(), "-Xmx200m", LeakyHeap.class, "0.05", "a.hprof");
    Path temporary = Files.createDirectory(directory.resolve("tmp"));
    Files.createDirectory(directory.resolve("disk"));
    String mount =
        "mount -t tmpfs -o size=$(($(wc -c <a.hprof) + 500000)) tmpfs disk && cp a.hprof disk && ";
    String ask = "\"$@\" heap summary disk/a.hprof --json && test \"$(ls -A disk)\" = a.hprof";
    Privileges.need("unshare", "--mount", "true");
    long used = heap("summary a.hprof").number("usedBytes");
    for (String state : List.of("mount -o remount,ro disk && ", "")) {
      JsonValue summary =
          JsonValue.parse(succeed(inNamespace(mount + state + "TMPDIR=tmp " + ask)));
      assertThat(summary.number("usedBytes")).isEqualTo(used);
      assertThat(summary.texts("warnings"))
          .singleElement()
          .asString()
          .contains("could not be kept", state.isEmpty() ? "No space" : "Read-only");
    }
    Fork.Result nowhere = Fork.run(inNamespace(mount + "TMPDIR=disk " + ask + "; ls -A disk"));
    assertThat(nowhere.err()).contains("No space", "--index-dir").hasLineCount(1);
    assertThat(nowhere.out()).isEqualTo("a.hprof\n");
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void aSignalLeavesNoIndexAndTheNextRunClearsUpAfterAKill() {
    workload(Jdk.current(), "-Xmx500m", LeakyHeap.class, "0.3", "a.hprof");
    // SIGTERM runs the same hooks as Ctrl-C, which a build in the background may ignore.
    stopWhileIndexing(false);
    assertThat(directory.toFile().list()).containsExactly("a.hprof");
    stopWhileIndexing(true);
    assertThat(directory.toFile().list()).hasSize(2).doesNotContain("a.hprof.borescope-index");
    heap("summary a.hprof");
    assertThat(directory.toFile().list())
        .containsExactlyInAnyOrder("a.hprof", "a.hprof.borescope-index");
  }

  private void stopWhileIndexing(boolean outright) {
    ProcessBuilder slow = command("heap leaks a.hprof");
    slow.command().add(1, "-Xint");
    try (Fork fork = new Fork(slow)) {
      while (fork.process().isAlive() && directory.toFile().list().length < 2) {
        LockSupport.parkNanos(5_000_000);
      }
      Runnable stop = outright ? fork.process()::destroyForcibly : fork.process()::destroy;
      stop.run();
      assertThat(fork.await().exitCode()).isEqualTo(outright ? 137 : 143);
    }
  }

  private ProcessBuilder inNamespace(String script) {
    List<String> command = new ArrayList<>(List.of("unshare", "--mount", "sh", "-c", script, "sh"));
    command.addAll(BORESCOPE);
    return Fork.command(directory, command);
  }
}

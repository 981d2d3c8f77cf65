package dev.borescope.tests.logs;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.attach.JsonValue;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.hprof.Hprof;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code threads FILE...} on real dumps of {@link Stalled}. */
@SharesMachine
class SavedDumpsTest {
  @TempDir Path directory;
  private JsonValue result;
  private Map<String, String> namesById;

  static Stream<Jdk> jdks() {
    return Stream.concat(Hprof.original().stream(), Jdk.all().stream());
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void findsDeadlocksAndWhatIsStuckOrBusy(Jdk jdk) throws IOException {
    try (Fork jvm = Commands.ready(Hprof.java(jdk, directory, List.of("-Xmx64m"), Stalled.class))) {
      // The spinner must have run between any two, and JDK 8's dumps are a second apart or alike.
      for (int count = 1; count <= 3; count++) {
        Files.writeString(directory.resolve(count + ".txt"), jcmd(jdk, jvm, "Thread.print"));
      }
      if (jdk.feature() >= 21) {
        jcmd(jdk, jvm, "Thread.dump_to_file -format=json " + directory.resolve("a.json"));
        jcmd(jdk, jvm, "Thread.dump_to_file " + directory.resolve("a.plain"));
      }
    }

    threads("1.txt", "2.txt", "3.txt");
    assertThat(deadlocks())
        .containsExactly(List.of("monitor-a", "monitor-b"), List.of("twin", "twin"));
    assertThat(namesById.get(result.list("bottlenecks").get(0).text("holder"))).isEqualTo("reader");
    if (result.list("dumps").size() > 1) {
      assertThat(result.list("stuck").stream().flatMap(it -> names(it, "threads").stream()))
          .contains("monitor-a", "twin", "reader", "behind", "awaiter")
          .doesNotContain("spinner", "consumer", "acceptor", "Finalizer", "Reference Handler");
      assertThat(names(result, "running")).containsExactly("spinner");
    }
    if (jdk.feature() > 8) {
      assertThat(result.list("dumps")).hasSize(3);
      assertThat(result.list("cpu").get(0).text("name")).isEqualTo("spinner");
    }

    for (String file : jdk.feature() >= 21 ? List.of("a.json", "a.plain") : List.<String>of()) {
      threads(file);
      assertThat(namesById.values()).contains("main", "twin", "spinner");
      boolean hasLocks = jdk.feature() >= 25;
      assertThat(result.list("dumps").get(0).text("hasLocks")).isEqualTo("" + hasLocks);
      assertThat(deadlocks().contains(List.of("monitor-a", "monitor-b"))).isEqualTo(hasLocks);
    }
  }

  @Test
  void readsStandardInputAndSaysWhatAnotherFileIs() throws IOException {
    Path dump =
        Files.writeString(
            directory.resolve("dump"),
            "web | \"main\" #1 prio=5 os_prio=0 tid=0x1 nid=0x1 runnable\nweb | \tat a.B.c(B.java:1)\n");
    assertThat(
            Fork.run(Commands.borescope(directory, "threads", "-").redirectInput(dump.toFile()))
                .out())
        .startsWith("standard input")
        .contains("at a.B.c(B.java:1)", "cannot be ruled out: the dump is cut off");

    Fork.Result wrong = Fork.run(Commands.borescope(directory, "report", "dump"));
    assertThat(wrong.exitCode()).isOne();
    assertThat(wrong.err()).hasLineCount(1).contains("a thread dump; 'borescope threads'");
  }

  private String jcmd(Jdk jdk, Fork jvm, String command) {
    List<String> words = List.of(jdk.tool("jcmd"), "" + jvm.process().pid(), command);
    Fork.Result run = Fork.run(Fork.command(directory, words));
    assertThat(run.exitCode()).as(run.err()).isZero();
    return run.out();
  }

  private void threads(String... files) {
    Object[] words = Stream.concat(Stream.of("threads", "--json"), Stream.of(files)).toArray();
    Fork.Result run = Fork.run(Commands.borescope(directory, words));
    assertThat(run.err()).isEmpty();
    result = JsonValue.parse(run.out());
    namesById =
        result.list("groups").stream()
            .flatMap(group -> group.list("threads").stream())
            .collect(toMap(thread -> thread.text("id"), thread -> thread.text("name")));
  }

  private List<List<String>> deadlocks() {
    return result.list("deadlocks").stream().map(cycle -> names(cycle, "threads")).toList();
  }

  private List<String> names(JsonValue parent, String field) {
    return parent.texts(field).stream().map(namesById::get).toList();
  }
}

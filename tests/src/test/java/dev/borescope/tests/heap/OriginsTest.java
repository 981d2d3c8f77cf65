package dev.borescope.tests.heap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.attach.JsonValue;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.hprof.Hprof;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Suspects with the lines that allocated them. */
class OriginsTest extends HeapTestBase {
  private static final String GROWING = Growing.class.getName();

  /** About 25 samples are then of the visits themselves. */
  private static final int VISITS = 200_000;

  @OnEachJdk
  void aRecordingOfTheRunGivesTheLinesOfSurvivors(Jdk jdk) {
    workload(
        jdk,
        Project.agent("alloc,output=a.bore"),
        Growing.class,
        Integer.toString(VISITS),
        "a.hprof",
        "free");
    JsonValue leaks = heap("leaks a.hprof a.bore");
    // Under G1 the table is too large to be followed, and must get its line all the same.
    assertThat(leaks.texts("warnings")).allMatch(warning -> warning.contains(" arrays "));
    JsonValue visits = leaks.list("suspects").get(0);
    assertThat(visits.text("description"))
        .contains("java.util.ArrayList", GROWING + ".VISITS", "200,000");
    List<JsonValue> origins = visits.list("origins");
    assertThat(origins)
        .extracting(origin -> origin.text("class"))
        .startsWith(GROWING + "$Visit", "byte[]");
    assertThat(origins.subList(0, 2))
        .allMatch(
            origin -> origin.text("line").matches(GROWING + "\\.leak\\(Growing.java:\\d+\\)"));
    assertThat(origins.get(1).number("liveBytes"))
        .isBetween(VISITS * 216L / 2, VISITS * 216L * 3 / 2);
    assertThat(origins).noneMatch(origin -> origin.text("line").contains(".load("));
    assertThat(leaks.list("suspects").get(1).list("origins"))
        .singleElement()
        .matches(origin -> origin.text("line").contains(".load("));
  }

  @Test
  void runningOutOfMemoryBlamesTheFieldAndNotTheLocal() {
    List<String> options =
        List.of(
            Project.agent("alloc,output=a.bore"),
            "-Xmx100m",
            "-XX:+HeapDumpOnOutOfMemoryError",
            "-XX:HeapDumpPath=a.hprof",
            "-XX:+ExitOnOutOfMemoryError");
    assertThat(
            Fork.run(Fork.java(Jdk.current(), directory, options, Growing.class, "9000000"))
                .exitCode())
        .isNotZero();
    assertThat(succeed(command("heap leaks a.hprof a.bore")))
        .contains(GROWING + ".VISITS", "at " + GROWING + ".leak(")
        .doesNotContain("local variable", "same run");
    workload(Jdk.current(), "-Xmx200m", Growing.class, "10000", "early.hprof");
    JsonValue growth = heap("diff early.hprof a.hprof").list("holders").get(0);
    assertThat(growth.text("holder")).isEqualTo(GROWING + ".VISITS");
    assertThat(growth.number("objectsBefore")).isEqualTo(10_000);
  }

  @Test
  void aRecordingOfAnotherRunIsCalledThat() {
    Jdk jdk = Jdk.current();
    workload(jdk, Project.agent("alloc,output=first.bore"), Growing.class, "1000");
    workload(jdk, "-Xmx200m", Growing.class, "1000", "plain.hprof");
    workload(jdk, Project.agent("cpu,output=cpu.bore"), Growing.class, "1000", "recorded.hprof");
    workload(jdk, Project.agent("alloc,output=last.bore"), Growing.class, "1000");
    assertThat(heap("leaks plain.hprof first.bore last.bore").texts("warnings"))
        .anyMatch(warning -> warning.startsWith("first.bore is not of the same run"))
        .anyMatch(warning -> warning.matches("last.bore began .* after the dump.*"));
    assertThat(heap("leaks recorded.hprof first.bore").texts("warnings"))
        .anyMatch(warning -> warning.contains("not of the same run as the dump: it is of process"));
    Fork.Result refused = Fork.run(command("heap leaks plain.hprof cpu.bore"));
    assertThat(refused.exitCode()).isOne();
    assertThat(refused.err()).contains("cpu.bore has no allocations").hasLineCount(1);
  }

  @Test
  void aRecordingThatEndedWellBeforeTheDumpIsCalledThat() throws IOException {
    workload(Jdk.current(), Project.agent("alloc,output=a.bore"), Growing.class, "1000", "a.hprof");
    assertThat(heap("leaks a.hprof a.bore").texts("warnings"))
        .noneMatch(it -> it.contains("ended"));

    // The dump's time follows its format's name and the size of an id.
    Path later = Files.copy(directory.resolve("a.hprof"), directory.resolve("later.hprof"));
    try (RandomAccessFile dump = new RandomAccessFile(later.toFile(), "rw")) {
      dump.seek("JAVA PROFILE 1.0.2".length() + 1 + Integer.BYTES);
      dump.writeLong(System.currentTimeMillis() + 620_000);
    }
    assertThat(heap("leaks later.hprof a.bore").texts("warnings"))
        .anyMatch(
            it -> it.startsWith("The recording of allocation ended 10 minutes before the dump"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "b"})
  void anHprofAgentsDumpHasItsOwnTraces(String format) {
    List<String> agent = List.of("-agentlib:hprof=heap=dump,file=a.hprof,format=" + format);
    succeed(Hprof.java(Jdk.current(), directory, agent, Growing.class, "5000"));
    assertThat(heap("leaks a.hprof --threshold 5").list("suspects").subList(0, 2))
        .extracting(suspect -> suspect.get("allocation").text("line").replaceFirst(":\\d+", ""))
        .containsExactly(GROWING + ".leak(Growing.java)", GROWING + ".load(Growing.java)");
  }
}

package dev.borescope.tests.attach;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A few programs of the corpus, one for each sort of evidence. The benchmark has them all. */
class DiagnoseTest extends AttachTestBase {
  private static final String CLASSES =
      Project.ROOT.resolve("tests/incidents/target/classes").toString();

  @ParameterizedTest
  @CsvSource({
    "jvm.RiskModel, -XX:+UseParallelGC -Xmn8m, safepoint, RiskModel.simulate",
    "jvm.FeatureFlags, -XX:+UseG1GC, deoptimisation, FeatureFlags.",
    "jvm.ColumnTypes, -XX:+UseG1GC, exceptions, ColumnTypes.isNumber",
    "locks.Transfers, -XX:+UseG1GC, deadlock, Transfers.move",
    "locks.ShardBalancer, -XX:+UseG1GC, deadlock, ShardBalancer.handOver",
    "locks.SeatPlanner, -XX:+UseG1GC, lock, SeatPlanner.assign",
    "executors.Newsletter, -XX:+UseG1GC, executor, Newsletter.send",
    "memory.ReportWriter, -XX:+UseG1GC, explicit-gc, ReportWriter.releaseResources",
    "memory.DeviceLinks, -XX:+UseG1GC, threads, DeviceLinks.connect",
    "memory.OffHeapStore, -XX:+UseG1GC, native, OffHeapStore.put"
  })
  void theFirstFindingIsTheCauseAndTheFileHasItToo(
      String program, String flags, String type, String line) {
    try (Fork jvm = Commands.ready(Fork.command(directory, java(Jdk.current(), program, flags)))) {
      Fork.Result result =
          borescope("diagnose", jvm.process().pid(), "--duration", "4s", "-o", "x.bore", "--json");

      List<JsonValue> findings = JsonValue.parse(result.out()).list("findings");
      assertThat(findings).as(result.err()).isNotEmpty();
      assertThat(findings.get(0).text("type")).as(result.out()).isEqualTo(type);
      assertThat(findings.get(0).text("line")).startsWith(line);
      assertThat(JsonValue.parse(borescope("report", "x.bore", "--json").out()).list("findings"))
          .isEqualTo(findings);
    }
  }

  @OnEachJdk
  void noClassIsChangedWhereThatWouldDiscardAllCode(Jdk jdk) throws IOException {
    try (Fork jvm = service(jdk, "-Xmx64m", "-Xlog:redefine+class+load:file=changes.log")) {
      Fork.Result result = borescope("diagnose", jvm.process().pid(), "--duration", "1s");

      boolean isCostly = jdk.feature() <= 21;
      assertThat(result.out().contains("--probes adds them"))
          .as(result.out() + result.err())
          .isEqualTo(isCostly);
      assertThat(read(directory.resolve("changes.log")).isEmpty()).isEqualTo(isCostly);
      assertThat(result.out().lines()).hasSizeLessThan(25);
      awaitIdleAgent(jvm.process().pid());
      List<String> jcmd = List.of(jdk.tool("jcmd"), "" + jvm.process().pid(), "VM.log", "list");
      assertThat(Fork.run(Fork.command(directory, jcmd)).out())
          .contains("changes.log")
          .doesNotContain("borescope");
      assertUnharmed(jvm);
    }
  }

  @Test
  void theDormantAgentOrTheFlagAllowsProbes() {
    try (Fork prepared = service(Jdk.current(), "-Xmx64m", Project.agent("dormant"));
        Fork plain = service(Jdk.current(), "-Xmx64m")) {
      assertThat(
              borescope("diagnose", prepared.process().pid(), "--duration", "0.3s", "--json").out())
          .contains("\"probes\":true");
      assertThat(
              borescope(
                      "diagnose", plain.process().pid(), "--duration", "0.3s", "--json", "--probes")
                  .out())
          .contains("\"probes\":true");
    }
  }

  @Test
  void aHealthyCommandGetsWhatWasCheckedAndNoFinding() {
    List<String> words = new ArrayList<>(List.of("diagnose", "--"));
    words.addAll(java(Jdk.current(), "healthy.Housekeeping", "-Dincident.seconds=3"));
    Fork.Result result = borescope(words.toArray());

    assertThat(result.exitCode()).isZero();
    assertThat(result.err())
        .contains("None. Checked: hot methods, SQL,", "deadlocks", "report borescope-");
  }

  @Test
  void aDurationIsRefusedForACommand() {
    Fork.Result result = borescope("diagnose", "--duration", "1s", "--", "true");

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains("Ctrl-C").hasLineCount(1);
  }

  private static List<String> java(Jdk jdk, String program, String flags) {
    List<String> command = new ArrayList<>(List.of(jdk.tool("java"), "-Xmx256m", "-cp", CLASSES));
    command.addAll(List.of(flags.split(" ", -1)));
    command.add("com.acme.incidents." + program);
    return command;
  }
}

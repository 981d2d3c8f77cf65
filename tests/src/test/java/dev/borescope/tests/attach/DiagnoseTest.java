package dev.borescope.tests.attach;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.borescope.internal.formats.ProfileFiles;
import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Timeline;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.workloads.Sessions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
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

  /** Both fill the old generation at the same rate. Each JDK has another collector. */
  @OnEachJdk
  void aLeakIsNamedByItsFieldAndACacheIsNoLeak(Jdk jdk) {
    String collector = jdk.feature() == 17 ? "G1" : jdk.feature() == 21 ? "Parallel" : "Serial";
    List<String> flags =
        List.of(
            "-Xms512m",
            "-Xmx512m",
            "-Xmn16m",
            "-XX:MaxTenuringThreshold=0",
            "-XX:+Use" + collector + "GC");
    try (Fork leak = Commands.ready(Fork.java(jdk, directory, flags, Sessions.class, "1000000"));
        Fork cache = Commands.ready(Fork.java(jdk, directory, flags, Sessions.class, "2000"));
        Fork ofLeak = diagnose(leak);
        Fork ofCache = diagnose(cache)) {
      assertThat(JsonValue.parse(ofLeak.await().out()).list("findings"))
          .filteredOn(it -> it.text("type").equals("heap"))
          .singleElement()
          .satisfies(it -> assertThat(it.text("text")).contains("into Sessions.open,"))
          .satisfies(it -> assertThat(it.text("line")).startsWith("Sessions.begin("));
      JsonValue quiet = JsonValue.parse(ofCache.await().out());
      assertThat(quiet.list("findings")).noneMatch(it -> it.text("type").equals("heap"));
      Profiles recorded = new Profiles(new Timeline());
      ProfileFiles.readInto(recorded, directory.resolve(quiet.text("output")));
      Events kept = recorded.timeline().of(recorded.of(JvmKinds.KEPT));
      assertThat(
              IntStream.range(0, kept.size())
                  .filter(it -> kept.label(it).endsWith("Sessions.open"))
                  .mapToLong(kept::value))
          .hasSizeGreaterThan(1)
          .allSatisfy(bytes -> assertThat(bytes).isCloseTo(20_200_000L, withinPercentage(10)));
    }
  }

  private Fork diagnose(Fork jvm) {
    return new Fork(
        Commands.borescope(
            directory, "diagnose", jvm.process().pid(), "--duration", "6s", "--json"));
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
  void whatCannotBeRecordedIsLeftOutAndSaid() {
    // The walker does not run with these checks, and native memory needs it.
    try (Fork jvm = service(Jdk.current(), "-Xmx64m", "-Xcheck:jni")) {
      Fork.Result result = borescope("diagnose", jvm.process().pid(), "--duration", "0.5s");

      assertThat(result.exitCode()).as(result.err()).isZero();
      assertThat(result.out().replaceAll("\\s+", " "))
          .contains("Not checked: native memory needs")
          .doesNotContain(", native memory,");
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
  void aNumberAmongACommandsArgumentsIsNotTakenForAPid() {
    Fork.Result result = borescope("diagnose", "-o", "x.bore", "echo", "--json", "8080");

    assertThat(result.out()).isEqualTo("--json 8080\n");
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

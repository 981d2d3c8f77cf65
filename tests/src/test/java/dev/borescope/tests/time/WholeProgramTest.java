package dev.borescope.tests.time;

import static dev.borescope.tests.time.KnownCalls.ROUNDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.internal.report.Summary;
import dev.borescope.internal.report.TerminalReport;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With {@code time=*}, every call counts once under its innermost callers, and time is sampled. */
@SharesMachine
class WholeProgramTest {
  private static final String CUT = "[broken: callers beyond a depth of 3];";

  @TempDir Path directory;

  @OnEachJdk
  void callsAreExactAtADepthAndTimeComesFromSamples(Jdk jdk) {
    Timed run = Timed.run(jdk, directory, "*,depth=3", WholeProgram.class);
    long pools = jdk.feature() >= 21 ? 2 : 1;
    Map<String, Long> calls = run.byContext(Kind.CALLS);
    assertThat(calls)
        .containsEntry("main;main;hot", (long) KnownCalls.HOT_CALLS)
        // After exits by exception, some of them out of super().
        .containsEntry("main;main;afterFailure", (long) ROUNDS)
        .containsEntry(CUT + "passesOn;passesOn;fails", (long) ROUNDS)
        .containsEntry(CUT + "Child;Parent;fails", (long) ROUNDS)
        .containsEntry(CUT + "expect;lambda;Sized", (long) ROUNDS)
        .containsEntry(CUT + "main;locked;afterFailure", (long) ROUNDS)
        .containsEntry(CUT + "main;withLambda;lambda", 2L * ROUNDS)
        // The 1,973 calls for the fifteenth number, less the three of its first two levels.
        .containsEntry(CUT + "fibonacci;fibonacci;fibonacci", 1970L)
        .containsEntry(CUT + "lambda;task;step", pools * WholeProgram.THREADS * WholeProgram.STEPS)
        .containsEntry(CUT + "tokenize;countTokens;scanToken", 2L * WholeProgram.JDK_CALLS);
    assertThat(calls.keySet()).allMatch(it -> it.replace(CUT, "").split(";", -1).length <= 3);
    assertThat(Samples.read(run.file(), Kind.CALLS).rows())
        .noneMatch(row -> row.thread().startsWith("borescope"));
    assertThat(run.skipped()).containsEntry("java.lang.Runtime.gc", "native");

    Samples time = Samples.read(run.file(), Kind.TIME);
    long truth = run.number(run.output().size() - 1);
    assertThat(time.under("WholeProgram.heavy").value()).isCloseTo(truth, withinPercentage(15));
    assertThat(run.times(".heavy").total()).isEqualTo(time.under("WholeProgram.heavy").value());
    assertThat(run.byContext(Kind.TIME).get("main;heavy;spin")).isGreaterThan(truth * 3 / 4);
    assertThat(time.under("WholeProgram.idle").millis()).isLessThan(100);
    assertThat(time.rows()).noneMatch(row -> row.toString().contains("borescope.internal"));

    Profiles profiles = new Profiles();
    BoreReader.readInto(profiles, run.file());
    assertThat(profiles.kinds()).containsExactly(Kind.TIME, Kind.CALLS);
    assertThat(TerminalReport.full(Summary.of(profiles.of(Kind.TIME))))
        .contains("calls are exact; times are sampled CPU time", "Sampling error")
        .containsPattern("\n +1 +\\d+ ms +\\d+ ms  \\S+WholeProgram.heavy\n");
  }

  @Test
  void theCountersOwnTablesAreNotTakenForALeak() {
    Path shop = Project.ROOT.resolve("examples/target/shop.jar");
    Fork.Result result =
        Fork.run(
            Commands.borescope(
                directory,
                "run",
                "--time",
                "*",
                "--depth",
                "4",
                "-o",
                "a.bore",
                "--",
                Jdk.current().tool("java"),
                "-Xmx99m",
                "-jar",
                shop,
                "3"));

    assertThat(result.err()).contains("Shop.").doesNotContain("leak");
  }

  @Test
  void contextsAreWholeUntilThereIsNoRoomAndCountsStayExact() {
    List<String> flags = List.of("-Xmx48m", "-XX:TieredStopAtLevel=1");
    Timed run = Timed.run(Jdk.current(), directory, "*", flags, Extremes.class, "contexts");
    assertThat(run.byContext(Kind.CALLS))
        .containsEntry("main;timedLeft;timedLeft;timedLeft;timedLeft;timedLeft", 1L)
        .containsKey("[broken: too many calling contexts];timedRight;timedLeft");
    long calls = run.times(".timedLeft").calls() + run.times(".timedRight").calls();
    assertThat(calls).isEqualTo(run.number(0));
    assertThat(Samples.read(run.file(), Kind.CALLS).source().warnings())
        .anyMatch(warning -> warning.contains("--depth"));
  }

  @Test
  void stackOverflowsReachTheApplicationAndLeaveItsContextRight() {
    List<String> flags = List.of("-Xss512k", "-XX:TieredStopAtLevel=1");
    Timed run = Timed.run(Jdk.current(), directory, "*", flags, Extremes.class, "stack");
    assertThat(run.number(0)).isEqualTo(Extremes.OVERFLOWS);
    assertThat(run.byContext(Kind.CALLS))
        .containsEntry("main;overflowStack;timedDescend", (long) Extremes.OVERFLOWS)
        .containsEntry("main;timedLast", 1L)
        .containsKey("[broken: deeper than 2048 counted calls];timedDescend;timedDescend");
  }
}

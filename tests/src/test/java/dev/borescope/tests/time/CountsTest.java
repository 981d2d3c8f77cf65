package dev.borescope.tests.time;

import static dev.borescope.tests.time.KnownCalls.ROUNDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.borescope.internal.model.Kind;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every call counts once, under the timed methods that led to it. */
@SharesMachine
class CountsTest {
  @TempDir Path directory;

  @OnEachJdk
  void exceptionsRecursionConstructorsAndLambdasCountExactly(Jdk jdk) {
    Timed run = Timed.run(jdk, directory, "KnownCalls$Timed*", KnownCalls.class);
    Map<String, Long> expected = new TreeMap<>();
    expected.put("hot", (long) KnownCalls.HOT_CALLS);
    expected.put("Source", 1L);
    expected.put("<clinit>", 1L);
    expect(expected, 1, "passesOn", "passesOn;passesOn", "passesOn;passesOn;passesOn");
    expect(expected, 1, "passesOn;passesOn;passesOn;fails", "Child;fails", "Child;Parent;fails");
    expect(expected, 1, "Sized", "afterFailure", "Filled", "withLambda", "get");
    expect(expected, 1, "locked", "locked;fails", "locked;afterFailure");
    expect(expected, 2, "Child;Argument", "Child;Parent", "Filled;add", "withLambda;lambda");
    expect(expected, 3, "Child");
    expectFibonacci(expected, "fibonacci", 15);

    assertThat(run.byContext(Kind.CALLS)).isEqualTo(expected);
    assertThat(run.timings().methods().values())
        .allSatisfy(times -> assertThat(times.ended()).isEqualTo(times.calls()));
    assertThat(run.skipped()).isEmpty();
    String plain = Fork.run(Fork.java(jdk, directory, List.of(), KnownCalls.class)).out();
    assertThat(run.output()).containsExactly(plain.strip());
  }

  @OnEachJdk
  void platformThreadsLoseNoCall(Jdk jdk) {
    Timed run = manyThreads(jdk, List.of(), "platform", 100, 20_000);
    assertThat(run.byContext(Kind.CALLS)).isEqualTo(Map.of("task", 100L, "task;step", 2_000_000L));
  }

  @OnEachJdk
  void virtualThreadsKeepTheirContextsAcrossCarriers(Jdk jdk) {
    assumeTrue(jdk.feature() >= 21);
    Timed run = manyThreads(jdk, List.of("-Xmx512m"), "virtual", 20_000, 20);
    assertThat(run.byContext(Kind.CALLS)).isEqualTo(Map.of("task", 20_000L, "task;step", 400_000L));
    assertThat(run.times(".task").ended()).isEqualTo(20_000);
  }

  @OnEachJdk
  void threadsBeyondTheLimitOnMemoryAreStillCounted(Jdk jdk) {
    assumeTrue(jdk.feature() >= 21);
    Timed run = manyThreads(jdk, List.of("-Xmx60m"), "virtual", 15_000, 2);
    assertThat(run.byContext(Kind.CALLS))
        .containsKey("[broken: too many threads in timed methods];task");
    assertThat(run.times(".task").calls()).isEqualTo(15_000);
    assertThat(run.times(".step").calls()).isEqualTo(30_000);
  }

  @OnEachJdk
  void classesOfTheJdkCountAndWhatCannotIsListed(Jdk jdk) {
    String methods =
        "java.util.StringTokenizer,java.util.List*,System,Math,Object,Extremes.callJdk,"
            + "com.shop.Nothing,Extremes.absent";
    Timed run = Timed.run(jdk, directory, methods, Extremes.class, "jdk");
    assertThat(run.number(0)).isEqualTo(2L * Extremes.JDK_CALLS);
    assertThat(run.byContext(Kind.CALLS))
        .containsEntry("callJdk;countTokens", (long) Extremes.JDK_CALLS)
        .containsEntry("callJdk;countTokens;scanToken", 2L * Extremes.JDK_CALLS);
    assertThat(run.timings().unmatchedPatterns())
        .containsExactly("com.shop.Nothing", "Extremes.absent");
    Map<String, String> skipped = run.skipped();
    assertThat(skipped).containsEntry("java.lang.System.mapLibraryName", "native");
    assertThat(skipped.get("java.lang.Math.max")).contains("JIT compiler replaces");
    assertThat(skipped).containsKey("java.lang.Object.*").doesNotContainKey("java.util.List.size");
  }

  @Test
  void contextsBeyondTheLimitOnMemoryAreCountedByMethod() {
    Timed run = extremes(Jdk.current(), "contexts");
    assertThat(run.byContext(Kind.CALLS))
        .containsKey("[broken: too many calling contexts];timedLeft");
    long calls = run.times(".timedLeft").calls() + run.times(".timedRight").calls();
    assertThat(calls).isEqualTo(run.number(0));
  }

  @Test
  void deepRecursionIsCountedBeyondTheDeepestContext() {
    Timed run = extremes(Jdk.current(), "depth");
    assertThat(run.byContext(Kind.CALLS))
        .containsEntry(
            "[broken: deeper than 2048 timed calls];timedDescend", Extremes.DEPTH - 2048L);
    assertThat(run.times(".timedDescend").total()).isEqualTo(run.times(".timedDescend").max());
  }

  @OnEachJdk
  void stackOverflowsReachTheApplicationAndLeaveNoCallOpen(Jdk jdk) {
    Timed run = extremes(jdk, "stack");
    assertThat(run.number(0)).isEqualTo(Extremes.OVERFLOWS);
    assertThat(run.byContext(Kind.CALLS))
        .containsEntry("timedDescend", (long) Extremes.OVERFLOWS)
        .containsEntry("timedLast", 1L);
  }

  @Test
  void aFullHeapLosesNoCall() {
    Timed run = extremes(Jdk.current(), "heap");
    assertThat(run.byContext(Kind.CALLS))
        .isEqualTo(Map.of("timedAllocate", run.number(0) + 1, "timedLast", 1L));
  }

  @Test
  void aLoaderThatHidesTheProbeKeepsItsClassesAsTheyAre() {
    Timed run = extremes(Jdk.current(), "loader");
    assertThat(run.number(0)).isEqualTo(42);
    assertThat(run.skipped().get(Extremes.Sealed.class.getName() + ".timedAnswer"))
        .contains("class loader");
  }

  private Timed extremes(Jdk jdk, String limit) {
    List<String> flags = List.of("-Xmx48m", "-Xss512k");
    return Timed.run(jdk, directory, "Extremes*.timed*", flags, Extremes.class, limit);
  }

  private Timed manyThreads(Jdk jdk, List<String> flags, String kind, int threads, int calls) {
    String methods = "ManyThreads.task,ManyThreads.step";
    return Timed.run(
        jdk, directory, methods, flags, ManyThreads.class, kind, "" + threads, "" + calls);
  }

  private static void expect(Map<String, Long> expected, long perRound, String... contexts) {
    for (String context : contexts) {
      expected.put(context, perRound * ROUNDS);
    }
  }

  private static void expectFibonacci(Map<String, Long> expected, String context, int n) {
    expected.merge(context, 1L, Long::sum);
    if (n >= 2) {
      expectFibonacci(expected, context + ";fibonacci", n - 1);
      expectFibonacci(expected, context + ";fibonacci", n - 2);
    }
  }
}

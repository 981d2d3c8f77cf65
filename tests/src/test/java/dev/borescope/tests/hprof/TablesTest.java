package dev.borescope.tests.hprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.hprof.TextFile.Row;
import dev.borescope.tests.hprof.TextFile.Section;
import dev.borescope.tests.workloads.LargeArrays;
import java.nio.file.Files;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The figures in each table, against what {@link Zoo} is known to do. */
class TablesTest extends HprofTestBase {

  @OnEachJdk
  void sitesAreExactAndMonitorTimeIsRight(Jdk jdk) throws Exception {
    TextFile file = profile(jdk, "heap=sites,monitor=y,thread=y,cutoff=0", "mix 400");

    Section sites = file.only("SITES");
    assertThat(sites.count(Row::isChained)).isEqualTo(Zoo.KEPT_NODES + Zoo.DROPPED_NODES);
    assertThat(sites.live(Row::isChained)).isEqualTo(Zoo.KEPT_NODES);
    assertThat(sites.where(Row::isBuffers))
        .singleElement()
        .returns(20 * 4112L, Row::bytes)
        .returns(5 * 4112L, Row::liveBytes)
        .returns("main", row -> row.trace().thread());
    assertThat(sites.where(row -> row.name().equals(NODE))).allMatch(Row::isChained);
    assertThat(file.text).doesNotContain("dev.borescope.internal");
    assertThat(file.traces.values()).doesNotHaveDuplicates();

    Section blocked = file.only("MONITOR TIME");
    for (String lock : List.of("java.lang.Object", "java.util.concurrent.locks.ReentrantLock")) {
      Predicate<Row> ofLock =
          row -> row.name().equals(lock + " (Java)") && row.trace().thread().startsWith("on-");
      assertThat(blocked.count(ofLock)).as(lock).isEqualTo(1);
      assertThat(blocked.total() * blocked.percent(ofLock) / 100).as(lock).isBetween(395.0, 4000.0);
    }
    String waiter = file.serialOf("waiter?TRACE 1:");
    assertThat(file.text)
        .containsSubsequence(
            "WAIT: MONITOR Ljava/lang/Object;, timeout=0, thread " + waiter,
            "WAITED: MONITOR Ljava/lang/Object;",
            "THREAD END (id = " + waiter)
        .containsPattern("time_waited=([4-9]\\d\\d|\\d{4}), thread " + waiter);
  }

  @Test
  void theOriginalCountsTheSameObjects() throws Exception {
    Fork.run(zoo(original(), "heap=sites,cutoff=0", "mix 1"));
    // It lets a thread's name break the line.
    String text = Files.readString(directory.resolve("java.hprof.txt")).replace("waiter\n", "");
    Section theirs = new TextFile(text).only("SITES");
    Section ours = profile(Jdk.current(), "heap=sites,cutoff=0", "mix 1").only("SITES");

    for (Predicate<Row> which : List.<Predicate<Row>>of(Row::isChained, Row::isBuffers)) {
      assertThat(ours.count(which)).isEqualTo(theirs.count(which)).isPositive();
      assertThat(ours.where(which).stream().mapToLong(Row::bytes).sum())
          .isEqualTo(theirs.where(which).stream().mapToLong(Row::bytes).sum());
    }
    assertThat(ours.lines().subList(0, 2)).isEqualTo(theirs.lines().subList(0, 2));
  }

  @OnEachJdk
  void sitesCountWhatTheCompilerWouldRemoveAndWhatNoBytecodeMakes(Jdk jdk) throws Exception {
    String options = "heap=sites,cutoff=0,depth=2 -Xbatch -XX:+UseSerialGC";
    Section sites = profile(jdk, options, "fleeting 300000").only("SITES");

    assertThat(sites.count(row -> row.name().equals(ZOO + "$Fleeting"))).isEqualTo(300_000);
    assertThat(sites.live(row -> row.name().equals("int[][]") && row.trace().has("Object.clone")))
        .isEqualTo(1);
  }

  @Test
  void sitesAreExactWithoutTheWalkerAndWithNoFrames() throws Exception {
    TextFile checked = profile(Jdk.current(), "heap=all,cutoff=0 -Xcheck:jni", "mix 1");
    assertThat(checked.only("SITES").live(Row::isChained)).isEqualTo(Zoo.KEPT_NODES);

    TextFile flat = profile(Jdk.current(), "heap=sites,cpu=samples,depth=0", "mix 50");
    assertThat(flat.only("SITES").live(row -> row.name().equals(NODE))).isEqualTo(Zoo.KEPT_NODES);
    assertThat(flat.traces.keySet()).containsExactly("300000");
    assertThat(flat.only("CPU SAMPLES").lines()).isEmpty();
  }

  @OnEachJdk
  void largeArraysAreLeftToG1AndStillFoundAlive(Jdk jdk) throws Exception {
    List<String> options =
        List.of("-Xmx256m", "-XX:+UseG1GC", "-agentlib:hprof=heap=sites,cutoff=0,depth=2");
    Fork.Result result = Fork.run(Hprof.java(jdk, directory, options, LargeArrays.class));

    assertThat(result.out()).as("full collections").isEqualTo("0\n");
    Section sites = text().only("SITES");
    Predicate<Row> dropped = row -> row.trace().has("LargeArrays.drop");
    assertThat(sites.count(dropped)).isEqualTo(LargeArrays.DROPPED);
    assertThat(sites.live(dropped)).isZero();
    assertThat(sites.live(row -> row.trace().has("LargeArrays.keep"))).isEqualTo(LargeArrays.KEPT);
  }

  @OnEachJdk
  void sampledSitesEstimate(Jdk jdk) throws Exception {
    Fork.run(zoo(jdk, "heap=sites,sampled=y", "keep 8000000"));

    Section sites = text().only("SITES");
    assertThat(sites.count(Row::isChained)).isBetween(6_000_000L, 10_000_000L);
    assertThat(sites.live(Row::isChained)).isEqualTo(sites.count(Row::isChained));
  }

  @OnEachJdk
  void samplesSkipIdleThreadsAndSeeAnInterruptedOne(Jdk jdk) throws Exception {
    String options = "cpu=samples,thread=y,depth=100,interval=2,cutoff=0";
    long cpuNanos = Long.parseLong(Fork.run(zoo(jdk, options, "idle 1000")).out().strip());
    TextFile file = text();

    Section samples = file.only("CPU SAMPLES");
    assertThat(samples.count(row -> true)).isEqualTo(samples.total());
    Predicate<Row> busy =
        row -> row.trace().thread().equals("interrupted-busy") && row.trace().has("Zoo.spin");
    assertThat(samples.count(busy)).isCloseTo(cpuNanos / 2_000_000, withinPercentage(8));
    assertThat(samples.count(row -> row.trace().thread().startsWith("in-"))).isLessThan(15);
    assertThat(file.traces.values()).doesNotHaveDuplicates();
  }

  @Test
  void linenoAndCutoffShapeTheTable() throws Exception {
    TextFile file =
        profile(Jdk.current(), "cpu=y,lineno=n,depth=1,interval=1,cutoff=0.2", "mix 400");

    Section samples = file.only("CPU SAMPLES");
    assertThat(samples.rows().get(0).trace().frames())
        .containsExactly(ZOO + ".fib(Zoo.java:Unknown line)");
    assertThat(samples.rows()).allMatch(row -> row.percent() >= 20);
    assertThat(samples.count(row -> true)).isLessThan(samples.total());
  }

  @OnEachJdk
  void timesCountEveryCallAndLeaveOutWaiting(Jdk jdk) throws Exception {
    Section time =
        profile(jdk, "cpu=times,cutoff=0,depth=2,interval=1", "mix 600").only("CPU TIME (ms)");

    assertThat(
            time.where(row -> row.name().equals(ZOO + ".fail")).stream()
                .collect(Collectors.toMap(row -> row.trace().frames().get(1), Row::count)))
        .hasEntrySatisfying(frameOf("fail"), count -> assertThat(count).isEqualTo(300))
        .hasEntrySatisfying(frameOf("mix"), count -> assertThat(count).isEqualTo(100));
    assertThat(time.count(row -> row.name().equals(ZOO + ".chain"))).isEqualTo(21);
    assertThat(time.count(row -> row.name().equals("java.util.ArrayList.add"))).isPositive();
    assertThat(time.percent(row -> row.name().equals(ZOO + ".fib"))).isPositive();
    assertThat(time.percent(row -> row.name().endsWith(".wait") || row.name().endsWith(".park")))
        .isLessThan(20);
  }

  @OnEachJdk
  void byDefaultEveryMethodHasARowThoughNoSampleMetIt(Jdk jdk) throws Exception {
    assertThat(Fork.run(zoo(jdk, "cpu=times", "bench 400")).exitCode()).isZero();
    Section time = text().only("CPU TIME (ms)");

    // Beside millions of calls of fib, these are far below the cutoff by time and by count.
    assertThat(time.count(row -> row.name().equals(ZOO + ".bench"))).isOne();
    assertThat(time.count(row -> row.name().equals(ZOO + ".<clinit>"))).isOne();
    long rounds = time.count(row -> row.name().equals(ZOO + ".round"));
    assertThat(time.count(row -> row.name().equals(ZOO + ".chain"))).isEqualTo(rounds);
    // The optimising compiler would otherwise take these calls away.
    assertThat(
            time.count(
                row ->
                    row.name().equals("java.lang.Integer.valueOf")
                        && row.trace().frames().get(1).startsWith(ZOO + ".round")))
        .isEqualTo(200 * rounds);

    assertThat(Fork.run(zoo(jdk, "cpu=times,cutoff=0.05", "bench 400")).exitCode()).isZero();
    Section cut = text().only("CPU TIME (ms)");
    assertThat(cut.rows())
        .extracting(Row::name)
        .contains(ZOO + ".fib")
        .doesNotContain(ZOO + ".<clinit>")
        .hasSizeLessThan(41);
  }

  @Test
  void theOptimisingCompilerWorksAgainOnceTheJdkHasItsProbes() {
    List<String> flags = List.of("-agentlib:hprof=cpu=times", "-XX:+PrintCompilation", "-Xbatch");
    Fork.Result result =
        Fork.run(Hprof.java(Jdk.current(), directory, flags, Zoo.class, "bench", "2000"));

    assertThat(result.out()).containsPattern(" 4 +" + ZOO + "::fib ");
  }

  @Test
  void theOldFormatHasCallersAndNothingElse() throws Exception {
    Fork.run(zoo(Jdk.current(), "cpu=old,interval=1", "mix 300"));

    List<String> lines = Files.readAllLines(directory.resolve("java.hprof.txt"));
    assertThat(lines.get(0)).isEqualTo("count callee caller time");
    assertThat(lines.subList(1, lines.size()))
        .allMatch(line -> line.matches("\\d+ \\S+ (\\S+|<unknown caller>) \\d+"))
        .anyMatch(line -> line.startsWith("100 " + ZOO + ".fail(I)V " + ZOO + ".mix(I)V "))
        .anyMatch(line -> line.matches("1 \\S+Zoo.main\\S+ <unknown caller> [1-9]\\d*"))
        .map(line -> -Long.parseLong(line.split(" ", -1)[0]))
        .isSorted();
  }

  /** In CPU TIME a frame has its method's first line. */
  private static String frameOf(String method) throws Exception {
    List<String> source =
        Files.readAllLines(
            Project.ROOT.resolve("tests/src/main/java/" + ZOO.replace('.', '/') + ".java"));
    int index = 0;
    while (!source.get(index).contains("static void " + method + "(")) {
      index++;
    }
    return ZOO + "." + method + "(Zoo.java:" + (index + 2) + ")";
  }
}

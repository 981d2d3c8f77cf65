package dev.borescope.tests.alloc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.borescope.internal.model.Kind;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.attach.JsonValue;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.workloads.Burst;
import dev.borescope.tests.workloads.Garbage;
import dev.borescope.tests.workloads.LargeArrays;
import dev.borescope.tests.workloads.Replaced;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Following sampled objects: what it must not do to the collector, and how files add up. */
@SharesMachine
class LiveTest {
  @TempDir Path directory;

  /** With no ageing, whatever the agent has kept through one collection is old at the next. */
  @ParameterizedTest
  @CsvSource({"Serial, young", "Parallel, young", "G1, young", "Z, whole", "Shenandoah, whole"})
  void aJvmThatHaltsRightAfterACollectionHasAllThatOutlivedItAndNoGarbage(
      String collector, String collection) {
    List<String> options =
        new ArrayList<>(List.of("-Xms512m", "-Xmx512m", "-XX:+Use" + collector + "GC"));
    if (collection.equals("young")) {
      options.addAll(List.of("-Xmn32m", "-XX:MaxTenuringThreshold=0"));
    }
    run(Jdk.current(), options, "live", Burst.class, collection);

    Samples all = Samples.read(directory.resolve("x.bore"), Kind.ALLOC);
    Samples live = Samples.read(directory.resolve("x.bore"), Kind.LIVE);
    assertThat(live.under("Burst.keep").value())
        .isPositive()
        .isEqualTo(all.under("Burst.keep").value());
    // One sample may be in the program's hands as a collection begins.
    assertThat(live.under("Burst.drop").value()).isLessThan(2 << 20);
  }

  @OnEachJdk
  void g1FreesLargeArraysEarlyAndTheReportSaysThatLiveLacksThem(Jdk jdk) {
    List<String> options = List.of("-Xmx256m", "-XX:+UseG1GC");
    assertThat(run(jdk, options, "alloc", LargeArrays.class)).containsExactly(0L);

    Samples live = Samples.read(directory.resolve("x.bore"), Kind.LIVE);
    assertThat(live.under("LargeArrays.drop").rows()).isEmpty();
    assertThat(live.source().warnings()).singleElement().asString().contains("512 KiB", "--live");
    assertThat(Samples.read(directory.resolve("x.bore"), Kind.ALLOC).under(".drop").value())
        .isCloseTo((long) LargeArrays.DROPPED * LargeArrays.BYTES, withinPercentage(1));
  }

  @Test
  void liveFollowsThemAllTheSame() {
    run(Jdk.current(), List.of("-Xmx256m", "-XX:+UseG1GC"), "live", LargeArrays.class);

    Samples live = Samples.read(directory.resolve("x.bore"), Kind.LIVE);
    assertThat(live.source().warnings()).isEmpty();
    assertThat(live.under("LargeArrays.keep").value())
        .isCloseTo((long) LargeArrays.KEPT * LargeArrays.BYTES, withinPercentage(1));
  }

  @OnEachJdk
  void generationalZgcPromotesNoGarbage(Jdk jdk) {
    assumeTrue(jdk.feature() >= 21);
    List<String> options = new ArrayList<>(List.of("-Xms512m", "-Xmx512m", "-XX:+UseZGC"));
    if (jdk.feature() < 24) {
      options.add("-XX:+ZGenerational");
    }
    long oldPeak = run(jdk, options, "alloc", Garbage.class, "trees", "600").get(2);

    // A tree is 2.6 MB, and following its nodes fills the heap.
    assertThat(oldPeak).isLessThan(64 << 20);
    Samples live = Samples.read(directory.resolve("x.bore"), Kind.LIVE);
    assertThat(live.rows()).isEmpty();
    assertThat(live.source().warnings()).anyMatch(it -> it.contains("generational ZGC"));
    List<String> report = List.of(Project.LAUNCHER.toString(), "report", "--kind=live", "x.bore");
    assertThat(Fork.run(Fork.command(directory, report)).out())
        .contains("Live memory was not measured")
        .doesNotContain("0 B still");
  }

  @Test
  void eachRotatedFileHasAllThatIsLiveAndAMergeCountsItOnce() throws IOException {
    long truth = run(Jdk.current(), List.of("-Xmx512m"), "alloc,rotate=1s", Replaced.class).get(0);
    List<Path> files;
    try (Stream<Path> listed = Files.list(directory)) {
      files = listed.sorted(Comparator.comparing(this::start).reversed()).toList();
    }
    assertThat(files).hasSizeGreaterThan(2);

    // About 100 samples for each, so four standard errors.
    Samples last = Samples.read(files.get(0), Kind.LIVE);
    assertThat(last.under("Replaced.keep").value()).isCloseTo(truth, withinPercentage(40));
    assertThat(last.under("Replaced.replace").value()).isCloseTo(truth, withinPercentage(40));
    assertThat(last.under("Replaced.keep").rows())
        .allMatch(row -> row.toString().matches(".*main;.*keep;.*fill \\d+"));

    assertThat(reported(files)).isEqualTo(last.value());
    assertThat(reported(files, "--thread", "*")).isEqualTo(last.value());
    // Just before the last file begins, the one before it counts. A start is rounded down to the
    // millisecond, so that one's last frees can come after it.
    String end = start(files.get(0)).toString();
    assertThat(reported(files, "--to", end))
        .isGreaterThan(truth)
        .isEqualTo(reported(List.of(files.get(1)), "--to", end));
    String later = start(files.get(0)).plusMillis(10).toString();
    assertThat(reported(List.of(files.get(1)), "--to", later))
        .isCloseTo(Samples.read(files.get(1), Kind.LIVE).value(), withinPercentage(1));
  }

  private Instant start(Path file) {
    return Samples.read(file, Kind.LIVE).source().start();
  }

  private long reported(List<Path> files, String... flags) {
    List<String> command = new ArrayList<>(List.of(Project.LAUNCHER.toString(), "report"));
    command.addAll(List.of("--json", "--kind", "live"));
    command.addAll(List.of(flags));
    files.forEach(file -> command.add(file.toString()));
    Fork.Result result = Fork.run(Fork.command(directory, command));
    assertThat(result.exitCode()).as(result.err()).isZero();
    return JsonValue.parse(result.out()).number("bytes");
  }

  private List<Long> run(
      Jdk jdk, List<String> flags, String recorders, Class<?> main, String... arguments) {
    List<String> options = new ArrayList<>(flags);
    options.add(Project.agent(recorders + ",output=x.bore"));
    Fork.Result result = Fork.run(Fork.java(jdk, directory, options, main, arguments));
    assertThat(result.err()).isEmpty();
    return result.out().lines().map(Long::valueOf).toList();
  }
}

package dev.borescope.tests.gc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.Gauges;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.workloads.KnownPauses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@SharesMachine
class PauseTest {
  @TempDir Path directory;

  private final Timeline timeline = new Timeline();
  private final Profiles profiles = new Profiles(timeline);

  @OnEachJdk
  void everyPauseHasItsTimeAndCause(Jdk jdk) {
    List<Long> millis = record(jdk, "-XX:+UseG1GC");

    List<Pause> full =
        timeline.pauses().stream().filter(it -> it.collector().equals("Full collection")).toList();
    assertThat(full).hasSize(KnownPauses.BURST);
    for (int round = 0; round < full.size(); round++) {
      Pause pause = full.get(round);
      assertThat(pause.count()).isOne();
      assertThat(pause.cause()).isEqualTo("System.gc()");
      assertThat(pause.heapBytes()).isBetween((long) KnownPauses.KEPT_BYTES, pause.heapLimit());
      // The recording's start is known only to a millisecond, and its two clocks are read in turn.
      assertThat(pause.start() / 1_000_000).isGreaterThan(millis.get(2 * round) - 20);
      assertThat((pause.start() + pause.nanos()) / 1_000_000)
          .isLessThan(millis.get(2 * round + 1) + 20);
    }
    assertThat(timeline.of(profiles.of(Kind.CPU)).isWhole()).isTrue();
  }

  static Stream<Arguments> collectors() {
    return Jdk.all().stream()
        .flatMap(
            jdk ->
                Stream.of("Serial", "Parallel", "G1", "Z", "Shenandoah")
                    .map(it -> Arguments.of(jdk, it)));
  }

  /** The JVM's log in a file is the witness. */
  @ParameterizedTest
  @MethodSource("collectors")
  void withoutCountersEverySafepointAndEachCallerIsKnown(Jdk jdk, String collector)
      throws IOException {
    record(jdk, "-XX:+Use" + collector + "GC", "-XX:-UsePerfData", "-Xlog:safepoint:file=own.log");

    Events safepoints = timeline.of(profiles.of(JvmKinds.SAFEPOINTS));
    List<String> recorded =
        IntStream.range(0, safepoints.size())
            .mapToObj(at -> safepoints.label(at) + safepoints.value(at))
            .toList();
    List<String> logged =
        Pattern.compile("Safepoint \"(\\w+)\".*Total: (\\d+)")
            .matcher(Files.readString(directory.resolve("own.log")))
            .results()
            .map(it -> it.group(1) + it.group(2))
            .toList();
    assertThat(recorded).hasSizeGreaterThanOrEqualTo(KnownPauses.BURST);
    assertThat(logged).containsSequence(recorded);
    assertThat(timeline.pauses()).hasSizeGreaterThanOrEqualTo(KnownPauses.BURST);
    assertThat(
            Samples.read(directory.resolve("x.bore"), JvmKinds.GC_CALLS)
                .under("KnownPauses.main")
                .count())
        .isEqualTo(KnownPauses.BURST);

    Gauges gauges = profiles.gauges().values().iterator().next();
    assertThat(gauges.of(Gauge.HEAP_AFTER_GC).last())
        .isBetween((long) KnownPauses.KEPT_BYTES, 2L * KnownPauses.KEPT_BYTES);
    assertThat(gauges.of(Gauge.RESIDENT).last()).isGreaterThan(KnownPauses.KEPT_BYTES);
    assertThat(gauges.of(Gauge.METASPACE).last()).isBetween(100_000L, 20_000_000L);
    assertThat(gauges.of(Gauge.CODE_CACHE).last())
        .isBetween(100_000L, gauges.of(Gauge.CODE_CACHE_LIMIT).last());
    assertThat(profiles.kinds()).containsExactly(Kind.CPU);
  }

  private List<Long> record(Jdk jdk, String... flags) {
    List<String> options = new ArrayList<>(List.of(flags));
    options.addAll(List.of("-Xmx128m", Project.agent("output=x.bore")));
    Fork.Result result = Fork.run(Fork.java(jdk, directory, options, KnownPauses.class));
    assertThat(result.err()).isEmpty();
    BoreReader.readInto(profiles, directory.resolve("x.bore"));
    return result.out().lines().map(Long::valueOf).toList();
  }
}

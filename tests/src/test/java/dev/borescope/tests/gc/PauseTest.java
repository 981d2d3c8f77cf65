package dev.borescope.tests.gc;

import static org.assertj.core.api.Assertions.assertThat;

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
import dev.borescope.tests.workloads.KnownPauses;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SharesMachine
class PauseTest {
  @TempDir Path directory;

  private final Timeline timeline = new Timeline();
  private final Profiles profiles = new Profiles(timeline);

  @OnEachJdk
  void everyPauseIsCountedAndTheLastHasItsTimeAndCause(Jdk jdk) {
    List<Long> millis = record(jdk, "-XX:+UseG1GC");

    List<Pause> full =
        timeline.pauses().stream().filter(it -> it.collector().contains("full")).toList();
    assertThat(full.stream().mapToInt(Pause::count).sum()).isEqualTo(KnownPauses.BURST);
    Pause last = full.get(full.size() - 1);
    assertThat(last.cause()).isEqualTo("System.gc()");
    assertThat(last.heapBytes()).isBetween((long) KnownPauses.KEPT_BYTES, last.heapLimit());
    // The recording's start is known only to a millisecond, and its two clocks are read in turn.
    assertThat(last.start() / 1_000_000).isGreaterThan(millis.get(millis.size() - 2) - 20);
    assertThat((last.start() + last.nanos()) / 1_000_000)
        .isLessThan(millis.get(millis.size() - 1) + 20);
    assertThat(timeline.of(profiles.of(Kind.CPU)).isWhole()).isTrue();
  }

  @Test
  void aJvmWithoutCountersIsRecordedWithoutPauses() {
    record(Jdk.current(), "-XX:-UsePerfData");

    assertThat(profiles.kinds()).containsExactly(Kind.CPU);
    assertThat(profiles.pauses()).isEmpty();
  }

  private List<Long> record(Jdk jdk, String flag) {
    List<String> options = List.of(flag, Project.agent("output=x.bore"));
    Fork.Result result = Fork.run(Fork.java(jdk, directory, options, KnownPauses.class));
    assertThat(result.err()).isEmpty();
    BoreReader.readInto(profiles, directory.resolve("x.bore"));
    return result.out().lines().map(Long::valueOf).toList();
  }
}

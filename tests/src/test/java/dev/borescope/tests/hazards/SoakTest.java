package dev.borescope.tests.hazards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Jdk;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A moment of the {@link Soak}, which {@code tests/hazards/soak} runs at length. */
@SharesMachine
class SoakTest {
  @Test
  void everyRecorderSurvivesTurmoil(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) {
    Jdk newest = Collections.max(Jdk.all(), Comparator.comparingInt(Jdk::feature));
    assertThat(Soak.run(newest, "G1", 4, directory)).contains("postings");
  }

  @Test
  void steadyGrowthFailsItButWarmingUpAndASpikeDoNot() {
    List<Long> leaking = List.of(10L, 20L, 30L, 40L, 50L, 60L, 70L, 80L, 90L, 100L, 110L, 120L);
    assertThatThrownBy(() -> Soak.flat("heap", leaking, 20)).hasMessageContaining("grew");
    List<Long> sound = List.of(10L, 50L, 90L, 90L, 91L, 92L, 91L, 90L, 92L, 93L, 500L, 92L);
    assertThat(Soak.flat("heap", sound, 20)).isEqualTo("heap by quarter [50, 91, 91, 93] kB");
  }
}

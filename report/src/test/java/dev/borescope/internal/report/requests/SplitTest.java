package dev.borescope.internal.report.requests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SplitTest {
  @Test
  void whatNoPartExplainsIsOtherWaiting() {
    Split split = new Split(100, Map.of("sql", 30L, "cpu", 20L, "pauses", 5L));

    assertThat(split.of(Part.OTHER)).isEqualTo(45);
    assertThat(split.of(Part.CPU)).isEqualTo(20);
  }

  @Test
  void samplesOfThreadsSideBySideGetOnlyWhatIsLeft() {
    Split split = new Split(100, Map.of("downstream", 60L, "cpu", 300L, "locks", 100L));

    assertThat(Arrays.stream(Part.values()).map(split::of))
        .containsExactly(30L, 0L, 60L, 10L, 0L, 0L, 0L);
  }
}

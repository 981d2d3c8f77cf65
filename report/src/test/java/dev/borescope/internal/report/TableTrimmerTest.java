package dev.borescope.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TableTrimmerTest {
  private static final List<String> TEXT =
      List.of("CPU", "", "Methods", " a", " b", "", " Time", " c", "Warning");
  private static final Set<String> NEEDED = Set.of("CPU", "Warning");

  @Test
  void dropsTheLastRowsAndTheTitlesThatHaveNoneLeft() {
    assertThat(TableTrimmer.trim(TEXT, NEEDED, 9)).isEqualTo(TEXT);
    assertThat(TableTrimmer.trim(TEXT, NEEDED, 8))
        .containsExactly("CPU", "", "Methods", " a", " b", "Warning");
    assertThat(TableTrimmer.trim(TEXT, NEEDED, 5))
        .containsExactly("CPU", "", "Methods", " a", "Warning");
    assertThat(TableTrimmer.trim(TEXT, NEEDED, 4)).containsExactly("CPU", "Warning");
    assertThat(TableTrimmer.trim(TEXT, NEEDED, -1)).containsExactly("CPU", "Warning");
  }

  @Test
  void aTextMayBeginWithAnIndentedLine() {
    assertThat(TableTrimmer.trim(List.of(" a", " b"), Set.of(), 1)).isEmpty();
  }
}

package dev.borescope.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SeriesTest {
  private final Series series = new Series();

  @Test
  void aLongOneIsThinnedEvenlyAndKeepsItsEnds() {
    for (long time = 0; time <= 1_000_000; time++) {
      series.add(time, 2 * time);
    }

    assertThat(series.size()).isBetween(512, 1024);
    assertThat(List.of(series.first(), series.last())).containsExactly(0L, 2_000_000L);
    for (long time = 0; time < 1_000_000; time += 9973) {
      assertThat(series.at(time)).isBetween(2 * (time - 5000), 2 * time);
    }
  }

  @Test
  void aRangeBeginsWithTheReadingThatHeldThen() {
    for (long time = 10; time <= 50; time += 10) {
      series.add(time, time);
    }
    Series part = series.within(25, 40);

    assertThat(IntStream.range(0, part.size()).mapToLong(part::value))
        .containsExactly(20L, 30L, 40L);
  }
}

package dev.borescope.internal.agent.requests;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PaceTest {
  private static final long MILLI = 1_000_000;

  @Test
  void oneCostlyLookDoesNotDelayTheNext() {
    Pace pace = new Pace(60 * MILLI, 0);
    pace.charge(0, 10 * MILLI);
    assertThat(pace.nanosLeft(0)).isEqualTo(60 * MILLI);
  }

  @Test
  void looksThatStayCostlyComeLessOften() {
    assertThat(settledRest(MILLI / 10)).isEqualTo(60 * MILLI);
    assertThat(settledRest(MILLI)).isEqualTo(400 * MILLI);
    assertThat(settledRest(50 * MILLI)).isEqualTo(1000 * MILLI);
  }

  private static long settledRest(long cpuNanos) {
    Pace pace = new Pace(60 * MILLI, 0);
    long now = 0;
    for (int look = 0; look < 100; look++) {
      now += pace.nanosLeft(now);
      pace.charge(now, cpuNanos);
    }
    return pace.nanosLeft(now);
  }
}

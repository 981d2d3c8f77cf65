package dev.borescope.internal.agent.requests;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LockWaitsTest {
  private final LockWaits waits = new LockWaits();

  @Test
  void aLongWaitGetsWhatShorterOnesWithinItHaveLeft() {
    assertThat(waits.add(1, 7, 50, 60)).isEqualTo(10);
    assertThat(waits.add(1, 8, 55, 70)).isEqualTo(10);
    assertThat(waits.add(1, 9, 10, 20)).isEqualTo(10);
    assertThat(waits.add(1, 10, 0, 100)).isEqualTo(70);
    assertThat(waits.add(1, 11, 5, 100)).isZero();
  }

  @Test
  void otherRequestsAndTheSameThreadTakeNothing() {
    assertThat(waits.add(1, 7, 0, 100)).isEqualTo(100);
    assertThat(waits.add(2, 8, 0, 100)).isEqualTo(100);
    assertThat(waits.add(1, 7, 10, 110)).isEqualTo(100);
  }

  @Test
  void aWaitThatBeganAfterTheRequestsEndIsNothing() {
    assertThat(waits.add(1, 7, 100, 40)).isZero();
  }

  @Test
  void itWrapsWithTheClockAndForgetsTheOldest() {
    long start = Long.MAX_VALUE - 100;
    for (int index = 0; index <= LockWaits.REMEMBERED; index++) {
      assertThat(waits.add(1, 7, start + index, start + index + 1)).isOne();
    }
    assertThat(waits.add(1, 8, start, start + LockWaits.REMEMBERED + 1)).isOne();
  }
}

package dev.borescope.internal.agent.wall;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.borescope.internal.agent.core.WeakThread;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
  private final List<WallThread> threads =
      IntStream.range(0, 50)
          .mapToObj(tid -> new WallThread(new WeakThread(new Thread(() -> {})), tid, 0))
          .toList();

  @ParameterizedTest
  @ValueSource(ints = {0, 5, 49})
  void aWindowThatAFullHeapCutShortIsBegunAgain(int failsAt) {
    Schedule schedule = new Schedule();
    List<WallThread> seen = new ArrayList<>();
    Schedule.Looker looker = (thread, since) -> seen.add(thread);
    schedule.run(0, 1, threads, looker);
    assertThatThrownBy(() -> schedule.run(1, 2, failingAt(failsAt), looker))
        .isInstanceOf(OutOfMemoryError.class);

    seen.clear();
    schedule.run(1, 3, threads, looker);
    assertThat(seen).containsExactlyInAnyOrderElementsOf(threads);
  }

  private List<WallThread> failingAt(int failsAt) {
    return new AbstractList<>() {
      @Override
      public WallThread get(int index) {
        if (index == failsAt) {
          throw new OutOfMemoryError();
        }
        return threads.get(index);
      }

      @Override
      public int size() {
        return threads.size();
      }
    };
  }
}

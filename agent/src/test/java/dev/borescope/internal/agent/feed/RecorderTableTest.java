package dev.borescope.internal.agent.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.Recorder;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class RecorderTableTest {
  private final RecorderTable table = new RecorderTable();

  @Test
  void aRecorderThatTwoWantStopsWithTheLast() {
    assertThat(table.share("wall", "", "")).isNull();
    SharedRecorder wall = table.add("wall", "", new Idle());
    assertThat(table.share("wall", "", "")).isSameAs(wall);
    assertThat(table.share("cpu", "", "")).isNull();
    assertThat(table.release(wall)).isFalse();
    assertThat(table.release(wall)).isTrue();
  }

  @Test
  void oneThatCannotServeIsRefusedAndGainsNoUser() {
    SharedRecorder count = table.add("count", "* 4", new Idle());
    table.add("trace", null, new Idle());
    assertThatThrownBy(() -> table.share("count", "* 2", "give the same"))
        .isInstanceOf(BadInputException.class)
        .hasMessage("give the same");
    assertThatThrownBy(() -> table.share("trace", null, "only one")).hasMessage("only one");
    assertThat(table.release(count)).isTrue();
  }

  @Test
  void theNextOfAKeyWaitsUntilTheLastIsRestored() throws InterruptedException, ExecutionException {
    SharedRecorder locks = table.add("locks", "", new Idle());
    assertThat(table.release(locks)).isTrue();
    FutureTask<Optional<SharedRecorder>> next =
        new FutureTask<>(() -> Optional.ofNullable(table.share("locks", "", "")));
    Thread starter = new Thread(next);
    starter.start();
    while (starter.isAlive() && starter.getState() != Thread.State.TIMED_WAITING) {
      Thread.onSpinWait();
    }
    assertThat(next).isNotDone();
    table.remove(locks);
    assertThat(next.get()).isEmpty();
  }

  private static final class Idle implements Recorder {
    @Override
    public List<Kind> kinds() {
      return List.of();
    }

    @Override
    public void begin(Output output) {}

    @Override
    public long drain() {
      return Output.CALM_WAIT_NANOS;
    }

    @Override
    public void stop() {}

    @Override
    public void finish() {}
  }
}

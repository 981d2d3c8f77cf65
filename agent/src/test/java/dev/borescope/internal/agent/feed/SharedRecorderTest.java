package dev.borescope.internal.agent.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.borescope.internal.agent.core.Measurements;
import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.Recorder;
import dev.borescope.internal.agent.core.Segment;
import dev.borescope.internal.agent.core.StartTime;
import dev.borescope.internal.agent.core.Tap;
import dev.borescope.internal.memory.Headroom;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.recording.bore.RawSample;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SharedRecorderTest {
  private final RecorderTable table = new RecorderTable();
  private final Segment segment =
      new Segment(new Measurements(null, true), new Headroom(), new StartTime(0, 0, 0));

  @Test
  void aRecorderThatFailsEndsOnlyItsOwnSubscribers() {
    Logging common = new Logging();
    Logging failing = new Logging();
    Subscriber owner = subscriber(begun("common", common));
    Subscriber visitor = subscriber(table.share("common", "", ""), begun("other", failing));
    failing.fault = new LinkageError("broken");

    visitor.recorders.forEach(recorder -> recorder.drain(false));
    owner.checkHealth();
    visitor.checkHealth();
    assertThat(owner.isLeaving()).isFalse();
    assertThat(visitor.isLeaving()).isTrue();
    assertThat(visitor.failure).hasMessage("broken");

    visitor.stopRecorders(table);
    visitor.retired.forEach(recorder -> recorder.endSegment(segment, List.of()));
    visitor.restoreRecorders(table);
    assertThat(failing.calls).containsExactly("begin", "started", "drain", "stop", "restore");
    assertThat(common.calls).containsExactly("begin", "started", "drain");
    assertThat(table.share("other", "", "")).isNull();
  }

  @Test
  void aFullHeapIsNoFailure() {
    Logging starved = new Logging();
    SharedRecorder shared = begun("key", starved);
    starved.fault = new OutOfMemoryError();
    assertThatThrownBy(() -> shared.drain(false)).isSameAs(starved.fault);
    starved.fault = null;
    assertThat(shared.drain(false)).isEqualTo(7);
    assertThat(shared.failure).isNull();
  }

  @Test
  void atExitNothingIsRestored() {
    Logging recorder = new Logging();
    Subscriber only = subscriber(begun("key", recorder));
    only.exiting = true;
    only.stopRecorders(table);
    only.retired.get(0).endSegment(segment, List.of());
    only.restoreRecorders(table);
    assertThat(recorder.calls).containsExactly("begin", "started", "stop", "finish", "endAtExit");
  }

  @Test
  void aReplacementThatFindsNoHeapBeginsLater() {
    Logging first = new Logging();
    Logging second = new Logging();
    first.next = second;
    SharedRecorder shared = begun("key", first);
    shared.endSegment(segment, List.of(new AgentOptions("", 1)));
    second.fault = new OutOfMemoryError();
    assertThatThrownBy(shared::beginSegment).isSameAs(second.fault);
    second.fault = null;
    shared.beginSegment();
    shared.drain(false);
    assertThat(shared.failure).isNull();
    assertThat(second.calls).containsExactly("begin", "begin", "drain");
  }

  @Test
  void whatTheRingsReceiverThrowsIsItsRecordersFailure() {
    Logging sampler = new Logging();
    sampler.kinds = List.of(Kind.WALL);
    SharedRecorder wall = begun("wall", sampler);
    SharedRecorder other = begun("other", new Logging());
    segment.ring.sendWallSamplesTo(
        (sample, stack) -> {
          throw new IllegalStateException("broken");
        });
    segment.ring.wallSample(new RawSample(1, 1, 0, null, "", null), new long[0], 0, 0);
    segment.ring.wallSample(new RawSample(2, 1, 0, null, "", null), new long[0], 0, 0);
    wall.drain(false);
    other.drain(false);
    assertThat(wall.failure).hasMessage("broken");
    assertThat(other.failure).isNull();
  }

  private SharedRecorder begun(String key, Recorder recorder) {
    SharedRecorder shared = table.add(key, "", recorder);
    shared.sendTo(segment, new Tap[0]);
    shared.beginSegment();
    return shared;
  }

  private static Subscriber subscriber(SharedRecorder... recorders) {
    ChunkQueue queue = new ChunkQueue(ByteBuffer.allocate(64), new Thread());
    Subscriber subscriber = new Subscriber(new AgentOptions("", 1), queue, false);
    subscriber.recorders.addAll(List.of(recorders));
    return subscriber;
  }

  private static final class Logging implements Recorder {
    final List<String> calls = new ArrayList<>();
    @Nullable Error fault;
    List<Kind> kinds = List.of();
    Recorder next = this;

    @Override
    public List<Kind> kinds() {
      return kinds;
    }

    @Override
    public void begin(Output output) {
      calls.add("begin");
      if (fault != null) {
        throw fault;
      }
    }

    @Override
    public Recorder adapt(List<AgentOptions> wishes) {
      return next;
    }

    @Override
    public void endAtExit() {
      calls.add("endAtExit");
    }

    @Override
    public void started() {
      calls.add("started");
    }

    @Override
    public long drain() {
      calls.add("drain");
      if (fault != null) {
        throw fault;
      }
      return 7;
    }

    @Override
    public void stop() {
      calls.add("stop");
    }

    @Override
    public void finish() {
      calls.add("finish");
    }

    @Override
    public void restore() {
      calls.add("restore");
    }
  }
}

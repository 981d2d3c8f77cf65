package dev.borescope.internal.agent.blockers;

import dev.borescope.internal.agent.core.Measurements;
import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.Recorder;
import dev.borescope.internal.agent.locks.Blockers;
import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.agent.vitals.JvmLog;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.jvmti.Jvmti;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Looks for what holds work up, in ways that change no class: locks, queues and new threads. */
public final class BlockerRecorder implements Recorder {
  private static final long PERIOD_NANOS = 100_000_000;

  /** With thousands of threads, looks take at most this part of the time. */
  private static final int REST_FACTOR = 200;

  private final Jvmti jvmti;
  private final SplittableRandom random = new SplittableRandom();
  private @Nullable Blockers blockers;
  private @Nullable Backlogs backlogs;
  private long lookedAt = System.nanoTime();
  private long dueAt = lookedAt;
  private long lastCostNanos;

  public BlockerRecorder(Measurements measurements) {
    jvmti = measurements.jvmti();
    JvmLog.watchStarts(true);
  }

  @Override
  public List<Kind> kinds() {
    return List.of();
  }

  @Override
  public void begin(Output output) {
    blockers = new Blockers(output, jvmti.threads());
    backlogs = new Backlogs(output, jvmti);
    output.writer.property(Bore.BLOCKERS, "");
    lookedAt = System.nanoTime();
    dueAt = lookedAt;
  }

  @Override
  public long drain() {
    long now = System.nanoTime();
    if (now - dueAt >= 0) {
      // After a late look, as in a full heap, a new waiter must not stand for the whole gap.
      long from = Math.max(lookedAt, now - 2 * (dueAt - lookedAt) - PERIOD_NANOS);
      lookedAt = now;
      dueAt = now + PERIOD_NANOS;
      long cpuBefore = Linux.threadCpuNanos(Linux.tid());
      List<Thread> threads = jvmti.threads().all();
      Objects.requireNonNull(blockers).look(threads, from, now);
      Objects.requireNonNull(backlogs).look(threads, from, now);
      // One slow look is more often a class load than our own cost.
      long cost = Linux.threadCpuNanos(Linux.tid()) - cpuBefore;
      long period = Math.max(PERIOD_NANOS, REST_FACTOR * Math.min(cost, lastCostNanos));
      lastCostNanos = cost;
      dueAt = now + period / 2 + random.nextLong(period);
    }
    return dueAt - now;
  }

  @Override
  public void stop() {}

  @Override
  public void finish() {}

  @Override
  public void restore() {
    JvmLog.watchStarts(false);
  }
}

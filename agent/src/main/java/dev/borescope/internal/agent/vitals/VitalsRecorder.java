package dev.borescope.internal.agent.vitals;

import dev.borescope.internal.agent.core.Measurements;
import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.Recorder;
import dev.borescope.internal.agent.core.RingReader;
import dev.borescope.internal.agent.core.StackTable;
import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.RawSample;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes what every recording has: safepoints, collections, discarded code and gauges. It needs no
 * JVMTI and changes no class.
 */
public final class VitalsRecorder implements Recorder, RingReader.Receiver {
  private static final long GAUGE_PERIOD_NANOS = 500_000_000;
  private static final long BUSY_WAIT_NANOS = 5_000_000;

  /** More than the native side takes between two drains. */
  private static final int KEPT_STACKS = 512;

  private final boolean isHeldUp;
  private final boolean hasLog;
  private final byte[] lines = new byte[16 << 10];
  private int position;
  private int limit;

  private final int[] tokens = new int[KEPT_STACKS];
  private final int[] stacks = new int[KEPT_STACKS];

  private @Nullable Output output;
  private @Nullable LogEvents events;
  private @Nullable GaugeReader gauges;
  private final Map<Gauge, Long> written = new HashMap<>();
  private long gaugesDueAt = System.nanoTime();

  public VitalsRecorder(Measurements measurements) {
    JvmLog.reset(measurements.usesWalker());
    isHeldUp = !AsyncLog.mayBeChanged();
    hasLog = !isHeldUp && openLog();
    JvmLog.watchCollections(true);
  }

  private static boolean openLog() {
    try {
      return JvmLog.open();
    } catch (IllegalArgumentException unknownToThisJvm) {
      return false;
    }
  }

  @Override
  public List<Kind> kinds() {
    return List.of();
  }

  @Override
  public void begin(Output output) {
    this.output = output;
    events = new LogEvents(output);
    output.ring.sendCallersTo(this, output);
    if (hasLog) {
      output.writer.property(Bore.PAUSES, "log");
    } else if (isHeldUp) {
      output.note(
          Kind.CPU,
          "Safepoints and collections are missing: the JVM's asynchronous log was held up, and adding to it would have stopped the application.");
    }
    beginFile();
  }

  @Override
  public void beginFile() {
    Arrays.fill(tokens, 0);
    written.clear();
    gaugesDueAt = System.nanoTime();
  }

  @Override
  public void sampled(RawSample sample, int stack) {
    tokens[sample.signals() % KEPT_STACKS] = sample.signals();
    stacks[sample.signals() % KEPT_STACKS] = stack;
  }

  @Override
  public long drain() {
    boolean hasMore = writeLines();
    long now = System.nanoTime();
    if (now - gaugesDueAt >= 0) {
      writeGauges(now);
    }
    return hasMore ? BUSY_WAIT_NANOS : Output.CALM_WAIT_NANOS;
  }

  /** Returns whether more may be waiting. */
  private boolean writeLines() {
    Output out = Objects.requireNonNull(output);
    if (position == limit) {
      limit = JvmLog.take(lines);
      position = 0;
    }
    if (position < limit) {
      // The stacks and CPU samples behind those lines must come first.
      out.collect();
    }
    while (position < limit) {
      int end = position;
      while (lines[end] != '\n') {
        end++;
      }
      LogLine line =
          new LogLine(new String(lines, position, end - position, StandardCharsets.UTF_8));
      int slot = line.token % KEPT_STACKS;
      Objects.requireNonNull(events)
          .write(
              line,
              line.token != 0 && tokens[slot] == line.token ? stacks[slot] : StackTable.EMPTY);
      position = end + 1;
    }
    long dropped = JvmLog.takeDropped();
    if (dropped > 0) {
      out.writer.lost(
          Kind.CPU, dropped, "# lines of the JVM's log came too fast, so some pauses are missing.");
    }
    return limit > lines.length / 2;
  }

  private void writeGauges(long now) {
    gauges = gauges == null ? new GaugeReader() : gauges;
    Map<Gauge, Long> readings = gauges.read();
    if (!written.containsKey(Gauge.UPTIME)) {
      readings.put(Gauge.UPTIME, GaugeReader.uptimeNanos());
    }
    for (Map.Entry<Gauge, Long> reading : readings.entrySet()) {
      if (reading.getValue() >= 0 && !reading.getValue().equals(written.get(reading.getKey()))) {
        Objects.requireNonNull(events).gauge(reading.getKey(), now, reading.getValue());
        written.put(reading.getKey(), reading.getValue());
      }
    }
    gaugesDueAt = now + GAUGE_PERIOD_NANOS;
  }

  @Override
  public void flush() {
    // The native queue holds no more than this many arrays.
    int rounds = 64;
    while (writeLines() && rounds > 0) {
      rounds--;
    }
  }

  @Override
  public void stop() {}

  @Override
  public void finish() {
    try {
      flush();
      writeGauges(System.nanoTime());
    } catch (OutOfMemoryError e) {
      // The file's end matters more than its last pauses.
    }
  }

  @Override
  public void restore() {
    JvmLog.watchCollections(false);
    JvmLog.reset(false);
    // An output that must stay costs little, since its lines are dropped once the queue is full.
    if (AsyncLog.mayBeChanged()) {
      JvmLog.close();
    }
  }
}

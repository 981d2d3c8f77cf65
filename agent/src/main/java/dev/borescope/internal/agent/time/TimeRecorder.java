package dev.borescope.internal.agent.time;

import dev.borescope.internal.agent.Recorder;
import dev.borescope.internal.agent.instrument.Instrumenter;
import dev.borescope.internal.agent.instrument.MethodName;
import dev.borescope.internal.agent.stacks.Output;
import dev.borescope.internal.boot.TimeProbe;
import dev.borescope.internal.recording.Kind;
import dev.borescope.internal.recording.Method;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.timing.MethodPatterns;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Counts and times every call of the methods that match some patterns. */
public final class TimeRecorder implements Recorder {
  private static final long PERIOD_NANOS = 500_000_000;
  private static final long MAX_PERIOD_NANOS = 800_000_000;

  /** Within those bounds, the next harvest waits this many times as long as the last took. */
  private static final int REST_FACTOR = 20;

  private static final long NOTABLE_GAP_NANOS = 300_000_000;
  private static final int CALIBRATIONS = 4;
  private static final long CALIBRATION_NANOS = 10_000_000;

  private final Timer timer;
  private final ProbeCost probeCost;
  private final TimeAdvice advice;
  private final Instrumenter instrumenter;
  private @Nullable Output output;
  private @Nullable Harvest harvest;
  private @Nullable String unmatched;
  private long dueAt = System.nanoTime();
  private int calibrations;

  /** The part of the recording that went to changing classes, while no call was counted. */
  private long uncountedNanos;

  /** Returns when the classes that are loaded have their probes. */
  public TimeRecorder(MethodPatterns patterns) {
    TimedMethods methods = new TimedMethods();
    timer = new Timer(methods, Runtime.getRuntime().maxMemory());
    probeCost = new ProbeCost(methods);
    advice = new TimeAdvice(patterns, timer);
    instrumenter = new Instrumenter(advice);
    long start = System.nanoTime();
    instrumenter.start();
    uncountedNanos = System.nanoTime() - start;
    // Only now, so that every method is counted over the same span.
    TimeProbe.install(timer);
  }

  @Override
  public List<Kind> kinds() {
    return List.of(Kind.TIME, Kind.CALLS);
  }

  @Override
  public void begin(Output output) {
    timer.mute(true);
    this.output = output;
    harvest = new Harvest(timer, output);
  }

  @Override
  public long drain() {
    long start = System.nanoTime();
    if (start - dueAt >= 0) {
      instrumenter.catchUp();
      long harvestNanos = write(false);
      dueAt =
          start + Math.max(PERIOD_NANOS, Math.min(MAX_PERIOD_NANOS, REST_FACTOR * harvestNanos));
    }
    return dueAt - System.nanoTime();
  }

  @Override
  public void stop() {
    TimeProbe.install(null);
    long start = System.nanoTime();
    instrumenter.close();
    uncountedNanos += System.nanoTime() - start;
  }

  @Override
  public void stopAtExit() {
    TimeProbe.install(null);
    instrumenter.abandon();
  }

  @Override
  public void finish() {
    write(true);
    if (uncountedNanos > NOTABLE_GAP_NANOS) {
      Objects.requireNonNull(output)
          .note(
              "No call was counted during the "
                  + uncountedNanos / 1_000_000
                  + " ms of this recording that went to changing classes.");
    }
    if (timer.lostCalls > 0) {
      Objects.requireNonNull(output)
          .note(
              "About "
                  + timer.lostCalls
                  + " timed calls went uncounted, because the thread's stack or the heap was full.");
    }
  }

  /** Returns how long the harvest took. */
  private long write(boolean last) {
    Output output = Objects.requireNonNull(this.output);
    long start = System.nanoTime();
    Objects.requireNonNull(harvest).run(last);
    long harvestNanos = System.nanoTime() - start;
    for (TimeAdvice.Skip skip; (skip = advice.skips.peek()) != null; advice.skips.remove()) {
      MethodName name = skip.method();
      Method method = new Method(name.className(), name.name(), name.descriptor(), "");
      output.writer.skipped(output.stacks.describe(method), skip.reason().text());
    }
    String unmatchedNow = advice.patterns(false);
    if (!unmatchedNow.equals(unmatched)) {
      output.writer.property(Bore.TIME_MATCHED, advice.patterns(true));
      output.writer.property(Bore.TIME_UNMATCHED, unmatchedNow);
      unmatched = unmatchedNow;
    }
    if (calibrations < CALIBRATIONS) {
      calibrations++;
      output.writer.property(Bore.TIME_PROBE, Long.toString(probeCost.measure(CALIBRATION_NANOS)));
    }
    return harvestNanos;
  }
}

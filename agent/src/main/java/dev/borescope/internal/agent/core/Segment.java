package dev.borescope.internal.agent.core;

import dev.borescope.internal.memory.Headroom;
import org.jspecify.annotations.Nullable;

/**
 * The feed's current stretch of time, and what the recorders share in it. A segment ends whenever
 * any file begins or ends. Each has its own times and numbers, so it needs nothing from the last,
 * and to a recorder it is a new file. For the feed's thread alone.
 */
public final class Segment {
  private static final long BUSY_WAIT_NANOS = 20_000_000;

  /** An eighth of the smallest ring, which is what the next wait should bring at most. */
  private static final int BUSY_WORDS = 1 << 15;

  public final StackTable stacks = new StackTable();
  public final RingReader ring;

  final Measurements measurements;
  final Headroom headroom;
  SampleContext.@Nullable Source contexts;
  @Nullable Runnable beforeCollecting;
  StartTime start;

  private long lengthNanos = Long.MAX_VALUE;
  private @Nullable ThreadStacks threadStacks;
  private long collectedAt = System.nanoTime();

  public Segment(Measurements measurements, Headroom headroom, StartTime start) {
    this.headroom = headroom;
    this.measurements = measurements;
    this.start = start;
    ring = new RingReader(this);
  }

  /** Writes what threads have handed over, and returns how long the next call can wait. */
  public long collect() {
    if (beforeCollecting != null) {
      beforeCollecting.run();
    }
    long words = ring.drain();
    long now = System.nanoTime();
    long untilBusy = (now - collectedAt) / (words + 1) * BUSY_WORDS;
    collectedAt = now;
    return Math.max(BUSY_WAIT_NANOS, Math.min(Output.CALM_WAIT_NANOS, untilBusy));
  }

  /** Writes the rest of a segment that another will follow, and returns when that one starts. */
  public StartTime end() {
    ring.renewNames();
    StartTime next = StartTime.now();
    collect();
    return next;
  }

  /** Nothing may be collected since {@link #end}. It can be called again if the heap runs out. */
  public void begin(StartTime next, Tap[] taps, int maxFrames) {
    start = next;
    threadStacks = null;
    for (Tap tap : taps) {
      tap.beginSegment(next);
    }
    stacks.begin(taps, maxFrames);
    ring.beginSegment();
  }

  /** Whatever is written until {@link #unfreeze} bears no later time than this. */
  public void freeze(long nanoTime) {
    lengthNanos = since(nanoTime);
  }

  public void unfreeze() {
    lengthNanos = Long.MAX_VALUE;
  }

  long since(long nanoTime) {
    return Math.min(lengthNanos, Math.max(0, nanoTime - start.nanoTime()));
  }

  ThreadStacks threadStacks() {
    if (threadStacks == null) {
      threadStacks = new ThreadStacks(this);
    }
    return threadStacks;
  }
}

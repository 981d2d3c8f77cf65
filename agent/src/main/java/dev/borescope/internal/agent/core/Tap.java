package dev.borescope.internal.agent.core;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.options.Option;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One file of one subscriber, which may span many {@link Segment}s. It puts their times and numbers
 * in the file's terms, and thins samples to the subscriber's interval. For the feed's thread.
 */
public final class Tap {
  /** A property after which no record refers to an earlier method, frame or stack. */
  public static final String RENUMBERED = "renumbered";

  /** Kernel ids are given out in turn, so few threads share a slot. */
  private static final int CARRY_SLOTS = 1024;

  public final BoreWriter writer;
  public final StartTime start;

  /** When the subscriber's first file began. */
  private final long subscribedAt;

  private final long intervalNanos;
  final boolean forcesLive;
  final boolean wantsContexts;

  private @Nullable StartTime firstSegment;
  private boolean isNew;
  private long shiftNanos;
  private int frameBase;
  private int stackBase;

  /**
   * By thread, the time towards its next sample. One sum for all would keep step with threads that
   * take turns, and always pick the same.
   */
  private long @Nullable [] carries;

  private final List<Loss> losses = new ArrayList<>();

  private static final class Loss {
    final Kind kind;
    final String sentence;
    long count;

    Loss(Kind kind, String sentence) {
      this.kind = kind;
      this.sentence = sentence;
    }
  }

  public Tap(BoreWriter writer, StartTime start, long subscribedAt, AgentOptions options) {
    this.writer = writer;
    this.start = start;
    this.subscribedAt = subscribedAt;
    intervalNanos = options.intervalNanos();
    forcesLive = options.has(Option.LIVE);
    wantsContexts = options.has(Option.REQUESTS);
  }

  /** A segment numbers its frames and stacks from the beginning. */
  void beginSegment(StartTime segment) {
    firstSegment = firstSegment == null ? segment : firstSegment;
    isNew = firstSegment.nanoTime() == segment.nanoTime();
    shiftNanos = segment.nanoTime() - start.nanoTime();
    frameBase = writer.frameCount();
    stackBase = writer.stackCount() - 1;
    if (!isNew) {
      writer.property(RENUMBERED, "");
    }
  }

  /** Whether the file began with this segment, and so lacks all that was said before. */
  boolean isNew() {
    return isNew;
  }

  /** Whether its subscriber joined as this segment began. */
  boolean isNewcomer() {
    return isNew && start.nanoTime() == subscribedAt;
  }

  /** Only the first call for a kind and sentence needs the heap. */
  void lose(Kind kind, long count, String sentence) {
    for (int index = 0; index < losses.size(); index++) {
      Loss loss = losses.get(index);
      if (loss.kind.equals(kind) && loss.sentence.equals(sentence)) {
        loss.count += count;
        return;
      }
    }
    losses.add(new Loss(kind, sentence));
    lose(kind, count, sentence);
  }

  /** Says what was lost in all its segments. A reader would take equal sentences for one. */
  public void writeLosses() {
    for (; !losses.isEmpty(); losses.remove(0)) {
      Loss loss = losses.get(0);
      if (loss.count > 0) {
        writer.note(loss.kind, loss.sentence.replace("#", Long.toString(loss.count)));
      }
    }
  }

  long timeOf(long segmentTime) {
    return segmentTime + shiftNanos;
  }

  /** A subscriber sees only the objects that it would have seen alone. */
  boolean follows(long allocatedAt, boolean forced) {
    return allocatedAt - subscribedAt >= 0 && (forcesLive || !forced);
  }

  void property(String key, String value) {
    if (!key.endsWith(Bore.INTERVAL_SUFFIX)) {
      writer.property(key, value);
      return;
    }
    writer.property(key, Long.toString(intervalNanos));
    if (key.equals(Bore.intervalKey(Kind.CPU))) {
      if (carries == null && Long.parseLong(value) != intervalNanos) {
        carries = randomPhases();
      }
      if (carries != null) {
        writer.property(Bore.RESCUED_INTERVAL, value);
      }
    }
  }

  void stack(int parent, int frame) {
    writer.stack(stackOf(parent), frameBase + frame);
  }

  /** It needs no heap if the writer has been {@linkplain BoreWriter#prepare prepared}. */
  void sample(Sample sample) {
    long time = timeOf(sample.time());
    int stack = stackOf(sample.stack());
    // A state needs no thinning, since a reader counts the file's own ticks in it.
    if (carries == null || !sample.kind().equals(Kind.CPU)) {
      writer.sample(sample, time, stack, sample.count(), sample.value());
      return;
    }
    int slot = (int) sample.thread().kernelId() & (CARRY_SLOTS - 1);
    long nanos = carries[slot] + sample.value();
    long count = nanos / intervalNanos;
    if (count > 0) {
      writer.sample(sample, time, stack, count, count * intervalNanos);
    }
    carries[slot] = nanos % intervalNanos;
  }

  private int stackOf(int stack) {
    return stack == StackTable.EMPTY ? stack : stackBase + stack;
  }

  private long[] randomPhases() {
    SplittableRandom random = new SplittableRandom();
    long[] phases = new long[CARRY_SLOTS];
    for (int slot = 0; slot < phases.length; slot++) {
      phases[slot] = random.nextLong(intervalNanos);
    }
    return phases;
  }
}

package dev.borescope.internal.agent.core;

import dev.borescope.internal.agent.platform.ThreadIds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.Measurement;
import dev.borescope.internal.recording.bore.RawContext;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one recorder writes to: the files of the subscribers that want it. Times and the numbers of
 * stacks are those of the current {@link Segment}. For the feed's thread alone.
 */
public final class Output {
  /** The longest that anything may wait to be written. */
  public static final long CALM_WAIT_NANOS = 200_000_000;

  public final StackTable stacks;
  public final RingReader ring;
  public final FanOut writer = new FanOut();

  /** What the ring has from before this is no part of any file. */
  final long beganAt;

  @Nullable Throwable failure;

  private final Segment segment;

  /** By a key that tells them apart. */
  private final Map<String, Note> notes = new LinkedHashMap<>();

  private record Note(Kind kind, String sentence, boolean unlessLiveIsForced) {}

  public Output(Segment segment) {
    this.segment = segment;
    stacks = segment.stacks;
    ring = segment.ring;
    beganAt = segment.start.nanoTime();
  }

  /** Goes on with these files, and gives the new ones the properties and notes so far. */
  public void sendTo(Tap[] taps) {
    writer.sendTo(taps);
    for (Tap tap : taps) {
      if (tap.isNew()) {
        for (Note note : notes.values()) {
          write(note, tap);
        }
      }
    }
  }

  /** What the recorder threw as the ring gave it a sample. It has been given none since. */
  public @Nullable Throwable failure() {
    return failure;
  }

  /** When the segment began. */
  public StartTime start() {
    return segment.start;
  }

  /** Grows whenever a full heap has kept the recorders from their work. */
  public long restedNanos() {
    return segment.headroom.restedNanos();
  }

  /** Writes what threads have handed over to any recorder. */
  public void collect() {
    segment.collect();
  }

  /** Runs a task before what threads hand over is written, until null is given. */
  public void beforeCollecting(@Nullable Runnable task) {
    segment.beforeCollecting = task;
  }

  /** Says how a sampler takes the stacks of running threads. */
  public void describeSampler(Kind kind) {
    Measurements measurements = segment.measurements;
    String obstacle = measurements.obstacle();
    String sampler = obstacle == null ? Bore.TIMER_SAMPLER : Bore.JVMTI_SAMPLER;
    writer.property(kind.id() + Bore.SAMPLER_SUFFIX, sampler);
    if (obstacle != null) {
      note(kind, "Stacks were taken through JVMTI, because " + obstacle + ".");
    } else if (measurements.staysImprecise) {
      note(
          kind,
          "An inlined method's time can go to its caller, since the JVM has -XX:-DebugNonSafepoints.");
    } else if (measurements.hasImpreciseCode) {
      note(
          kind,
          "In code that was compiled before the first attach, an inlined method's time can go to its caller. Start the JVM with the dormant agent, or with -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints.");
    }
  }

  /** For the current segment. */
  public ThreadStacks threadStacks() {
    return segment.threadStacks();
  }

  /** Adds to a profile, or changes a state. Its time is one of the segment: see {@link #since}. */
  public void write(Sample sample) {
    writer.sample(sample);
  }

  /** The same for what a thread did in a context, or for null in none. */
  public void write(Sample sample, @Nullable SampleContext context) {
    writer.sample(sample, context == null ? sample : context.mark(sample));
    if (segment.contexts != null) {
      segment.contexts.written(sample, context, segment.start.nanoTime() + sample.time());
    }
  }

  /** What a thread is working for now. Null if nothing, or if no one records requests. */
  public @Nullable SampleContext contextOf(Thread thread) {
    return segment.contexts == null ? null : segment.contexts.of(thread);
  }

  /** The same for a sample from the ring. Ask at once: ended requests are soon forgotten. */
  public @Nullable SampleContext contextOf(@Nullable RawContext raw) {
    return segment.contexts == null || raw == null ? null : segment.contexts.of(raw);
  }

  /** Gives every recorder's samples their contexts, until null is given. */
  public void supplyContexts(SampleContext.@Nullable Source source) {
    segment.contexts = source;
  }

  /** Adds something without labels that happened at a {@link System#nanoTime}. */
  public void measure(
      Kind kind, long nanoTime, ThreadIdentity thread, int stack, long count, long value) {
    write(new Sample(kind, since(nanoTime), thread, stack, LabelSet.EMPTY, count, value));
  }

  public void measure(Measurement measurement, int stack, @Nullable SampleContext context) {
    write(measurement.endingAt(since(measurement.nanoTime()), stack), context);
  }

  /** The same, but only for the subscribers that joined as this segment began. */
  public void measureForNewcomers(Measurement measurement, int stack) {
    writer.sampleForNewcomers(measurement.endingAt(since(measurement.nanoTime()), stack));
  }

  /**
   * Changes a level by an object that is followed, for the subscribers that saw it allocated.
   *
   * @param forced whether it is followed only for those who gave {@code --live}
   * @param restated whether it is no change, and only for the files that began with the segment
   */
  public void follow(
      Sample change,
      @Nullable SampleContext context,
      long allocatedAt,
      boolean forced,
      boolean restated) {
    writer.followed(
        change, context == null ? change : context.mark(change), allocatedAt, forced, restated);
  }

  /**
   * Writes a sentence for the reports of the recorder's kinds, once in this and each later file.
   */
  public void note(Kind kind, String sentence) {
    note(new Note(kind, sentence, false));
  }

  /** The same, but not for the subscribers that gave {@code --live}. */
  public void noteUnfollowed(String sentence) {
    note(new Note(Kind.LIVE, sentence, true));
  }

  /** Keeps a note that is no longer true from later files. */
  public void withdrawNote(Kind kind, String sentence) {
    notes.remove(kind.id() + sentence);
  }

  private void note(Note note) {
    String key = note.kind().id() + note.sentence();
    if (!notes.containsKey(key)) {
      for (Tap tap : writer.taps) {
        write(note, tap);
      }
      notes.put(key, note);
    }
  }

  private static void write(Note note, Tap tap) {
    if (!note.unlessLiveIsForced() || !tap.forcesLive) {
      tap.writer.note(note.kind(), note.sentence());
    }
  }

  /** A {@link System#nanoTime} as a time of the segment. */
  public long since(long nanoTime) {
    return segment.since(nanoTime);
  }

  /** Whether a thread is one of the agent's. */
  public static boolean isOwnThread(Thread thread) {
    return Bore.isOwnThread(ThreadIds.nameOf(thread));
  }
}

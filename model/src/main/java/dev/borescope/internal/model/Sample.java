package dev.borescope.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * One measurement of any kind. Whoever passes it on says what its time counts from and what numbers
 * its stack: a recording has its own start and numbers, and a {@link SampleSink} has 1970 and its
 * tree's.
 *
 * @param time when it began, in nanoseconds, or {@link #NO_TIME}
 * @param nanos how long it lasted; zero for what happened at one moment
 * @param count of what the kind counts. Only a level's count and value can be negative
 * @param value in the kind's unit
 * @param request the number, in its JVM, of the one request that it belongs to, or zero
 */
public record Sample(
    Kind kind,
    long time,
    long nanos,
    ThreadIdentity thread,
    int stack,
    LabelSet labels,
    @Nullable Span span,
    long count,
    long value,
    long request) {
  /** For a file that has only sums. */
  public static final long NO_TIME = Long.MIN_VALUE;

  /** One of no request. */
  public Sample(
      Kind kind,
      long time,
      long nanos,
      ThreadIdentity thread,
      int stack,
      LabelSet labels,
      @Nullable Span span,
      long count,
      long value) {
    this(kind, time, nanos, thread, stack, labels, span, count, value, 0);
  }

  /** One with no length and no span. */
  public Sample(
      Kind kind,
      long time,
      ThreadIdentity thread,
      int stack,
      LabelSet labels,
      long count,
      long value) {
    this(kind, time, 0, thread, stack, labels, null, count, value);
  }

  /** One of which little is known: only its thread's name, and only its kind's own label. */
  public static Sample of(
      Kind kind, long time, String thread, int stack, String label, long count, long value) {
    ThreadIdentity named = ThreadIdentity.named(thread);
    return new Sample(kind, time, named, stack, kind.labelled(label), count, value);
  }

  /** The value of its kind's own label; empty if it has none. */
  public String label() {
    return labels.get(kind.labelKey());
  }

  /** The same, as another clock and another numbering of stacks have it. */
  public Sample at(long otherTime, int otherStack) {
    return new Sample(
        kind, otherTime, nanos, thread, otherStack, labels, span, count, value, request);
  }

  public Sample with(LabelSet otherLabels) {
    return new Sample(kind, time, nanos, thread, stack, otherLabels, span, count, value, request);
  }

  public Sample lasting(long length) {
    return new Sample(kind, time, length, thread, stack, labels, span, count, value, request);
  }

  public Sample worth(long otherCount, long otherValue) {
    return new Sample(
        kind, time, nanos, thread, stack, labels, span, otherCount, otherValue, request);
  }
}

package dev.borescope.internal.agent.requests;

/** Spaces out a periodic look, so that with many threads or tasks it takes 0.25% of the time. */
final class Pace {
  private static final int REST_FACTOR = 400;
  private static final long MAX_REST_NANOS = 1_000_000_000;

  /**
   * Rest that can be saved up. The first looks load classes and run interpreted, and one costly
   * look must not leave a second unseen.
   */
  private static final long CREDIT_NANOS = 10_000_000_000L;

  private final long periodNanos;
  private long dueAt;

  /** When the rest for all earlier looks is over. */
  private long restedAt;

  Pace(long periodNanos, long now) {
    this.periodNanos = periodNanos;
    dueAt = now;
    restedAt = now - CREDIT_NANOS;
  }

  long nanosLeft(long now) {
    return dueAt - now;
  }

  void charge(long now, long cpuNanos) {
    long owed = Math.max(-CREDIT_NANOS, restedAt - now) + REST_FACTOR * cpuNanos;
    restedAt = now + Math.min(MAX_REST_NANOS, owed);
    dueAt = now + Math.max(periodNanos, restedAt - now);
  }
}

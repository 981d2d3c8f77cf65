package dev.borescope.internal.agent.instrument;

/**
 * Keeps probes from allocating while the heap is full. Each attempt would cost the application a
 * full collection, so its way out of an {@link OutOfMemoryError} could take minutes. It is on the
 * probes' path, and calls only native methods. Threads that race make a few more attempts.
 */
public final class FullHeap {
  private static final long WAIT_NANOS = 2_000_000_000;

  /** Less than this may be only the agent's own garbage. */
  private static final long RELIEF_BYTES = 1 << 20;

  private static final Runtime RUNTIME = Runtime.getRuntime();

  @SuppressWarnings("StaticAssignmentOfThrowable") // There is no room to make one.
  private static final OutOfMemoryError SPARED = new OutOfMemoryError();

  private static int failures;
  private static long failedAt;
  private static long usedBytes;
  private static volatile boolean waiting;

  static {
    // Links what it calls, while that can still allocate.
    RawAccess.preload(System.class, OutOfMemoryError.class);
    usedBytes = usedNow();
  }

  private FullHeap() {}

  /** Call before allocating. It throws as the allocation would, but at no cost. */
  public static void check() {
    if (waiting) {
      if (System.nanoTime() - failedAt < WAIT_NANOS && usedNow() > usedBytes - RELIEF_BYTES) {
        throw SPARED;
      }
      waiting = false;
    }
  }

  /** Hears of a failed allocation or check, and returns the error. */
  public static OutOfMemoryError met(OutOfMemoryError error) {
    // Applications often let go of their data at once, and only a second attempt would collect it.
    if (error != SPARED && ++failures % 2 == 0) {
      failedAt = System.nanoTime();
      usedBytes = usedNow();
      waiting = true;
    }
    return error;
  }

  private static long usedNow() {
    return RUNTIME.totalMemory() - RUNTIME.freeMemory();
  }
}

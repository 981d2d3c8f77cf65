package dev.borescope.internal.memory;

import java.lang.ref.WeakReference;

/**
 * Tells one of our own threads when not to allocate. In a full heap each attempt costs the
 * application several collections, and enough of those in a row make the JVM refuse the
 * application's next allocation, even if there is room by then ({@code UseGCOverheadLimit}).
 *
 * <p>The heap counts as short if it is nearly full although it has been collected since the thread
 * last had room. An idle JVM whose heap is full of garbage so holds nobody up for long.
 */
public final class Headroom {
  private static final Runtime RUNTIME = Runtime.getRuntime();

  /** G1 refuses allocations from about 97%, and Shenandoah from 95%. */
  private static final long NEARLY_FULL_BYTES = Math.round(RUNTIME.maxMemory() * 0.94);

  /** Less than this may be only our own garbage. */
  private static final long RELIEF_BYTES = 1 << 20;

  private static final long REST_NANOS = 2_000_000_000;

  /** A large heap takes seconds to refuse, so a rest is this many times as long as the refusal. */
  private static final int REST_PER_REFUSAL = 10;

  /** What one thread found holds for all. Threads that race make a few more attempts. */
  private static volatile long nobodyTriesUntil = System.nanoTime();

  /** Cleared by a collection. */
  private WeakReference<Object> canary = new WeakReference<>(new Object());

  private long shortFromBytes = NEARLY_FULL_BYTES;
  private boolean resting;
  private long restUntil;

  public Headroom() {
    // Links the native methods, while that can still allocate.
    usedBytes();
    isShort();
  }

  /** Ask before each round of work, and soon again if so. It seldom allocates, and never throws. */
  public boolean isShort() {
    if (!resting && !canary.refersTo(null)) {
      return false;
    }
    long now = System.nanoTime();
    if (usedBytes() >= shortFromBytes) {
      if (!resting) {
        resting = true;
        restUntil = now + REST_NANOS;
      }
      if (now - restUntil < 0 || now - nobodyTriesUntil < 0) {
        return true;
      }
      nobodyTriesUntil = now + REST_NANOS;
    }
    try {
      canary = new WeakReference<>(new Object());
    } catch (OutOfMemoryError e) {
      rest(Math.max(REST_NANOS, REST_PER_REFUSAL * (System.nanoTime() - now)));
      return true;
    }
    nobodyTriesUntil = now;
    shortFromBytes = NEARLY_FULL_BYTES;
    resting = false;
    return false;
  }

  /** Hears that an allocation of the thread's work has failed. */
  public void ranOut() {
    rest(REST_NANOS);
  }

  private void rest(long nanos) {
    shortFromBytes = Math.min(NEARLY_FULL_BYTES, usedBytes() - RELIEF_BYTES);
    resting = true;
    restUntil = System.nanoTime() + nanos;
    nobodyTriesUntil = restUntil;
  }

  private static long usedBytes() {
    return RUNTIME.totalMemory() - RUNTIME.freeMemory();
  }
}

package dev.borescope.internal.agent.cpu;

import org.jspecify.annotations.Nullable;

/** The timers, their signal handler and its ring. Bound in the C files of {@code sampler/}. */
final class NativeSampler {
  static final int NO_TIMER = -1;

  private NativeSampler() {}

  /**
   * Checks the JVM and installs the handlers. Returns null, or a phrase that says why this JVM
   * cannot be sampled so. Call once, and call nothing below unless it succeeds.
   */
  static native @Nullable String prepare(Thread current);

  /** Starts a timer on a thread's CPU clock, first due when that reads {@code firstNanos}. */
  static native int startTimer(int tid, long firstNanos, long intervalNanos);

  static native void stopTimer(int timer);

  /** False once other code has replaced the timers' signal handler. */
  static native boolean ownsSignal();

  /** The time spent in the signal handler, on all threads. */
  static native long handlerNanos();

  /** Whether {@code -XX:+DebugNonSafepoints} is on. */
  static native boolean keepsAllDebugInfo();

  /**
   * Moves whole records from the ring to the array, for one thread only. Returns how many words, or
   * minus the length needed if the next record does not fit.
   */
  static native int take(long[] words);

  /** Starts the thread that copies the ring to a file whenever {@link #take} is overdue. */
  static native boolean startRescue(int descriptor, long startNanoTime, long startProcessCpuNanos);

  /** Once this returns, that thread no longer uses the file. */
  static native void stopRescue();
}

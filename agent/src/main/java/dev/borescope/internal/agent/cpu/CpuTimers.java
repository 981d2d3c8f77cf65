package dev.borescope.internal.agent.cpu;

/** Timers that make a thread sample itself. Bound in {@code timers.c}. */
final class CpuTimers {
  static final int NONE = -1;

  private CpuTimers() {}

  /** Starts a timer on a thread's CPU clock, first due when that reads {@code firstNanos}. */
  static native int start(int tid, long firstNanos, long intervalNanos);

  static native void stop(int timer);
}

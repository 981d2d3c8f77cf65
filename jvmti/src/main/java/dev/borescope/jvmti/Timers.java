package dev.borescope.jvmti;

/** Clocks, in nanoseconds. Each method works in the live phase and on any thread. */
public interface Timers {
  enum Kind {
    USER_CPU,
    TOTAL_CPU,
    ELAPSED
  }

  /**
   * How a clock behaves.
   *
   * @param maxValue unsigned; the clock wraps after it
   */
  record TimerInfo(Kind kind, long maxValue, boolean maySkipForward, boolean maySkipBackward) {}

  /** The clock of {@link System#nanoTime}. Needs no capability. */
  long nanoTime();

  /** Describes {@link #nanoTime}. Needs no capability. */
  TimerInfo nanoTimeInfo();

  /**
   * The calling platform thread's CPU time. Needs {@link Capability#GET_CURRENT_THREAD_CPU_TIME}.
   */
  long currentThreadCpuTime();

  /** Describes {@link #currentThreadCpuTime}, and needs the same. */
  TimerInfo currentThreadCpuTimeInfo();

  /** A platform thread's CPU time. Needs {@link Capability#GET_THREAD_CPU_TIME}. */
  long threadCpuTime(Thread thread);

  /** Describes {@link #threadCpuTime}, and needs the same. */
  TimerInfo threadCpuTimeInfo();
}

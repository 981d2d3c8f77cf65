package dev.borescope.internal.agent.cpu;

/**
 * Keeps the last reading of a thread's CPU clock, which the kernel drops with the thread. It needs
 * no event from the JVM. Bound in {@code exit_clocks.c}.
 */
final class ExitClocks {
  private ExitClocks() {}

  /** Makes the calling thread leave a reading as it exits. False if the C library has no room. */
  static native boolean watchCurrentThread();

  /** What a watched thread that has exited left, or zero if a later one has overwritten it. */
  static native long cpuNanos(int tid);
}

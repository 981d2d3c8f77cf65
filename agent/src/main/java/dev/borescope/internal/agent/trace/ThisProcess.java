package dev.borescope.internal.agent.trace;

/** What Java cannot do to its own process. Bound in {@code trace/actions.c}. */
final class ThisProcess {
  private ThisProcess() {}

  /** Sleeps without touching the thread's interrupt, its permit or its carrier. */
  static native void nap(long nanos);

  static native void abort();

  /** Faults, so that the JVM writes its error report. */
  static native void crash();

  /** Returns whether the kernel wrote a core file. The process goes on. */
  static native boolean dumpCore();
}

package dev.borescope.trace;

/** Hears the tracepoints that the options send to {@code external}. */
@FunctionalInterface
public interface TraceListener {
  /**
   * Runs on the thread that fired the tracepoint, which waits, and may hold any lock. Nothing that
   * it does is traced, and nothing that it throws reaches that thread.
   *
   * @param nanoTime by {@link System#nanoTime}
   * @param text the filled template
   */
  void onTracepoint(String component, int number, long nanoTime, String text);
}

package dev.borescope.internal.agent.vitals;

/** Hears what the {@link JvmLog} says, soon afterwards and on the feed's thread. */
public interface LogListener {
  /** Takes the time of its end, as {@link System#nanoTime} has it. */
  void safepoint(long nanoTime, String operation, long nanos, long reachingNanos);

  /** Takes the JVM's words for it, which from JDK 25 give the reason. */
  void discarded(long nanoTime, String method, String how);
}

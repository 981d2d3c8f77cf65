package dev.borescope.internal.model.threads;

/**
 * A thread dump from a file. No thread of it has recent CPU time.
 *
 * @param line where it starts in the file
 * @param pid zero if the file does not say
 * @param program the main class or jar; empty if unknown
 * @param process equal for the dumps of one JVM that are in one format
 * @param time as the file has it; empty if it has none
 * @param clockNanos the same, from any origin and in any zone, or {@link #NO_TIME}
 * @param uptimeNanos a finer clock, which only some dumps have, or {@link #NO_TIME}
 * @param complete whether no thread is missing from its end
 * @param hasLocks whether its format says who holds and awaits monitors
 */
public record SavedDump(
    String file,
    long line,
    long pid,
    String program,
    String process,
    String time,
    long clockNanos,
    long uptimeNanos,
    boolean complete,
    boolean hasLocks,
    ThreadDump dump) {
  public static final long NO_TIME = Long.MIN_VALUE;
}

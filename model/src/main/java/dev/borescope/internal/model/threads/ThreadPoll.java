package dev.borescope.internal.model.threads;

import java.util.List;
import java.util.Locale;

/**
 * The states of a JVM's threads, and the CPU time that they have used since the poll before.
 *
 * @param windowNanos the time since that poll; zero for the first
 * @param cpuNanos the process's in that time, with that of threads which have ended
 * @param isHeapFull if so, the agent read only the clocks of the threads that it knew
 * @param threads every kernel thread, those that run no Java included
 */
public record ThreadPoll(
    long windowNanos,
    long cpuNanos,
    int processors,
    long heapBytes,
    long heapLimit,
    boolean isHeapFull,
    List<Platform> threads,
    Census virtual) {

  /** Those that matter most come first. The stream of polls has these by their positions. */
  public enum State {
    /** On a monitor, or on a lock of {@code java.util.concurrent}. */
    BLOCKED,
    /** A virtual thread that waits without letting go of its carrier. */
    PINNED,
    /** On a CPU, or waiting for one. */
    RUNNING,
    /** A virtual thread that waits for a carrier. */
    QUEUED,
    /** Runnable to Java and asleep to the kernel, as in a read from a socket. */
    NATIVE,
    SLEEPING,
    WAITING;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * A kernel thread.
   *
   * @param tid as the JVM's own pid namespace numbers it
   * @param id its Java thread's, or {@link ThreadDump#NOBODY}
   */
  public record Platform(
      int tid, long id, String name, State state, long totalNanos, long recentNanos) {}

  /**
   * The virtual threads, which are counted less often if there are many.
   *
   * @param examples a few of each pool in each state
   * @param isComplete false if the JDK hides some
   */
  public record Census(
      long ageNanos, List<Count> counts, List<Virtual> examples, boolean isComplete) {}

  /** How many virtual threads of a pool are in a state. */
  public record Count(String pool, State state, int threads) {}

  public record Virtual(long id, String name, State state) {}
}

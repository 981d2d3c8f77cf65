package dev.borescope.internal.agent.platform;

import java.io.IOException;
import java.util.Arrays;

/**
 * The system calls that Java lacks, or offers only through classes that are slow to load. Bound in
 * {@code linux.c}.
 */
public final class Linux {
  /** What {@link #threadCpuNanos} returns for a thread that has exited. */
  public static final long GONE = -1;

  private Linux() {}

  public static native int pid();

  /** The kernel's id of the calling thread, or of its carrier. */
  public static native int tid();

  /**
   * Fills the array with the ids of the process's threads and returns how many there are in all.
   */
  public static native int listThreads(int[] tids) throws IOException;

  /** The ids of the process's threads. It lists them twice if there are more than expected. */
  public static int[] threadIds(int expected) throws IOException {
    int[] tids = new int[expected];
    int count;
    while ((count = listThreads(tids)) > tids.length) {
      tids = new int[2 * count];
    }
    return Arrays.copyOf(tids, count);
  }

  public static native long threadCpuNanos(int tid);

  public static native long processCpuNanos();

  public static native void close(int descriptor);
}

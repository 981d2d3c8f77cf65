package dev.borescope.internal.agent.os;

import java.io.IOException;

/**
 * The system calls that Java lacks, or offers only through classes that are slow to load. Bound in
 * {@code linux.c}.
 */
public final class Linux {
  /** What {@link #threadCpuNanos} returns for a thread that has exited. */
  public static final long GONE = -1;

  /** What {@link #createFile} returns if the name is taken. */
  static final int EXISTS = -1;

  private Linux() {}

  public static native int pid();

  /** The kernel's id of the calling thread, or of its carrier. */
  public static native int tid();

  /**
   * Fills the array with the ids of the process's threads and returns how many there are in all.
   */
  public static native int listThreads(int[] tids) throws IOException;

  public static native long threadCpuNanos(int tid);

  public static native long processCpuNanos();

  /** Creates a file with mode 0600, never through a symbolic link, and returns its descriptor. */
  static native int createFile(byte[] path) throws IOException;

  static native long fileSize(int descriptor) throws IOException;

  /** False if the kernel counts no link to the file. */
  static native boolean hasName(int descriptor);

  static native void append(int descriptor, byte[] bytes, int offset, int length)
      throws IOException;

  public static native void close(int descriptor);
}

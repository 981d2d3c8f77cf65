package dev.borescope.internal.agent.platform;

import java.io.IOException;

/**
 * System calls on files. Unlike the JDK's, they take a name's bytes in any locale, and an interrupt
 * closes nothing. Bound in {@code files.c}.
 */
final class FileCalls {
  /** What {@link #create} returns if the name is taken. */
  static final int EXISTS = -1;

  /** As the position of a write to a file that appends. */
  static final long AT_END = -1;

  // The fields of a status.
  static final int SIZE = 0;
  static final int LINKS = 1;
  private static final int DEVICE = 2;
  private static final int INODE = 3;
  static final int IS_REGULAR = 4;
  static final int STATUS_LENGTH = 5;

  private FileCalls() {}

  static boolean isSameFile(long[] status, long[] other) {
    return status[DEVICE] == other[DEVICE] && status[INODE] == other[INODE];
  }

  /** Creates a file with mode 0600, never through a symbolic link, and returns its descriptor. */
  static native int create(byte[] path, boolean appends) throws IOException;

  /** Opens a file to read and write, never through a symbolic link. */
  static native int open(byte[] path) throws IOException;

  /** Returns a descriptor that only stands for a file or a directory. */
  static native int openHandle(byte[] path) throws IOException;

  /** False if the descriptor is not open. */
  static native boolean descriptorStatus(int descriptor, long[] status) throws IOException;

  /** False if there is no such name. A symbolic link is not followed. */
  static native boolean pathStatus(byte[] path, long[] status) throws IOException;

  /** False if another has the lock. It lasts until the descriptor is closed or the process ends. */
  static native boolean tryLock(int descriptor) throws IOException;

  /** Reads a file's first bytes, and returns how many there were. */
  static native int readStart(int descriptor, byte[] bytes) throws IOException;

  static native void write(int descriptor, long position, byte[] bytes, int offset, int length)
      throws IOException;

  static native void truncate(int descriptor, long size) throws IOException;

  static native boolean unlink(byte[] path);

  static native void rename(byte[] from, byte[] to) throws IOException;
}

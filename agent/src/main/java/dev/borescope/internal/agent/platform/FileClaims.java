package dev.borescope.internal.agent.platform;

import static dev.borescope.internal.agent.platform.FileCalls.IS_REGULAR;

import dev.borescope.internal.options.values.RawPaths;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * For outputs that replace an earlier run's. A JVM holds a lock on each such file while it writes
 * it, and no other takes a locked one. A file is replaced by a new one and never written over,
 * since it may have other links or another owner.
 */
public final class FileClaims {
  private static final int START_LENGTH = 8192;

  /** Says which files may go. */
  public interface Rule {
    /** Takes a file's first bytes. An empty file may always go. */
    boolean mayReplace(byte[] start);
  }

  private FileClaims() {}

  /** Creates a file and holds it until it is closed. Null if the name is taken. */
  public static @Nullable RecordingFile create(String name, boolean appends) throws IOException {
    RecordingFile file = RecordingFile.createIfAbsent(name, appends);
    // Until it is locked, another JVM may take it for an empty leftover.
    if (file != null && !hold(file.descriptor(), RawPaths.encode(name), true)) {
      file.close();
      return null;
    }
    return file;
  }

  /** Whether the name is free, or is that of a regular file that no JVM holds and that may go. */
  public static boolean isAvailable(String name, Rule rule) throws IOException {
    return examine(name, rule, false);
  }

  /** Deletes a file if its name {@link #isAvailable}, and returns whether the name is now free. */
  public static boolean clear(String name, Rule rule) throws IOException {
    return examine(name, rule, true);
  }

  /** Whether a running JVM has this file. */
  public static boolean isHeld(String name) {
    byte[] path = RawPaths.encode(name);
    int descriptor = -1;
    try {
      descriptor = isRegular(path) ? FileCalls.open(path) : -1;
      return descriptor >= 0 && !FileCalls.tryLock(descriptor);
    } catch (IOException e) {
      return false;
    } finally {
      Linux.close(descriptor);
    }
  }

  /** Replaces a small file by a rename, so that a kill leaves the old contents or the new. */
  public static void replace(String name, byte[] contents) throws IOException {
    RecordingFile next = RecordingFile.create(name + ".new", Linux.pid());
    try (next) {
      next.write(contents);
      FileCalls.rename(RawPaths.encode(next.toString()), RawPaths.encode(name));
    } catch (IOException e) {
      next.discard();
      throw e;
    }
  }

  /** A link counts, even if it leads nowhere. */
  public static boolean exists(String name) throws IOException {
    return FileCalls.pathStatus(RawPaths.encode(name), new long[FileCalls.STATUS_LENGTH]);
  }

  public static void delete(String name) {
    FileCalls.unlink(RawPaths.encode(name));
  }

  private static boolean examine(String name, Rule rule, boolean deletes) throws IOException {
    byte[] path = RawPaths.encode(name);
    if (!isRegular(path)) {
      return !exists(name);
    }
    int descriptor;
    try {
      descriptor = FileCalls.open(path);
    } catch (IOException notOursToWrite) {
      return false;
    }
    try {
      if (!hold(descriptor, path, false)) {
        return false;
      }
      byte[] start = new byte[START_LENGTH];
      int length = FileCalls.readStart(descriptor, start);
      return (length == 0 || rule.mayReplace(Arrays.copyOf(start, length)))
          && (!deletes || FileCalls.unlink(path));
    } finally {
      Linux.close(descriptor);
    }
  }

  private static boolean isRegular(byte[] path) throws IOException {
    long[] status = new long[FileCalls.STATUS_LENGTH];
    return FileCalls.pathStatus(path, status) && status[IS_REGULAR] != 0;
  }

  /** Locks a file, and checks that it still has the name. Without locks, only a new one is ours. */
  private static boolean hold(int descriptor, byte[] path, boolean isNew) {
    long[] held = new long[FileCalls.STATUS_LENGTH];
    long[] named = new long[FileCalls.STATUS_LENGTH];
    try {
      return FileCalls.tryLock(descriptor)
          && FileCalls.descriptorStatus(descriptor, held)
          && FileCalls.pathStatus(path, named)
          && FileCalls.isSameFile(held, named);
    } catch (IOException e) {
      return isNew;
    }
  }
}

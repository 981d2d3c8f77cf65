package dev.borescope.internal.agent.platform;

import static dev.borescope.internal.agent.platform.FileCalls.LINKS;
import static dev.borescope.internal.agent.platform.FileCalls.SIZE;

import dev.borescope.internal.options.FileNames;
import dev.borescope.internal.options.values.RawPaths;
import dev.borescope.internal.recording.fleet.BoxTail;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file that the agent has created. It is written with {@code write} and not mapped, so a full
 * disk or a truncation is an error code and never a signal, and what was written outlives a kill. A
 * write that fails adds nothing.
 */
public final class RecordingFile extends OutputStream implements BoxTail.Target {
  private static final String CLOSED = "the application closed its descriptor";
  private static final String TRUNCATED = "another program truncated it";
  private static final String DELETED = "another program deleted it";

  private final String path;
  private final int descriptor;
  private final long[] created = new long[FileCalls.STATUS_LENGTH];
  private final long[] status = new long[FileCalls.STATUS_LENGTH];
  private long size;
  private boolean closed;

  private RecordingFile(String path, int descriptor) throws IOException {
    this.path = path;
    this.descriptor = descriptor;
    FileCalls.descriptorStatus(descriptor, created);
  }

  /**
   * Creates {@code app.bore} or, if that exists, {@code app-PID.bore}, {@code app-PID-2.bore}...
   */
  public static RecordingFile create(String wanted, int pid) throws IOException {
    for (int attempt = 0; attempt < FileNames.MAX_ATTEMPTS; attempt++) {
      RecordingFile file = createIfAbsent(FileNames.alternative(wanted, pid, attempt), true);
      if (file != null) {
        return file;
      }
    }
    throw new IOException("it exists, as do the other names tried");
  }

  /** Only a file that does not append can be written at a position. */
  static @Nullable RecordingFile createIfAbsent(String path, boolean appends) throws IOException {
    int descriptor = FileCalls.create(RawPaths.encode(path), appends);
    return descriptor == FileCalls.EXISTS ? null : new RecordingFile(path, descriptor);
  }

  @Override
  public String toString() {
    return path;
  }

  /** For native code that appends whole chunks of its own. */
  public int descriptor() {
    return descriptor;
  }

  /**
   * Says why what was written is out of reach, or null if it is not. A file that is only renamed,
   * or has another link, is sound. Allocates nothing.
   */
  public @Nullable String damage() throws IOException {
    if (!isOpen()) {
      return CLOSED;
    }
    // Some file systems report no link to any file.
    if (status[LINKS] == 0 && created[LINKS] > 0) {
      return DELETED;
    }
    return status[SIZE] < size ? TRUNCATED : null;
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    write(FileCalls.AT_END, bytes, offset, length);
  }

  public void writeAt(long position, byte[] bytes) throws IOException {
    write(position, bytes, 0, bytes.length);
  }

  public void truncate(long length) throws IOException {
    requireOpen();
    FileCalls.truncate(descriptor, length);
    size = length;
  }

  @Override
  public void replaceFrom(long position, byte[] bytes) throws IOException {
    String damage = damage();
    if (damage != null) {
      throw new IOException(damage);
    }
    truncate(position);
    write(bytes);
  }

  /** Closes it and takes its name away. */
  public void discard() {
    FileCalls.unlink(RawPaths.encode(path));
    close();
  }

  @Override
  public void close() {
    try {
      if (isOpen()) {
        Linux.close(descriptor);
      }
    } catch (IOException staleOnItsServer) {
      Linux.close(descriptor);
    }
    closed = true;
  }

  private void write(long position, byte[] bytes, int offset, int length) throws IOException {
    requireOpen();
    long found = status[SIZE];
    // What follows would refer to names that are gone.
    if (found < size) {
      throw new IOException(TRUNCATED);
    }
    try {
      FileCalls.write(descriptor, position, bytes, offset, length);
    } catch (IOException e) {
      truncate(found);
      throw e;
    }
    size = position == FileCalls.AT_END ? found + length : Math.max(found, position + length);
  }

  private void requireOpen() throws IOException {
    if (!isOpen()) {
      throw new IOException(CLOSED);
    }
  }

  /** An application that closes every descriptor may have the number for a file of its own. */
  private boolean isOpen() throws IOException {
    return !closed
        && FileCalls.descriptorStatus(descriptor, status)
        && FileCalls.isSameFile(status, created);
  }
}

package dev.borescope.internal.agent.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.recording.fleet.FileNames;
import java.io.IOException;
import java.io.OutputStream;

/**
 * A new file that only grows. It is written with {@code write} and not mapped, so a full disk or a
 * truncation is an error code and never a signal, and what was written outlives a kill.
 */
public final class RecordingFile extends OutputStream {
  private final String path;
  private final int descriptor;

  /** Some file systems report no link to any file. */
  private final boolean countsLinks;

  private long size;

  private RecordingFile(String path, int descriptor) {
    this.path = path;
    this.descriptor = descriptor;
    this.countsLinks = Linux.hasName(descriptor);
  }

  /**
   * Creates {@code app.bore} or, if that exists, {@code app-PID.bore}, {@code app-PID-2.bore}...
   */
  public static RecordingFile create(String wanted, int pid) throws IOException {
    for (int attempt = 0; attempt < FileNames.MAX_ATTEMPTS; attempt++) {
      String path = FileNames.alternative(wanted, pid, attempt);
      int descriptor = Linux.createFile(path.getBytes(UTF_8));
      if (descriptor != Linux.EXISTS) {
        return new RecordingFile(path, descriptor);
      }
    }
    throw new IOException("it exists, as do the other names tried");
  }

  /** Creates a file under this name or not at all. */
  public static RecordingFile createExactly(String path) throws IOException {
    int descriptor = Linux.createFile(path.getBytes(UTF_8));
    if (descriptor == Linux.EXISTS) {
      throw new IOException("it exists");
    }
    return new RecordingFile(path, descriptor);
  }

  @Override
  public String toString() {
    return path;
  }

  /** For native code that appends whole chunks of its own. */
  public int descriptor() {
    return descriptor;
  }

  /** Whether it has lost some of what was written. */
  boolean isTruncated() throws IOException {
    return Linux.fileSize(descriptor) < size;
  }

  /** A file that is only renamed, or has another link, is not. */
  boolean isDeleted() {
    return countsLinks && !Linux.hasName(descriptor);
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    // What follows would refer to names that are gone.
    long found = Linux.fileSize(descriptor);
    if (found < size) {
      throw new IOException("another program truncated it");
    }
    Linux.append(descriptor, bytes, offset, length);
    size = found + length;
  }

  @Override
  public void close() {
    Linux.close(descriptor);
  }
}

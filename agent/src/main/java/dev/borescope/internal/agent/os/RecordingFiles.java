package dev.borescope.internal.agent.os;

import dev.borescope.internal.recording.fleet.DiskCap;
import dev.borescope.internal.recording.fleet.FileNames;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The files of a recording, one at a time and under any cap. Most recordings have only one. */
public final class RecordingFiles extends OutputStream {
  private final FileNames names;
  private final long maxBytes;
  private @Nullable DiskCap cap;
  private RecordingFile current;

  /**
   * Creates the first file.
   *
   * @param maxBytes zero for no cap
   */
  public RecordingFiles(FileNames names, String first, long maxBytes) throws IOException {
    this.names = names;
    this.maxBytes = maxBytes;
    current = RecordingFile.create(first, Linux.pid());
  }

  /** Closes the file, once native code has let go of it, and goes on in a new one. */
  public void next(long epochMillis) throws IOException {
    RecordingFile ended = current;
    current = RecordingFile.create(names.at(Linux.pid(), epochMillis), Linux.pid());
    ended.close();
  }

  /** For native code that appends whole chunks of its own. */
  public int descriptor() {
    return current.descriptor();
  }

  @Override
  public String toString() {
    return current.toString();
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (maxBytes > 0) {
      makeRoom(length);
    }
    current.write(bytes, offset, length);
  }

  @Override
  public void close() {
    current.close();
  }

  /** On the recording's thread, so the application's start does not wait for it. */
  private void makeRoom(int bytes) throws IOException {
    try {
      if (cap == null) {
        cap = new DiskCap(names, maxBytes);
      }
      // Java would resolve a relative path against user.dir, which need not be the kernel's.
      cap.makeRoom(Path.of("/proc/self/cwd").resolve(current.toString()), bytes);
    } catch (IOException | InvalidPathException e) {
      throw new IOException("maxsize cannot be kept to: " + e, e);
    } catch (OutOfMemoryError e) {
      // The next write tries again.
    }
  }
}

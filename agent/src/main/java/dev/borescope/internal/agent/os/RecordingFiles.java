package dev.borescope.internal.agent.os;

import dev.borescope.internal.agent.Messages;
import dev.borescope.internal.recording.fleet.DiskCap;
import dev.borescope.internal.recording.fleet.FileNames;
import dev.borescope.internal.recording.fleet.Rotation;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The files of a recording, one at a time and under any cap. Most recordings have only one. Each
 * gets its header as it is created, so that it opens even if the JVM is killed while it starts.
 */
public final class RecordingFiles extends OutputStream {
  private final FileNames names;
  private final Rotation rotation;
  private final byte[] header;
  private @Nullable DiskCap cap;
  private RecordingFile current;
  private boolean lost;
  private boolean toldOfLoss;

  /** Creates the first file. */
  public RecordingFiles(FileNames names, String first, Rotation rotation, byte[] header)
      throws IOException {
    this.names = names;
    this.rotation = rotation;
    this.header = header;
    current = create(first);
  }

  /** Closes the file, once native code has let go of it, and goes on in a new one. */
  public void next(long epochMillis) throws IOException {
    RecordingFile ended = current;
    current = create(names.at(Linux.pid(), epochMillis));
    lost = false;
    ended.close();
  }

  /** Whether the file was deleted or truncated, and writes are dropped until the {@link #next}. */
  public boolean isLost() {
    return lost;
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
    if (!lost && (current.isDeleted() || current.isTruncated())) {
      lose(current.isDeleted() ? "another program deleted it" : "another program truncated it");
    }
    if (lost) {
      return;
    }
    if (rotation.maxBytes() > 0) {
      makeRoom(length);
    }
    current.write(bytes, offset, length);
  }

  @Override
  public void close() {
    current.close();
  }

  private RecordingFile create(String wanted) throws IOException {
    RecordingFile file = RecordingFile.create(wanted, Linux.pid());
    try {
      file.write(header);
      return file;
    } catch (IOException e) {
      file.close();
      remove(file);
      throw e;
    }
  }

  /** A deleted file would fill the disk unseen, and a truncated one lacks its names. */
  private void lose(String cause) throws IOException {
    if (!rotation.isOn()) {
      throw new IOException(cause);
    }
    lost = true;
    if (!toldOfLoss) {
      toldOfLoss = true;
      Messages.print("cannot write " + current + " (" + cause + "); going on in a new file");
    }
  }

  /** On the recording's thread, so the application's start does not wait for it. */
  private void makeRoom(int bytes) throws IOException {
    try {
      if (cap == null) {
        cap = new DiskCap(names, rotation.maxBytes());
      }
      cap.makeRoom(pathOf(current), bytes);
    } catch (IOException | InvalidPathException e) {
      throw new IOException("maxsize cannot be kept to: " + e, e);
    } catch (OutOfMemoryError e) {
      // The next write tries again.
    }
  }

  /** No reader opens an empty file, and one would spoil a merge of its directory. */
  private static void remove(RecordingFile empty) {
    try {
      Files.delete(pathOf(empty));
    } catch (IOException | InvalidPathException e) {
      // The failure to write it is what the user needs to hear.
    }
  }

  /** Java would resolve a relative path against user.dir, which need not be the kernel's. */
  private static Path pathOf(RecordingFile file) {
    return Path.of("/proc/self/cwd").resolve(file.toString());
  }
}

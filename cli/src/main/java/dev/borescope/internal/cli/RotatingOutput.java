package dev.borescope.internal.cli;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.borescope.internal.recording.bore.BoreSplitter;
import dev.borescope.internal.recording.fleet.DiskCap;
import dev.borescope.internal.recording.fleet.FileNames;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes what a rotating agent sends to {@code attach} as files, under any cap. */
final class RotatingOutput extends BoreSplitter {
  private final FileNames names;
  private final long pid;
  private final @Nullable DiskCap cap;
  private final List<Path> files = new ArrayList<>();
  private OutputStream current = OutputStream.nullOutputStream();

  RotatingOutput(FileNames names, long pid, long maxBytes) {
    this.names = names;
    this.pid = pid;
    cap = maxBytes > 0 ? new DiskCap(names, maxBytes) : null;
  }

  /** Those that the cap has left, oldest first. */
  List<Path> files() {
    return files.stream().filter(OutputFile::exists).toList();
  }

  @Override
  protected void beginFile() throws IOException {
    current.close();
    String wanted = names.at(pid, System.currentTimeMillis());
    for (int attempt = 0; attempt < FileNames.MAX_ATTEMPTS; attempt++) {
      Path file = Path.of(FileNames.alternative(wanted, pid, attempt));
      try {
        var ownerOnly =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
        current =
            Channels.newOutputStream(
                Files.newByteChannel(file, Set.of(CREATE_NEW, WRITE), ownerOnly));
        files.add(file);
        return;
      } catch (FileAlreadyExistsException e) {
        // Nothing is overwritten.
      }
    }
    throw new IOException("it exists, as do the other names tried");
  }

  @Override
  protected void append(byte[] bytes, int offset, int length) throws IOException {
    if (cap != null && !files.isEmpty()) {
      cap.makeRoom(files.get(files.size() - 1), length);
    }
    current.write(bytes, offset, length);
  }

  @Override
  public void close() throws IOException {
    current.close();
  }
}

package dev.borescope.internal.cli.record;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.borescope.internal.cli.attach.BoxMirror;
import dev.borescope.internal.cli.output.OutputFile;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.options.FileNames;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreRecords;
import dev.borescope.internal.recording.bore.BoreSplitter;
import dev.borescope.internal.recording.bore.BoreWriter;
import dev.borescope.internal.recording.fleet.BoxTail;
import dev.borescope.internal.recording.fleet.DiskCap;
import dev.borescope.internal.recording.fleet.Gaps;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes what a rotating agent sends to {@code attach} as files, under any cap. What cannot be
 * written waits in memory. Once too much waits, the rest of the agent's file is dropped, and the
 * next tells of the gap.
 */
final class RotatingOutput extends BoreSplitter {
  static final long MAX_BACKLOG_BYTES = 64 << 20;

  private final FileNames names;
  private final long pid;
  private final @Nullable DiskCap cap;
  private final List<Path> files = new ArrayList<>();
  private final Deque<Piece> backlog = new ArrayDeque<>();
  private long backlogBytes;
  private @Nullable WritableByteChannel current;

  private final long maxBytes;
  private @Nullable Box box;

  /** Why the backlog cannot be written, or null. */
  private @Nullable String trouble;

  // Of the file that is arriving.
  private String name = "";
  private int chunks;
  private boolean dropping;

  /** Null unless there is a gap that no file tells of yet. */
  private @Nullable Gap gap;

  /** Bytes for the current file, or with a name, the start of a new one. */
  private record Piece(@Nullable String newName, ByteBuffer bytes) {}

  private record Box(Path file, FileChannel channel, BoxMirror mirror, BoxTail tail) {}

  private record Gap(long since, String name, String cause) {}

  RotatingOutput(FileNames names, long pid, long maxBytes) {
    this.names = names;
    this.pid = pid;
    this.maxBytes = maxBytes;
    cap = maxBytes > 0 ? new DiskCap(names, maxBytes) : null;
  }

  /** Those that the cap has left, oldest first, and then any black box. */
  List<Path> files() {
    Stream<Path> boxes = box == null || files.isEmpty() ? Stream.empty() : Stream.of(box.file());
    return Stream.concat(files.stream(), boxes).filter(OutputFile::exists).toList();
  }

  /** Keeps a copy of a trace's black box in a file of its own. */
  void mirror(ByteBuffer live) throws IOException {
    long now = System.currentTimeMillis();
    FileChannel channel = create(names.ofBox(pid, now));
    BoxMirror mirror = new BoxMirror(live, channel);
    BoxTail.Target target =
        (position, bytes) -> Channels.newOutputStream(channel.truncate(position)).write(bytes);
    BoxTail tail =
        new BoxTail(target, live.capacity(), Map.of(Bore.PID, Long.toString(pid)), now, maxBytes);
    tail.save();
    box = new Box(files.remove(files.size() - 1), channel, mirror, tail);
    sendTraceNamesTo(
        new BoreRecords() {
          @Override
          public void traceName(int kind, int id, String text) {
            tail.add(kind, id, text);
          }
        });
  }

  @Override
  public void flush() {
    try {
      if (box != null) {
        box.tail().save();
        box.mirror().flush();
      }
    } catch (IOException e) {
      // The next copy tries again, and the last one tells.
    }
  }

  @Override
  protected void beginFile() throws IOException {
    writeBacklog();
    name = names.at(pid, System.currentTimeMillis());
    chunks = 0;
    dropping = backlogBytes > MAX_BACKLOG_BYTES / 2;
    if (dropping) {
      beginGap();
    } else {
      backlog.add(new Piece(name, ByteBuffer.allocate(0)));
    }
  }

  /** The first chunk must stay the one with the properties. */
  @Override
  protected void beginChunk() throws IOException {
    Gap ended = gap;
    if (!dropping && backlogBytes > MAX_BACKLOG_BYTES) {
      dropping = true;
      beginGap();
    } else if (++chunks == 2 && ended != null && !dropping) {
      gap = null;
      String length = Gaps.length(System.nanoTime() - ended.since());
      ByteArrayOutputStream chunk = new ByteArrayOutputStream();
      BoreWriter writer = new BoreWriter(chunk, false);
      writer.note(Gaps.describe(length, ended.name(), ended.cause(), name));
      writer.flush();
      append(chunk.toByteArray(), 0, chunk.size());
      Terminal.error("recording goes on in " + name + ", after a gap of " + length);
    }
  }

  @Override
  protected void append(byte[] bytes, int offset, int length) throws IOException {
    if (!dropping) {
      backlog.add(
          new Piece(null, ByteBuffer.wrap(Arrays.copyOfRange(bytes, offset, offset + length))));
      backlogBytes += length;
    }
    writeBacklog();
  }

  /** Fails if anything is still unwritten. Tells of a gap that no file has followed. */
  @Override
  public void close() throws IOException {
    try {
      writePieces();
      if (gap != null) {
        Terminal.error(
            "the last "
                + Gaps.length(System.nanoTime() - gap.since())
                + " of the recording are lost: "
                + gap.name()
                + " could not be written ("
                + gap.cause()
                + ")");
      }
    } finally {
      if (current != null) {
        current.close();
      }
      if (box != null) {
        FileChannel channel = box.channel();
        try (channel) {
          box.tail().save();
          box.mirror().close();
        }
      }
    }
  }

  private void beginGap() {
    if (gap == null) {
      gap = new Gap(System.nanoTime(), name, String.valueOf(trouble));
    }
  }

  /** A first file that fails ends the command, while the user is there to choose another path. */
  private void writeBacklog() throws IOException {
    try {
      writePieces();
    } catch (IOException e) {
      if (files.isEmpty()) {
        throw e;
      }
      if (trouble == null) {
        trouble = OutputFile.reason(e);
        Terminal.error("cannot write " + name + " (" + trouble + "); it waits in memory meanwhile");
      }
      return;
    }
    if (trouble != null) {
      trouble = null;
      Terminal.error("all that waited is written");
    }
  }

  private void writePieces() throws IOException {
    for (Piece piece; (piece = backlog.peek()) != null; backlog.remove()) {
      WritableByteChannel channel = current;
      if (piece.newName() != null) {
        current = create(piece.newName());
        if (channel != null) {
          channel.close();
        }
      } else if (channel != null) {
        if (cap != null) {
          cap.makeRoom(files.get(files.size() - 1), piece.bytes().remaining());
        }
        while (piece.bytes().hasRemaining()) {
          backlogBytes -= channel.write(piece.bytes());
        }
      }
    }
  }

  private FileChannel create(String wanted) throws IOException {
    var ownerOnly =
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    for (int attempt = 0; attempt < FileNames.MAX_ATTEMPTS; attempt++) {
      Path file = Path.of(FileNames.alternative(wanted, pid, attempt));
      try {
        FileChannel channel = FileChannel.open(file, Set.of(CREATE_NEW, WRITE), ownerOnly);
        files.add(file);
        return channel;
      } catch (FileAlreadyExistsException e) {
        // Nothing is overwritten.
      }
    }
    throw new IOException("it exists, as do the other names tried");
  }
}

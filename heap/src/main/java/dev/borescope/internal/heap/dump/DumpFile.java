package dev.borescope.internal.heap.dump;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.borescope.internal.codecs.hprof.RecordTag;
import dev.borescope.internal.heap.store.Mapped;
import dev.borescope.internal.heap.store.Output;
import dev.borescope.internal.heap.store.Progress;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.recording.InputFiles;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;

/** A file that is said to hold a heap dump, and the unpacking that it may need. */
public final class DumpFile {
  private static final int BUFFER_LENGTH = 1 << 20;
  private static final int VERSIONED_LENGTH = Outline.MAGIC.length() + 6;

  public final Path path;
  public final Mapped content;
  private final boolean isPlain;

  /** Maps the file, or throws {@link BadInputException} if it is neither HPROF nor packed. */
  public DumpFile(Path path) {
    this.path = path;
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      String kind = Files.isDirectory(path) ? "a directory" : "not a regular file";
      throw new BadInputException(path + " is " + kind + "; give a heap dump that is on a disk");
    }
    try (FileChannel file = FileChannel.open(path)) {
      content = Mapped.readOnly(file, 0, file.size(), ByteOrder.BIG_ENDIAN);
    } catch (NoSuchFileException e) {
      throw new BadInputException("cannot read " + path + ": no such file; check its name");
    } catch (AccessDeniedException e) {
      throw new BadInputException(
          "cannot read " + path + ": permission denied; run this as its owner");
    } catch (IOException e) {
      throw unreadable(e);
    }
    byte[] head = content.bytes(0, (int) Math.min(content.size(), Unpacker.HEAD_LENGTH));
    if (!isHprof(head) && !Unpacker.isPacked(head)) {
      throw noDump(content.size() == 0 ? " is empty" : " is not an HPROF heap dump");
    }
    isPlain = isHprof(head) && !isText(head);
  }

  /** Whether a file is a JVM's own dump. An agent's starts with its settings, and has profiles. */
  public static boolean isJvmDump(Path path) {
    AtomicBoolean isDump = new AtomicBoolean();
    try {
      new DumpFile(path)
          .read(
              1,
              Progress.NONE,
              dump -> {
                isDump.set(startsWithHeap(new DataInputStream(dump)));
                return false;
              });
      return isDump.get();
    } catch (BadInputException e) {
      return false;
    }
  }

  /** Whether {@link #content} is the binary format as it stands. */
  public boolean isPlain() {
    return isPlain;
  }

  /**
   * Writes the binary format. Only a failure to write is an {@link UncheckedIOException}.
   *
   * @param wanted which of an archive's dumps, from 1; any other file is written whole
   */
  public Archive unpack(Output out, int wanted, Progress progress) {
    AtomicBoolean isText = new AtomicBoolean();
    Unpacker found =
        read(
            wanted,
            progress,
            dump -> {
              isText.set(isText(InputFiles.peek(dump, VERSIONED_LENGTH)));
              return isText.get() || copy(dump, out);
            });
    int count = found.members.size();
    if (count == 0) {
      throw found.isCutOff
          ? new BadInputException(path + " is cut off before a heap dump begins; copy it again")
          : noDump(found.isArchive ? " holds no HPROF heap dump" : " is not an HPROF heap dump");
    }
    if (found.isArchive && wanted > count) {
      throw Outline.noSuchDump(path.toString(), wanted, count);
    }
    if (isText.get()) {
      new TextDump(path.toString(), out).convert(reader -> read(wanted, progress, reader));
    }
    return found.isArchive
        ? new Archive(count, found.members.get(wanted - 1), found.isCutOff)
        : Archive.NONE;
  }

  static boolean isHprof(byte[] head) {
    return head.length >= VERSIONED_LENGTH
        && new String(head, ISO_8859_1).startsWith(Outline.MAGIC);
  }

  private static boolean isText(byte[] hprofHead) {
    return hprofHead[VERSIONED_LENGTH - 1] != 0;
  }

  private static boolean startsWithHeap(DataInputStream in) throws IOException {
    in.skipNBytes(Outline.FILE_HEADER);
    int tag;
    while ((tag = in.read()) >= RecordTag.STRING && tag <= RecordTag.TRACE) {
      in.skipNBytes(Integer.BYTES);
      in.skipNBytes(Integer.toUnsignedLong(in.readInt()));
    }
    return tag == RecordTag.HEAP_DUMP || tag == RecordTag.HEAP_DUMP_SEGMENT;
  }

  /**
   * Returns false if it stopped at a zero in the place of a record. {@link Outline} reads no
   * further than that, so a header and endless zeros must not fill the disk.
   */
  private static boolean copy(InputStream in, Output out) throws IOException {
    byte[] buffer = new byte[BUFFER_LENGTH];
    copy(in, Outline.FILE_HEADER, buffer, out);
    while (copy(in, Outline.RECORD_HEADER, buffer, out)) {
      int tag = buffer[0];
      if (tag == 0) {
        return false;
      }
      long length =
          Integer.toUnsignedLong(
              ByteBuffer.wrap(buffer).getInt(Outline.RECORD_HEADER - Integer.BYTES));
      // The header of another file, or a segment that was never finished, has no length.
      boolean isOpen =
          tag == Outline.MAGIC.charAt(0)
              || (length == 0
                  && (tag == RecordTag.HEAP_DUMP || tag == RecordTag.HEAP_DUMP_SEGMENT));
      copy(in, isOpen ? Long.MAX_VALUE : length, buffer, out);
    }
    return true;
  }

  /** Returns false if the input ended first. */
  private static boolean copy(InputStream in, long length, byte[] buffer, Output out)
      throws IOException {
    for (long left = length; left > 0; left -= BUFFER_LENGTH) {
      int wanted = (int) Math.min(left, BUFFER_LENGTH);
      int count = in.readNBytes(buffer, 0, wanted);
      out.putBytes(ByteBuffer.wrap(buffer, 0, count));
      if (count < wanted) {
        return false;
      }
    }
    return true;
  }

  /** Hands over only the wanted dump. */
  private Unpacker read(int wanted, Progress progress, Unpacker.Reader reader) {
    Unpacker unpacker = new Unpacker(path.toString(), content.size(), wanted, reader);
    try {
      unpacker.search(new Content(progress));
      return unpacker;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private BadInputException noDump(String state) {
    return new BadInputException(path + state + "; take one with 'borescope heap dump PID'");
  }

  private BadInputException unreadable(IOException e) {
    return new BadInputException(
        "cannot read " + path + " (" + e.getMessage() + "); copy it again, or unpack it first");
  }

  private final class Content extends InputStream {
    private final Progress progress;
    private long position;

    Content(Progress progress) {
      this.progress = progress;
    }

    @Override
    public int read() {
      return position < content.size() ? content.u1(position++) : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int wanted) {
      int length = (int) Math.min(wanted, content.size() - position);
      content.copyBytes(position, bytes, offset, length);
      position += length;
      progress.report("unpacking", position, content.size());
      return length == 0 && wanted > 0 ? -1 : length;
    }
  }
}

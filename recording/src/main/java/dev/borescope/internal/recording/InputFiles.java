package dev.borescope.internal.recording;

import dev.borescope.internal.model.BadInputException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Opens files as people save them: gzipped or not. */
public final class InputFiles {
  private static final int BUFFER_LENGTH = 64 << 10;

  private InputFiles() {}

  /** Returns a file's bytes, unpacked. A gzip that is cut off ends early, as a plain file would. */
  public static BufferedInputStream open(Path file) throws IOException {
    return unpacked(new Source(file));
  }

  /** The same for a stream, which it closes if it fails. */
  public static BufferedInputStream unpacked(InputStream raw) throws IOException {
    BufferedInputStream in = new BufferedInputStream(raw, BUFFER_LENGTH);
    in.mark(BUFFER_LENGTH);
    try {
      return new Unpacked(new Unpacker(in));
    } catch (ZipException | EOFException notGzip) {
      in.reset();
      return in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** Whether a stream from {@link #open} has been read up to a cut in its gzip. */
  public static boolean isCutOff(BufferedInputStream in) {
    return in instanceof Unpacked unpacked && unpacked.unpacker.cutOff;
  }

  /** Returns the next bytes, fewer at the end, and leaves them unread. */
  public static byte[] peek(BufferedInputStream in, int count) throws IOException {
    in.mark(count);
    byte[] start = in.readNBytes(count);
    in.reset();
    return start;
  }

  public static BadInputException unreadable(Path file, IOException cause) {
    return new BadInputException(
        cause instanceof FileNotFoundException
            ? "cannot read " + cause.getMessage() + "; check the path"
            : "cannot read " + file + " (" + cause + "); copy it again");
  }

  /** Skips by reading where it cannot seek, as in a pipe, and never past the end. */
  private static final class Source extends FileInputStream {
    private final long length;

    Source(Path file) throws FileNotFoundException {
      super(file.toFile());
      length = file.toFile().isFile() ? file.toFile().length() : -1;
    }

    @Override
    public long skip(long count) throws IOException {
      return length < 0
          ? Math.max(0, read(new byte[(int) Math.min(count, BUFFER_LENGTH)]))
          : super.skip(Math.max(0, Math.min(count, length - getChannel().position())));
    }
  }

  private static final class Unpacked extends BufferedInputStream {
    final Unpacker unpacker;

    Unpacked(Unpacker unpacker) {
      super(unpacker, BUFFER_LENGTH);
      this.unpacker = unpacker;
    }
  }

  private static final class Unpacker extends GZIPInputStream {
    boolean cutOff;

    Unpacker(InputStream in) throws IOException {
      super(in, BUFFER_LENGTH);
    }

    @Override
    public int read(byte[] bytes, int offset, int count) throws IOException {
      try {
        return super.read(bytes, offset, count);
      } catch (EOFException e) {
        cutOff = true;
        return -1;
      }
    }
  }
}

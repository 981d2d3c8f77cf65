package dev.borescope.internal.codecs.trc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.recording.InputFiles;
import dev.borescope.internal.recording.TemporaryCopies;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/** One file of a trace, open for reading its records in any order. */
final class TrcPart implements Closeable {
  private static final int MAX_HEADER_LENGTH = 16 << 20;

  final Path path;
  final TrcHeader header;

  /** One that is cut off counts too. */
  final int records;

  private final RandomAccessFile file;
  private final long length;
  private final int headerLength;
  private final boolean isGzipCutOff;

  /** Throws {@link BadInputException} for a file of another kind. */
  TrcPart(Path path) throws IOException {
    this.path = path;
    try (BufferedInputStream in = InputFiles.open(path)) {
      byte[] start = headerBytes(in);
      header = HeaderCodec.decode(start);
      headerLength = start.length;
      file = isPlain(path) ? new RandomAccessFile(path.toFile(), "r") : copy(start, in);
      isGzipCutOff = InputFiles.isCutOff(in);
    } catch (IllegalArgumentException e) {
      throw damaged(String.valueOf(e.getMessage()));
    } catch (IndexOutOfBoundsException e) {
      throw damaged("an offset points outside it");
    }
    length = file.length();
    records =
        Math.toIntExact((length - headerLength - 1 + header.recordSize()) / header.recordSize());
  }

  static boolean hasMagic(byte[] start) {
    return new String(start, US_ASCII).startsWith(HeaderCodec.MAGIC);
  }

  private byte[] headerBytes(BufferedInputStream in) throws IOException {
    byte[] start = InputFiles.peek(in, HeaderCodec.START_LENGTH);
    if (!hasMagic(start)) {
      throw new BadInputException(
          path
              + (start.length == 0 ? " is empty" : " is not a binary trace")
              + "; give a .trc file, as output= or a snap writes");
    }
    if (start.length == HeaderCodec.START_LENGTH) {
      int wanted = HeaderCodec.length(start);
      if (wanted < start.length || wanted > MAX_HEADER_LENGTH) {
        throw damaged("a length of " + wanted);
      }
      byte[] bytes = in.readNBytes(wanted);
      if (bytes.length == wanted) {
        return bytes;
      }
    }
    throw new BadInputException(path + " is cut off inside its header; copy it again");
  }

  private BadInputException damaged(String cause) {
    return new BadInputException(
        path + " has a damaged header (" + cause + "); copy it again, in binary mode");
  }

  private static boolean isPlain(Path path) throws IOException {
    if (!Files.isRegularFile(path)) {
      return false;
    }
    try (var in = Files.newInputStream(path)) {
      return hasMagic(in.readNBytes(HeaderCodec.MAGIC.length()));
    }
  }

  /** Merging threads needs to seek, which neither gzip nor a pipe can. */
  private RandomAccessFile copy(byte[] start, BufferedInputStream rest) throws IOException {
    Path temporary = TemporaryCopies.create(path.toString());
    RandomAccessFile opened = new RandomAccessFile(temporary.toFile(), "r");
    try (OutputStream out = TemporaryCopies.overwrite(temporary, path.toString())) {
      // Where an open file can be deleted, nothing is left however the process ends.
      temporary.toFile().delete();
      out.write(start);
      rest.transferTo(out);
    } catch (IOException | BadInputException e) {
      opened.close();
      throw e;
    }
    return opened;
  }

  boolean isCutOff() {
    return isGzipCutOff || (length - headerLength) % header.recordSize() != 0;
  }

  /**
   * Reads up to {@code count} bytes from the start of a record, and returns how many there were.
   */
  int read(int record, byte[] target, int offset, int count) throws IOException {
    long position = headerLength + (long) record * header.recordSize();
    int present = (int) Math.min(count, length - position);
    file.seek(position);
    file.readFully(target, offset, present);
    return present;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}

package dev.borescope.internal.formats.trc;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * One file that wraps at a size, or several that take turns, each with its catalogue beside it. The
 * writes are {@code java.io}'s, since an interrupt would close a channel.
 */
final class RotatingFiles implements RecordSink {
  private final String pattern;
  private final byte[] header;
  private final long limit;
  private final int generations;
  private final Catalogue catalogue;

  private int generation;
  private RandomAccessFile file;
  private long position;
  private boolean catalogueStale;

  RotatingFiles(String pattern, byte[] header, long limit, int generations, Catalogue catalogue)
      throws IOException {
    this.pattern = pattern;
    this.header = header;
    this.limit = limit;
    this.generations = generations;
    this.catalogue = catalogue;
    file = begin();
  }

  /** The file of one generation: the last {@code #} becomes 0 to 9, then A to Z. */
  static Path nameOf(String pattern, int generation) {
    int mark = pattern.lastIndexOf('#');
    char digit = Character.toUpperCase(Character.forDigit(generation, TrcWriter.MAX_GENERATIONS));
    return Path.of(pattern.substring(0, mark) + digit + pattern.substring(mark + 1));
  }

  @Override
  public void write(byte[] record) throws IOException {
    if (position + record.length > limit) {
      if (generations == 1) {
        position = header.length;
        file.seek(position);
      } else {
        file.close();
        generation = (generation + 1) % generations;
        file = begin();
      }
    }
    if (catalogueStale) {
      writeCatalogue();
    }
    file.write(record);
    position += record.length;
  }

  @Override
  public void catalogueChanged() {
    catalogueStale = true;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private Path current() {
    return generations == 1 ? Path.of(pattern) : nameOf(pattern, generation);
  }

  /** The file gets its name last, so that a process killed meanwhile leaves none that is empty. */
  private RandomAccessFile begin() throws IOException {
    Path path = current();
    Path next = Path.of(path + ".new");
    makeWay(path);
    writeCatalogue();
    createPrivate(next);
    RandomAccessFile opened = new RandomAccessFile(next.toFile(), "rw");
    try {
      opened.write(header);
      Files.move(next, path, ATOMIC_MOVE);
    } catch (IOException e) {
      opened.close();
      Files.deleteIfExists(next);
      throw e;
    }
    position = header.length;
    return opened;
  }

  /** By a rename, so that a process killed meanwhile leaves the older one. */
  private void writeCatalogue() throws IOException {
    Path companion = Catalogues.companionOf(current());
    Path next = Path.of(companion + ".new");
    createPrivate(next);
    try (OutputStream out = new FileOutputStream(next.toFile())) {
      catalogue.writeTo(out);
    }
    Files.move(next, companion, ATOMIC_MOVE);
    catalogueStale = false;
  }

  private static void makeWay(Path path) throws IOException {
    if (Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
      Files.delete(path);
    } else if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      throw new IOException(path + " is a link, or not a regular file");
    }
  }

  private static void createPrivate(Path path) throws IOException {
    makeWay(path);
    Files.createFile(
        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
  }
}

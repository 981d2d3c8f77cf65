package dev.borescope.internal.heap.store;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Builds an {@link Index} under a temporary name, which it loses only when it is complete. Methods
 * other than the constructors throw {@link UncheckedIOException}.
 */
public final class IndexWriter implements AutoCloseable {
  private static final String PARTIAL = ".borescope-partial-";

  private final FileChannel file;
  private final @Nullable Path partial;
  private final Index index = new Index();
  private final long[] table = new long[2 * Section.values().length];
  private long end = Index.HEADER_LENGTH;

  private IndexWriter(FileChannel file, @Nullable Path partial) {
    this.file = file;
    this.partial = partial;
  }

  /** For an index that may be kept. */
  public static IndexWriter in(Path directory) throws IOException {
    deleteAbandoned(directory);
    Path partial =
        directory.resolve(PARTIAL + ProcessHandle.current().pid() + "-" + PrivateFiles.unique());
    // This covers Ctrl-C.
    partial.toFile().deleteOnExit();
    return new IndexWriter(PrivateFiles.create(partial), partial);
  }

  /** For one that lasts as long as it is in use. */
  public static IndexWriter nameless(Path directory) throws IOException {
    return new IndexWriter(PrivateFiles.nameless(directory), null);
  }

  /** The sections that are complete. */
  public Index index() {
    return index;
  }

  /** Starts a section of unknown length. No other may start before {@link #finish}. */
  public Output begin() {
    return new Output(file, end);
  }

  /** Makes the next section start at a multiple of so many bytes. */
  public synchronized void align(int bytes) {
    end = (end + bytes - 1) / bytes * bytes;
  }

  public Mapped finish(Section section, long length) {
    return map(section, reserve(section, length), length);
  }

  /** Writes a section of unknown length, while no other thread writes one. */
  public Mapped write(Section section, Consumer<Output> content) {
    Output out = begin();
    content.accept(out);
    out.flush();
    return finish(section, out.position());
  }

  /** Writes a section of known length, from any thread. */
  public Mapped write(Section section, long length, Consumer<Output> content) {
    long start = reserve(section, length);
    Output out = new Output(file, start);
    content.accept(out);
    out.flush();
    return map(section, start, length);
  }

  public Mapped write(Section section, Ints values) {
    return write(section, (long) values.length() * Integer.BYTES, values::writeTo);
  }

  public Mapped write(Section section, long[] values) {
    return write(
        section,
        (long) values.length * Long.BYTES,
        out -> Arrays.stream(values).forEach(out::putLong));
  }

  /**
   * Gives the index its name. It is not synced, which would take longer than building it: after a
   * power cut the checksum fails.
   */
  public void keep(Path name, Fingerprint dump) throws IOException {
    Output out = new Output(file, 0);
    out.seek(Index.TABLE_OFFSET);
    Arrays.stream(table).forEach(out::putLong);
    out.seek(0);
    out.putLong(Index.MAGIC);
    out.putLong(dump.hash());
    out.putLong(Index.checksum(Mapped.readOnly(file, 0, file.size(), ByteOrder.LITTLE_ENDIAN)));
    out.flush();
    Files.setLastModifiedTime(requireNonNull(partial), dump.stamp());
    // Renaming over a file would make ext4 write the new one out at once.
    if (Files.isRegularFile(name, NOFOLLOW_LINKS)) {
      Files.deleteIfExists(name);
    }
    Files.move(partial, name, ATOMIC_MOVE);
  }

  /** Frees the disk at once after a failure; mappings would hold it until they are collected. */
  public void discard() throws IOException {
    file.truncate(0);
  }

  /** The sections stay readable. */
  @Override
  public void close() throws IOException {
    file.close();
    if (partial != null) {
      Files.deleteIfExists(partial);
    }
  }

  private synchronized long reserve(Section section, long length) {
    long start = end;
    table[2 * index.rowOf(section)] = start;
    table[2 * index.rowOf(section) + 1] = length;
    end = (start + length + Long.BYTES - 1) & -Long.BYTES;
    return start;
  }

  private Mapped map(Section section, long start, long length) {
    try {
      // Mapping past the end sets the file's length, which could undo another thread's write.
      if (length == 0) {
        return index.map(section, file, 0, 0);
      }
      return index.map(section, file, start, length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Removes what processes that were killed outright have left. */
  private static void deleteAbandoned(Path directory) {
    String[] names = directory.toFile().list((parent, name) -> name.startsWith(PARTIAL));
    for (String name : names == null ? new String[0] : names) {
      Matcher pid =
          Pattern.compile("(\\d{1,10})-\\p{XDigit}+").matcher(name.substring(PARTIAL.length()));
      if (pid.matches() && ProcessHandle.of(Long.parseLong(pid.group(1))).isEmpty()) {
        directory.resolve(name).toFile().delete();
      }
    }
  }
}

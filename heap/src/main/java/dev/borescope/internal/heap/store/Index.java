package dev.borescope.internal.heap.store;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32C;

/**
 * The sections of an index file, mapped. The file is little-endian:
 *
 * <pre>
 * magic  fingerprint  checksum      longs; the magic includes the version
 * start  length                     longs, for each {@link Section}; a start of 0 if it is absent
 * the sections, each at a multiple of 8
 * </pre>
 */
public final class Index {
  /** "BSHEAP" and a version, to be raised whenever a section's content changes. */
  static final long MAGIC = 0x0005_5041_4548_5342L;

  static final int TABLE_OFFSET = 3 * Long.BYTES;
  static final int HEADER_LENGTH = TABLE_OFFSET + Section.values().length * 2 * Long.BYTES;

  private static final long CHECKED_BYTES = 64 << 20;
  private static final int SAMPLE_LENGTH = 64 << 10;

  private final Map<Section, Mapped> sections = new ConcurrentHashMap<>();

  Index() {}

  /**
   * Returns the index in a file, unless it is missing, damaged, changed since it was written, of
   * another dump or version, or a stranger's.
   */
  public static Optional<Index> read(Path file, Fingerprint dump) {
    if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
      return Optional.empty();
    }
    try (FileChannel channel = FileChannel.open(file, READ, NOFOLLOW_LINKS)) {
      UserPrincipal owner = Files.getOwner(file);
      Mapped whole = Mapped.readOnly(channel, 0, channel.size(), ByteOrder.LITTLE_ENDIAN);
      boolean isSound =
          (owner.equals(dump.owner()) || owner.getName().equals(System.getProperty("user.name")))
              && Files.getLastModifiedTime(file).equals(dump.stamp())
              && whole.size() >= HEADER_LENGTH
              && whole.longAt(0) == MAGIC
              && whole.longAt(1) == dump.hash()
              && whole.longAt(2) == checksum(whole);
      if (!isSound) {
        return Optional.empty();
      }
      Index index = new Index();
      for (Section section : Section.values()) {
        long row = TABLE_OFFSET + 2L * Long.BYTES * index.rowOf(section);
        if (whole.s8(row) != 0) {
          index.map(section, channel, whole.s8(row), whole.s8(row + Long.BYTES));
        }
      }
      return Optional.of(index);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  public Optional<Mapped> find(Section section) {
    return Optional.ofNullable(sections.get(section));
  }

  public Mapped get(Section section) {
    return requireNonNull(sections.get(section), section.name());
  }

  @SuppressWarnings("EnumOrdinal") // The magic number changes with the sections.
  int rowOf(Section section) {
    return section.ordinal();
  }

  Mapped map(Section section, FileChannel file, long start, long length) throws IOException {
    Mapped mapped = Mapped.readOnly(file, start, length, section.order());
    sections.put(section, mapped);
    return mapped;
  }

  static long checksum(Mapped whole) {
    return checksum(whole, TABLE_OFFSET, CHECKED_BYTES);
  }

  /** Covers the length, and all of a small file or evenly spread samples of a large one. */
  static long checksum(Mapped file, long start, long budget) {
    CRC32C crc = new CRC32C();
    long stride = Math.max(SAMPLE_LENGTH, file.size() / (budget / SAMPLE_LENGTH));
    for (long at = start; at < file.size(); at += stride) {
      file.forEachPiece(at, Math.min(SAMPLE_LENGTH, file.size() - at), crc::update);
    }
    long tail = Math.max(start, file.size() - SAMPLE_LENGTH);
    file.forEachPiece(tail, file.size() - tail, crc::update);
    return crc.getValue() ^ file.size() << Integer.SIZE;
  }
}

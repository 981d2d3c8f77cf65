package dev.borescope.internal.heap.dump;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.recording.InputFiles;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the dumps under layers of compression and archives, by their content, in one pass. It reads
 * no archive's directory, which a cut loses, and writes no file by a name that an archive gives.
 */
final class Unpacker {
  /** So many first bytes tell what a file is. */
  static final int HEAD_LENGTH = 512;

  /** A zip of a tar.gz of gzipped dumps has four. */
  private static final int MOST_LAYERS = 6;

  /**
   * A file may unpack to this, and so many times its size besides. A heap of empty arrays packs as
   * well as any bomb, so the ratio is above what gzip can reach.
   */
  private static final long FREE_BYTES = 4L << 30;

  private static final int MOST_RATIO = 1100;
  private static final int BUFFER_LENGTH = 64 << 10;

  interface Reader {
    /** Reads as much of the wanted dump as it likes. False ends the search. */
    boolean read(BufferedInputStream dump) throws IOException;
  }

  /** The names of the dumps that were met; empty ones outside an archive. */
  final List<String> members = new ArrayList<>();

  boolean isArchive;
  boolean isCutOff;

  private final String name;
  private final int wanted;
  private final Reader reader;
  private final long mostBytes;
  private boolean isStopped;

  /** By layer: what all of its decoders have given. */
  private final long[] unpacked = new long[MOST_LAYERS];

  Unpacker(String name, long packedBytes, int wanted, Reader reader) {
    this.wanted = wanted;
    this.name = name;
    this.reader = reader;
    mostBytes = FREE_BYTES + MOST_RATIO * packedBytes;
  }

  static boolean isPacked(byte[] head) {
    return Packing.of(head) != null;
  }

  void search(InputStream file) throws IOException {
    search(file, "", 0);
  }

  private void search(InputStream bytes, String member, int layer) throws IOException {
    BufferedInputStream in = new BufferedInputStream(bytes, BUFFER_LENGTH);
    byte[] head = InputFiles.peek(in, HEAD_LENGTH);
    Packing packing = Packing.of(head);
    if (packing == null) {
      if (DumpFile.isHprof(head)) {
        members.add(member);
        isStopped = (!isArchive || members.size() == wanted) && !reader.read(in);
      }
      return;
    }
    if (layer == MOST_LAYERS) {
      throw new BadInputException(
          name + " is packed over " + MOST_LAYERS + " layers deep; unpack the dump first");
    }
    Source source = new Source(in);
    try (InputStream decoder = packing.decoder(source)) {
      if (decoder instanceof ArchiveInputStream<?> archive) {
        searchArchive(archive, source, layer);
      } else {
        search(new Decoded(decoder, source, layer), member, layer + 1);
      }
    } catch (IOException e) {
      source.explain(e);
    }
  }

  private void searchArchive(ArchiveInputStream<?> archive, Source source, int layer)
      throws IOException {
    isArchive = true;
    for (ArchiveEntry entry = archive.getNextEntry(); entry != null; ) {
      int before = members.size();
      boolean wasCutOff = isCutOff;
      CheckedInputStream content =
          new CheckedInputStream(new Decoded(archive, source, layer), new CRC32());
      try {
        search(content, entry.getName(), layer + 1);
      } catch (IOException e) {
        // A broken log beside the dump does not matter, and a broken archive fails again below.
        if (members.size() > before) {
          throw e;
        }
      }
      if (isStopped) {
        return;
      }
      isCutOff = members.size() > before ? isCutOff : wasCutOff;
      // The library would skip the rest with no limit.
      content.transferTo(OutputStream.nullOutputStream());
      // A zip's checksum can follow the data, and the library does not compare it.
      ArchiveEntry next = archive.getNextEntry();
      if (!source.hasEnded
          && entry instanceof ZipArchiveEntry zipped
          && zipped.getCrc() != content.getChecksum().getValue()) {
        throw new IOException("the checksum of " + entry.getName() + " is wrong");
      }
      entry = next;
    }
    isCutOff |= source.hasEnded;
    // The checksum of a tar.gz is at its very end.
    source.transferTo(OutputStream.nullOutputStream());
  }

  private enum Packing {
    GZIP(0, "\u001f\u008b\u0008"),
    BZIP2(0, "BZh"),
    ZSTD(0, "(\u00b5/\u00fd"),
    ZIP(0, "PK\u0003\u0004"),
    TAR(257, "ustar");

    private final int offset;
    private final String magic;

    Packing(int offset, String magic) {
      this.offset = offset;
      this.magic = magic;
    }

    static @Nullable Packing of(byte[] head) {
      String text = new String(head, ISO_8859_1);
      for (Packing packing : values()) {
        if (text.startsWith(packing.magic, packing.offset) && !DumpFile.isHprof(head)) {
          return packing;
        }
      }
      return null;
    }

    InputStream decoder(InputStream in) throws IOException {
      return switch (this) {
        case GZIP -> new GZIPInputStream(in, BUFFER_LENGTH);
        case BZIP2 -> new BZip2CompressorInputStream(in, true);
        case ZSTD -> new ZstdInputStream(in);
        case ZIP -> new ZipArchiveInputStream(in, "UTF-8", true, true);
        case TAR -> new TarArchiveInputStream(in, "UTF-8");
      };
    }
  }

  /** The decoder of zstd reads ahead, so it can find damage after its input has ended. */
  private static final class Damaged extends IOException {
    Damaged(MalformedInputException cause) {
      super(cause.getMessage(), cause);
    }
  }

  /** A decoder's input, which stays open. Decoders share no exception for an end that is early. */
  private final class Source extends InputStream {
    private final InputStream in;
    private boolean hasEnded;

    Source(InputStream in) {
      this.in = in;
    }

    /** A failure at the end of the input is a cut, and any other is thrown. */
    void explain(IOException failure) throws IOException {
      if (!hasEnded || failure instanceof Damaged) {
        throw failure;
      }
      isCutOff = true;
    }

    @Override
    public int read() throws IOException {
      int next = in.read();
      hasEnded = next < 0;
      return next;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = in.read(bytes, offset, length);
      hasEnded = count < 0;
      return count;
    }

    /** Only then does gzip look for another member, and a JVM writes one for each megabyte. */
    @Override
    public int available() {
      return 1;
    }
  }

  /** A decoder's output, which ends quietly at a cut. */
  private final class Decoded extends InputStream {
    private final InputStream decoder;
    private final Source source;
    private final int layer;
    private boolean isCut;

    Decoded(InputStream decoder, Source source, int layer) {
      this.decoder = decoder;
      this.source = source;
      this.layer = layer;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = -1;
      try {
        count = isCut ? -1 : decoder.read(bytes, offset, length);
      } catch (MalformedInputException e) {
        throw new Damaged(e);
      } catch (IOException e) {
        source.explain(e);
        isCut = true;
      }
      if ((unpacked[layer] += Math.max(0, count)) > mostBytes) {
        throw new BadInputException(
            name
                + " unpacks to over "
                + MOST_RATIO
                + " times its size, and 4 GiB more; if you trust it, unpack it first");
      }
      return count;
    }
  }
}

package dev.borescope.internal.formats.jfr.read;

import dev.borescope.internal.formats.foreign.Import;
import dev.borescope.internal.formats.jfr.Jfr;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.recording.TemporaryCopies;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads Flight Recorder's files, from the JDK, async-profiler or us. The JDK's parser gets one
 * chunk at a time, in a temporary file. Given more, it would mix up the constants of different
 * JVMs, lose everything to a cut, and wait for ever on a chunk that was never closed.
 */
public final class JfrReader {
  // Offsets in a chunk's header.
  private static final int VERSION = 4;
  private static final int SIZE = 8;
  private static final int CONSTANTS = 16;
  private static final int METADATA = 24;
  private static final int START = 32;
  private static final int DURATION = 40;
  private static final int STATE = 64;

  private static final byte CLOSED = 0;

  private final String name;
  private final InputStream in;
  private final Import file;
  private final TracedCalls calls;
  private final NativeBlocks blocks;
  private final Threads threads = new Threads();
  private final Set<Long> unfinishedCollections = new HashSet<>();
  private final LeftOut leftOut = new LeftOut();
  private long start = Long.MAX_VALUE;
  private long end;
  private long offset;
  private boolean complete = true;

  /** Where the first damage is, and what it is; null if there is none. */
  private @Nullable String damage;

  private int damagedChunks;

  private JfrReader(Profiles profiles, String name, InputStream in) {
    this.name = name;
    this.in = in;
    file = new Import(profiles, name);
    calls = new TracedCalls(file);
    blocks = new NativeBlocks(file);
  }

  public static boolean startsLikeJfr(byte[] start) {
    return start.length >= Integer.BYTES && ByteBuffer.wrap(start).getInt() == Jfr.MAGIC;
  }

  public static void readInto(Profiles profiles, String name, InputStream in) throws IOException {
    Path chunk = TemporaryCopies.create(name);
    try {
      new JfrReader(profiles, name, in).read(chunk);
    } catch (ArithmeticException e) {
      throw new BadInputException(name + " is damaged (a sum is too large); copy it again");
    } finally {
      Files.delete(chunk);
    }
  }

  private void read(Path chunk) throws IOException {
    readChunks(chunk);
    calls.finish();
    blocks.finish();
    if (file.parts().keySet().stream().allMatch(JvmKinds::includes)) {
      throw nothingRead();
    }
    leftOut.warn(file);
    if (damage != null) {
      String others =
          damagedChunks > 1 ? ", and in " + (damagedChunks - 1) + " more of its chunks" : "";
      file.warnings.add(
          "The file is damaged "
              + damage
              + others
              + ". The samples that could not be read are left out.");
    }
    if (!complete) {
      file.warnings.add(
          "The last chunk is cut off or was never closed. This is what the file holds.");
    }
    file.start = Instant.EPOCH.plusNanos(start);
    file.durationNanos = end - start;
    file.complete = complete && damage == null;
    file.finish();
  }

  private void readChunks(Path chunk) throws IOException {
    // What follows an open chunk is what it had yet to take in.
    while (complete) {
      byte[] bytes = in.readNBytes(Jfr.HEADER_LENGTH);
      if (bytes.length == 0) {
        return;
      }
      ByteBuffer header = ByteBuffer.wrap(bytes);
      if (bytes.length == Jfr.HEADER_LENGTH && !isChunk(header)) {
        noteDamage("no chunk starts there");
        return;
      }
      if (bytes.length < Jfr.HEADER_LENGTH || !isFlushed(header) || !copy(bytes, chunk)) {
        complete = false;
        return;
      }
      parse(chunk, header);
      offset += header.getLong(SIZE);
    }
  }

  private BadInputException nothingRead() {
    if (damage != null) {
      return new BadInputException(name + " is damaged " + damage + "; copy it again");
    } else if (offset == 0) {
      return new BadInputException(
          name
              + " is cut off in its first chunk, or that was never finished; copy or record it again");
    }
    return new BadInputException(
        name
            + " has no samples of CPU, wall time, memory, locks, I/O or exceptions; record with settings=profile"
            + leftOut.sentences().stream().findFirst().map(it -> ". " + it).orElse(""));
  }

  private boolean isChunk(ByteBuffer header) {
    if (offset == 0 && header.getShort(VERSION) != Jfr.MAJOR_VERSION) {
      throw new BadInputException(
          name
              + " has version "
              + header.getShort(VERSION)
              + " of JFR's format, and only 2 is read; record with JDK 11 or later");
    }
    return header.getInt(0) == Jfr.MAGIC && header.getShort(VERSION) == Jfr.MAJOR_VERSION;
  }

  private static boolean isFlushed(ByteBuffer header) {
    return header.getLong(CONSTANTS) > 0
        && header.getLong(METADATA) > 0
        && header.getLong(SIZE) > Jfr.HEADER_LENGTH;
  }

  /** Returns false if the file ends first. */
  private boolean copy(byte[] header, Path chunk) throws IOException {
    complete = header[STATE] == CLOSED;
    header[STATE] = CLOSED;
    long rest = ByteBuffer.wrap(header).getLong(SIZE) - Jfr.HEADER_LENGTH;
    try (OutputStream out = TemporaryCopies.overwrite(chunk, name)) {
      out.write(header);
      return IOUtils.copyLarge(in, out, 0, rest, new byte[64 << 10]) == rest;
    }
  }

  /** The JDK's parser trusts its input, and fails in any way at all. Other chunks still count. */
  private void parse(Path chunk, ByteBuffer header) {
    try {
      Framing.check(chunk, header.getLong(CONSTANTS));
      ChunkEvents events =
          new ChunkEvents(chunk, file, threads, unfinishedCollections, calls, blocks, leftOut);
      long from = Math.max(0, header.getLong(START));
      end = Math.max(end, Math.addExact(from, Math.max(0, header.getLong(DURATION))));
      start = Math.min(start, from);
      events.read();
    } catch (BadInputException e) {
      throw e;
    } catch (IOException | RuntimeException | InternalError | StackOverflowError e) {
      noteDamage(
          Objects.requireNonNullElse(e.getMessage(), "it is malformed")
              .lines()
              .findFirst()
              .orElse("")
              .strip());
      // A sum that went wrong cannot be taken back.
      if (file.isSpoilt()) {
        throw nothingRead();
      }
    }
  }

  private void noteDamage(String cause) {
    damagedChunks++;
    damage =
        damage != null ? damage : String.format(Locale.ROOT, "after byte %,d (%s)", offset, cause);
  }
}

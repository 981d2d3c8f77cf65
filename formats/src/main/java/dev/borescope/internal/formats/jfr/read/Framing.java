package dev.borescope.internal.formats.jfr.read;

import dev.borescope.internal.formats.jfr.Jfr;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Checks that a chunk's events and constants lead to its end. The JDK's parser follows their sizes
 * and links unchecked, and would go round for ever in a damaged chunk.
 */
final class Framing {
  private static final long CHECKPOINT = 1;

  private final DataInputStream in;
  private long position = Jfr.HEADER_LENGTH;

  private Framing(DataInputStream in) {
    this.in = in;
  }

  /**
   * @param lastCheckpoint its offset, from which each links to the one before
   */
  static void check(Path chunk, long lastCheckpoint) throws IOException {
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(chunk), 64 << 10))) {
      in.skipNBytes(Jfr.HEADER_LENGTH);
      Map<Long, Long> links = new Framing(in).readLinks(Files.size(chunk));
      long at = lastCheckpoint;
      for (Long link; (link = links.remove(at)) != null; at += link) {
        if (link == 0) {
          return;
        }
      }
      throw new IOException("its constants are missing");
    }
  }

  private Map<Long, Long> readLinks(long length) throws IOException {
    Map<Long, Long> links = new HashMap<>();
    while (position < length) {
      long start = position;
      long size = number();
      if (number() == CHECKPOINT) {
        // Its time and duration come first.
        number();
        number();
        links.put(start, number());
      }
      if (size < position - start || size > length - start) {
        throw new IOException("an event has a wrong size");
      }
      in.skipNBytes(start + size - position);
      position = start + size;
    }
    return links;
  }

  /** Seven bits a byte, the lowest first; a ninth byte has eight. */
  private long number() throws IOException {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      long next = in.readUnsignedByte();
      position++;
      if (next < 0x80 || shift == 56) {
        return value | next << shift;
      }
      value |= (next & 0x7F) << shift;
    }
  }
}

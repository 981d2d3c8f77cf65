package dev.borescope.internal.heap.dump;

import dev.borescope.internal.codecs.hprof.RecordTag;
import dev.borescope.internal.heap.store.Mapped;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Writes HPROF records from parts of another file, and gathers sub-records into segments. A failure
 * to write is an {@link UncheckedIOException}.
 */
final class RecordCopier {
  private static final int BUFFER_LENGTH = 1 << 20;
  private static final long LONGEST_SEGMENT = 0xFFFF_FFFFL;

  private final OutputStream out;
  private final byte[] buffer = new byte[BUFFER_LENGTH];
  private int length;

  /** Whether the buffer holds the sub-records of a segment whose header has yet to be written. */
  private boolean isGathering;

  RecordCopier(OutputStream out) {
    this.out = out;
  }

  /** Starts a top-level record, outside any segment. */
  void begin(int tag, long bodyLength) {
    put(header(tag, bodyLength));
  }

  /** A long one gets a segment of its own, as some readers cannot follow one into the next. */
  void beginSubRecord(long recordLength) {
    if (recordLength > LONGEST_SEGMENT) {
      throw new UncheckedIOException(new IOException("an array is too long for one record"));
    }
    if (!isGathering || length + recordLength > BUFFER_LENGTH) {
      endSegment();
      isGathering = recordLength <= BUFFER_LENGTH;
      if (!isGathering) {
        begin(RecordTag.HEAP_DUMP_SEGMENT, recordLength);
      }
    }
  }

  void endSegment() {
    if (isGathering) {
      write(header(RecordTag.HEAP_DUMP_SEGMENT, length), Outline.RECORD_HEADER);
      isGathering = false;
    }
    flush();
  }

  void put(long number, int bytes) {
    for (int left = bytes - 1; left >= 0; left--) {
      room(1);
      buffer[length++] = (byte) (number >>> (Byte.SIZE * left));
    }
  }

  void put(byte[] bytes) {
    for (byte one : bytes) {
      put(one, 1);
    }
  }

  void copy(Mapped source, long from, long count) {
    for (long done = 0; done < count; ) {
      int some = room(count - done);
      source.copyBytes(from + done, buffer, length, some);
      length += some;
      done += some;
    }
  }

  void zeros(long count) {
    for (long left = count; left > 0; ) {
      int some = room(left);
      Arrays.fill(buffer, length, length + some, (byte) 0);
      length += some;
      left -= some;
    }
  }

  void flush() {
    write(buffer, length);
    length = 0;
  }

  /** Returns how many of so many bytes fit. */
  private int room(long wanted) {
    if (length == BUFFER_LENGTH) {
      flush();
    }
    return (int) Math.min(wanted, BUFFER_LENGTH - length);
  }

  private void write(byte[] bytes, int count) {
    try {
      out.write(bytes, 0, count);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] header(int tag, long bodyLength) {
    ByteBuffer header = ByteBuffer.allocate(Outline.RECORD_HEADER);
    return header.put((byte) tag).putInt(0).putInt((int) bodyLength).array();
  }
}

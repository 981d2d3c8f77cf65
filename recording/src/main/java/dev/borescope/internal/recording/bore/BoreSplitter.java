package dev.borescope.internal.recording.bore;

import dev.borescope.internal.recording.FileHeader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Parts a stream of recordings, one after another, as a rotating agent sends to {@code attach}. */
public abstract class BoreSplitter extends OutputStream {
  /** Enough to tell a file's header from a chunk's: the magic is far above any chunk's length. */
  private final ByteBuffer header =
      ByteBuffer.allocate(Bore.CHUNK_HEADER_LENGTH).order(ByteOrder.LITTLE_ENDIAN);

  private long payloadLeft;

  /** Null unless someone wants the trace's names. */
  private @Nullable RecordDecoder names;

  /** Null unless they are being gathered from a chunk. */
  private @Nullable ByteArrayOutputStream payload;

  /** Has the records of a trace's names passed on, from the next chunk. */
  protected void sendTraceNamesTo(BoreRecords records) {
    names = new RecordDecoder(records);
  }

  /** Hears that the bytes from here on are another recording's, the first one's included. */
  protected abstract void beginFile() throws IOException;

  /** Hears that a chunk begins, so that one of the subclass's own may go before it. */
  protected void beginChunk() throws IOException {}

  protected abstract void append(byte[] bytes, int offset, int length) throws IOException;

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int at = offset, end = offset + length, count; at < end; at += count) {
      if (payloadLeft > 0) {
        count = (int) Math.min(payloadLeft, end - at);
        append(bytes, at, count);
        payloadLeft -= count;
        gather(bytes, at, count);
      } else {
        count = Math.min(header.remaining(), end - at);
        if (!header.put(bytes, at, count).hasRemaining()) {
          passHeader();
        }
      }
    }
  }

  private void gather(byte[] bytes, int offset, int length) {
    if (payload != null && names != null) {
      payload.write(bytes, offset, length);
      if (payloadLeft == 0) {
        names.decode(ByteBuffer.wrap(payload.toByteArray()), tag -> tag == Bore.TRACE_NAME);
        payload = null;
      }
    }
  }

  private void passHeader() throws IOException {
    if (header.getLong(0) == FileHeader.MAGIC) {
      beginFile();
      payloadLeft = (long) FileHeader.lengthOf(header) - header.capacity();
    } else {
      beginChunk();
      payloadLeft = Integer.toUnsignedLong(header.getInt(0));
      payload = names == null ? null : new ByteArrayOutputStream();
    }
    append(header.array(), 0, header.capacity());
    header.clear();
  }
}

package dev.borescope.internal.recording.bore;

import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Carries a recording from its writer to a reader on another thread of the same JVM. It relies on
 * {@link BoreWriter} writing the header, and then each chunk, with one call.
 */
public final class BorePipe extends OutputStream {
  private final Queue<byte[]> chunks = new ConcurrentLinkedQueue<>();
  private final RecordDecoder decoder;
  private boolean pastHeader;

  public BorePipe(BoreRecords reader) {
    decoder = new RecordDecoder(reader);
  }

  @Override
  public void write(int b) {
    throw new UnsupportedOperationException("only whole chunks");
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    if (pastHeader) {
      chunks.add(Arrays.copyOfRange(bytes, offset + Bore.CHUNK_HEADER_LENGTH, offset + length));
    }
    pastHeader = true;
  }

  /** Hands the reader, on the calling thread, whatever has been written. */
  public void deliver() {
    for (byte[] chunk; (chunk = chunks.poll()) != null; ) {
      decoder.decode(ByteBuffer.wrap(chunk));
    }
  }
}

package dev.borescope.internal.formats.hprof.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/**
 * A buffer for big-endian numbers and text. Only {@link #text} allocates, which matters where every
 * allocation is being counted. It writes to its stream only when it is full or flushed.
 */
public final class HprofOutput {
  private static final int CAPACITY = 256 << 10;
  private static final int MAX_DIGITS = 20;

  private final OutputStream out;
  private final ByteBuffer buffer = ByteBuffer.allocate(CAPACITY);

  public HprofOutput(OutputStream out) {
    this.out = out;
  }

  public HprofOutput u1(int value) throws IOException {
    roomFor(Byte.BYTES).put((byte) value);
    return this;
  }

  public HprofOutput u2(int value) throws IOException {
    roomFor(Short.BYTES).putShort((short) value);
    return this;
  }

  public HprofOutput u4(int value) throws IOException {
    roomFor(Integer.BYTES).putInt(value);
    return this;
  }

  public HprofOutput u8(long value) throws IOException {
    roomFor(Long.BYTES).putLong(value);
    return this;
  }

  public HprofOutput bytes(byte[] bytes) throws IOException {
    return bytes(bytes, 0, bytes.length);
  }

  public HprofOutput bytes(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0, part; done < length; done += part) {
      part = Math.min(length - done, roomFor(1).remaining());
      buffer.put(bytes, offset + done, part);
    }
    return this;
  }

  public HprofOutput text(String text) throws IOException {
    return bytes(text.getBytes(UTF_8));
  }

  /** For the format's own words. */
  public HprofOutput ascii(String text) throws IOException {
    roomFor(text.length());
    for (int index = 0; index < text.length(); index++) {
      buffer.put((byte) text.charAt(index));
    }
    return this;
  }

  /** Writes the digits of a number that is not negative. */
  public HprofOutput decimal(long value) throws IOException {
    roomFor(MAX_DIGITS);
    int length = 1;
    for (long rest = value / 10; rest > 0; rest /= 10) {
      length++;
    }
    int start = buffer.position();
    for (long rest = value, index = length - 1L; index >= 0; index--, rest /= 10) {
      buffer.put(start + (int) index, (byte) ('0' + rest % 10));
    }
    buffer.position(start + length);
    return this;
  }

  public HprofOutput hex(int value) throws IOException {
    roomFor(MAX_DIGITS);
    for (int shift = (31 - Integer.numberOfLeadingZeros(value | 1)) & ~3; shift >= 0; shift -= 4) {
      buffer.put((byte) Character.forDigit((value >>> shift) & 0xF, 16));
    }
    return this;
  }

  public void flush() throws IOException {
    int length = buffer.position();
    buffer.clear();
    if (length > 0) {
      out.write(buffer.array(), 0, length);
    }
  }

  /** How many bytes fit before the next write to the stream. */
  int room() {
    return buffer.remaining();
  }

  int buffered() {
    return buffer.position();
  }

  void patchU4(int offsetInBuffer, int value) {
    buffer.putInt(offsetInBuffer, value);
  }

  private ByteBuffer roomFor(int length) throws IOException {
    if (buffer.remaining() < length) {
      flush();
    }
    return buffer;
  }
}

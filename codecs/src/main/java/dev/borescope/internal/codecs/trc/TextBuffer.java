package dev.borescope.internal.codecs.trc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Text being built, as UTF-8. Traces are mostly ASCII, which passes through with no decoding. */
public final class TextBuffer {
  private static final byte[] DIGITS = "0123456789abcdef".getBytes(UTF_8);

  private byte[] bytes = new byte[256];
  private int length;

  /** In bytes. */
  public int length() {
    return length;
  }

  public void clear() {
    length = 0;
  }

  public void append(String text) {
    append(text.getBytes(UTF_8));
  }

  public void append(byte[] utf8) {
    append(utf8, 0, utf8.length);
  }

  void append(byte[] utf8, int offset, int count) {
    int at = extend(count);
    if (count == 1) {
      bytes[at] = utf8[offset];
    } else if (count > 0) {
      System.arraycopy(utf8, offset, bytes, at, count);
    }
  }

  /** Appends bytes if all are ASCII and none is NUL, and says whether it did. */
  boolean appendIfPlain(byte[] source, int offset, int count) {
    int start = extend(count);
    byte[] target = bytes;
    for (int i = 0; i < count; i++) {
      byte next = source[offset + i];
      if (next <= 0) {
        length = start;
        return false;
      }
      target[start + i] = next;
    }
    return true;
  }

  public void append(TextBuffer other) {
    append(other.bytes, 0, other.length);
  }

  public void set(int at, char ascii) {
    bytes[at] = (byte) ascii;
  }

  public void appendAscii(char c) {
    int at = extend(1);
    bytes[at] = (byte) c;
  }

  /** Appends nothing if the count is not positive. */
  public void repeat(char c, int count) {
    insert(length, c, count);
  }

  public void appendDecimal(long value) {
    if (value < 0 || value > Integer.MAX_VALUE) {
      append(Long.toString(value));
      return;
    }
    int digits = 1;
    for (long limit = 10; limit <= value; limit *= 10) {
      digits++;
    }
    appendDigits((int) value, digits);
  }

  /** Appends exactly so many decimal digits of a value that is not negative. */
  public void appendDigits(int value, int digits) {
    int start = extend(digits);
    byte[] target = bytes;
    long rest = value;
    for (int at = start + digits - 1; at >= start; at--) {
      // This is rest / 10. The quick compiler would divide, at ten times the cost.
      long tenth = (rest * 0xCCCCCCCDL) >>> 35;
      target[at] = (byte) ('0' + rest - 10 * tenth);
      rest = tenth;
    }
  }

  /** Appends an unsigned value in lower case, with zeros up to {@code minimumDigits}. */
  public void appendHex(long value, int minimumDigits) {
    int digits = Math.max(minimumDigits, (Long.SIZE + 3 - Long.numberOfLeadingZeros(value)) >> 2);
    int start = extend(digits);
    byte[] target = bytes;
    long rest = value;
    for (int at = start + digits - 1; at >= start; at--) {
      target[at] = DIGITS[(int) rest & 0xF];
      rest >>>= 4;
    }
  }

  /** Whether there is a byte at this index, and it is this character. */
  public boolean has(int at, char c) {
    return at < length && bytes[at] == c;
  }

  /** Inserts nothing if the count is not positive. */
  public void insert(int at, char c, int count) {
    if (count > 0) {
      int end = extend(count);
      System.arraycopy(bytes, at, bytes, at + count, end - at);
      Arrays.fill(bytes, at, at + count, (byte) c);
    }
  }

  /** Whether the bytes from an index on are all ASCII that prints, tabs or NUL. */
  public boolean isPlainFrom(int start) {
    byte[] source = bytes;
    for (int at = start; at < length; at++) {
      byte next = source[at];
      if ((next < ' ' && next != '\t' && next != 0) || next == 0x7F) {
        return false;
      }
    }
    return true;
  }

  /** Takes away the text from an index on, and returns it. */
  public String removeFrom(int start) {
    String removed = new String(bytes, start, length - start, UTF_8);
    length = start;
    return removed;
  }

  void upperCaseFrom(int start) {
    for (int at = start; at < length; at++) {
      bytes[at] = (byte) Character.toUpperCase(bytes[at]);
    }
  }

  public void writeTo(OutputStream out) throws IOException {
    out.write(bytes, 0, length);
  }

  @Override
  public String toString() {
    return new String(bytes, 0, length, UTF_8);
  }

  /**
   * Returns where the new bytes start. It is just small enough for the quick compiler to inline.
   */
  private int extend(int count) {
    int start = length;
    if (start + count > bytes.length) {
      grow(start + count);
    }
    length = start + count;
    return start;
  }

  private void grow(int needed) {
    bytes = Arrays.copyOf(bytes, 2 * needed);
  }
}

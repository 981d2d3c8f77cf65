package dev.borescope.internal.formats.jfr.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** A buffer of JFR's values. Every whole number, boolean and key of a constant is a varint. */
final class Bytes {
  private static final int UTF_8_TEXT = 3;

  private byte[] bytes = new byte[64];
  private int size;

  /** Seven bits a byte, lowest first, except that a ninth byte has eight. */
  Bytes number(long value) {
    makeRoom(9);
    long rest = value;
    for (int count = 1; count < 9 && (rest & ~0x7FL) != 0; count++, rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
    return this;
  }

  Bytes numbers(long... values) {
    for (long value : values) {
      number(value);
    }
    return this;
  }

  Bytes text(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    return number(UTF_8_TEXT).number(encoded.length).append(encoded, encoded.length);
  }

  Bytes append(Bytes other) {
    return append(other.bytes, other.size);
  }

  /** Appends an event's type and fields after its size, which counts its own bytes too. */
  Bytes event(Bytes event) {
    int sizeLength = 1;
    while (event.size + sizeLength >= 1L << (7 * sizeLength)) {
      sizeLength++;
    }
    return number(event.size + (long) sizeLength).append(event);
  }

  int size() {
    return size;
  }

  void writeTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
  }

  private Bytes append(byte[] more, int length) {
    makeRoom(length);
    System.arraycopy(more, 0, bytes, size, length);
    size += length;
    return this;
  }

  private void makeRoom(int length) {
    if (size + length > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size + length, 2 * size));
    }
  }
}

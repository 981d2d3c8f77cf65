package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.report.text.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/**
 * A list of numbers for the page, where {@code data.js} unpacks it. Each is stored less the least
 * and divided by a common factor. All the lowest bytes come first, then all the next, and that is
 * deflated: like bytes together pack a quarter tighter than varints.
 */
final class Column {
  private static final int BUFFER_BYTES = 1 << 16;

  /** As zigzag varints: a column may have ten million numbers, and most take one byte. */
  private byte[] bytes = new byte[256];

  private int size;
  private int length;
  private long least;
  private long greatest;

  /** The greatest common divisor of the numbers' differences. */
  private long factor;

  static <T> Column of(List<T> items, ToLongFunction<T> number) {
    Column column = new Column();
    items.forEach(item -> column.add(number.applyAsLong(item)));
    return column;
  }

  void add(long number) {
    if (length++ == 0) {
      least = number;
      greatest = number;
    }
    for (long other = Math.abs(number - least); other != 0 && factor != 1; ) {
      long rest = factor % other;
      factor = other;
      other = rest;
    }
    least = Math.min(least, number);
    greatest = Math.max(greatest, number);
    if (size + 10 > bytes.length) {
      bytes = Arrays.copyOf(bytes, size + size / 2);
    }
    long rest = (number << 1) ^ (number >> 63);
    for (; rest >>> 7 != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
  }

  int length() {
    return length;
  }

  void writeTo(String field, JsonGenerator json) throws IOException {
    json.writeFieldName(field);
    json.writeRawValue(json());
  }

  String json() {
    return Json.object(
        json -> {
          json.writeNumberField("length", length);
          json.writeNumberField("least", least);
          json.writeNumberField("factor", factor);
          json.writeBinaryField("bytes", deflated());
        });
  }

  private long stored(long number) {
    return factor > 1 ? (number - least) / factor : number - least;
  }

  private byte[] deflated() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (DeflaterOutputStream out = new DeflaterOutputStream(packed, deflater, BUFFER_BYTES)) {
      long widest = stored(greatest);
      for (int shift = 0; shift < Long.SIZE && widest >>> shift != 0; shift += Byte.SIZE) {
        writePlane(shift, out);
      }
    } finally {
      deflater.end();
    }
    return packed.toByteArray();
  }

  private void writePlane(int shift, OutputStream out) throws IOException {
    byte[] plane = new byte[Math.min(length, BUFFER_BYTES)];
    int filled = 0;
    for (int at = 0; at < size; ) {
      long zigzag = 0;
      for (int bit = 0; bit == 0 || bytes[at - 1] < 0; bit += 7) {
        zigzag |= (bytes[at++] & 0x7fL) << bit;
      }
      plane[filled++] = (byte) (stored((zigzag >>> 1) ^ -(zigzag & 1)) >>> shift);
      if (filled == plane.length || at == size) {
        out.write(plane, 0, filled);
        filled = 0;
      }
    }
  }
}

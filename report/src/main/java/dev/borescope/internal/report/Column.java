package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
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
  private long[] numbers;
  private int length;

  Column() {
    this(256);
  }

  Column(int expectedLength) {
    numbers = new long[Math.max(1, expectedLength)];
  }

  static <T> Column of(List<T> items, ToLongFunction<T> number) {
    Column column = new Column(items.size());
    items.forEach(item -> column.add(number.applyAsLong(item)));
    return column;
  }

  void add(long number) {
    if (length == numbers.length) {
      numbers = Arrays.copyOf(numbers, 2 * length);
    }
    numbers[length++] = number;
  }

  int length() {
    return length;
  }

  /** Can be called once. */
  void writeTo(String field, JsonGenerator json) throws IOException {
    long least = length == 0 ? 0 : numbers[0];
    for (int at = 0; at < length; at++) {
      least = Math.min(least, numbers[at]);
    }
    long factor = 0;
    for (int at = 0; at < length && factor != 1; at++) {
      for (long other = numbers[at] - least; other != 0; ) {
        long rest = factor % other;
        factor = other;
        other = rest;
      }
    }
    long bits = 0;
    for (int at = 0; at < length; at++) {
      numbers[at] = factor > 1 ? (numbers[at] - least) / factor : numbers[at] - least;
      bits |= numbers[at];
    }
    json.writeObjectFieldStart(field);
    json.writeNumberField("length", length);
    json.writeNumberField("least", least);
    json.writeNumberField("factor", factor);
    json.writeBinaryField("bytes", deflated(bits));
    json.writeEndObject();
  }

  private byte[] deflated(long bits) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (DeflaterOutputStream out = new DeflaterOutputStream(packed, deflater, 1 << 16)) {
      byte[] plane = new byte[length];
      for (int shift = 0; shift < Long.SIZE && bits >>> shift != 0; shift += Byte.SIZE) {
        for (int at = 0; at < length; at++) {
          plane[at] = (byte) (numbers[at] >>> shift);
        }
        out.write(plane);
      }
    } finally {
      deflater.end();
    }
    return packed.toByteArray();
  }
}

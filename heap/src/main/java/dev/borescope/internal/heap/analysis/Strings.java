package dev.borescope.internal.heap.analysis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.dump.ValueType;
import dev.borescope.internal.heap.graph.Heap;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads text, in each form that JDKs and Android have kept it. */
public final class Strings {
  /** A string's bytes in the dump. */
  record Chars(long start, long length, Charset charset) {
    int width() {
      return charset.equals(ISO_8859_1) ? 1 : 2;
    }
  }

  private Strings() {}

  /**
   * Returns the start of a string, a string builder or a {@code char[]}, or null for anything else
   * and if the dump lacks the characters.
   */
  public static @Nullable String text(Heap heap, int object, int limit) {
    Chars chars = chars(heap, object);
    if (chars == null) {
      return null;
    }
    int length = (int) Math.min(chars.length, Math.min(limit, Integer.MAX_VALUE / 2 - 8));
    return new String(heap.body.bytes.bytes(chars.start, length * chars.width()), chars.charset);
  }

  static @Nullable Chars chars(Heap heap, int object) {
    Type type = heap.type(object);
    boolean isText =
        type.name.equals("java.lang.String") || type.isA("java.lang.AbstractStringBuilder");
    int array = isText ? heap.follow(object, "value") : type.element == ValueType.CHAR ? object : 0;
    ValueType element = array == 0 ? null : heap.type(array).element;
    if (object == 0
        || (element != ValueType.CHAR && element != ValueType.BYTE)
        || !heap.body.hasValues(heap.record(array))) {
      return null;
    }
    boolean isWide = element == ValueType.CHAR || heap.number(object, "coder", 0) != 0;
    long capacity = heap.arrayLength(array) >> (isWide && element == ValueType.BYTE ? 1 : 0);
    long offset = Math.min(capacity, Math.max(0, heap.number(object, "offset", 0)));
    long length = Math.min(capacity - offset, Math.max(0, heap.number(object, "count", capacity)));
    Charset charset =
        !isWide ? ISO_8859_1 : element == ValueType.CHAR || isBigEndian(heap) ? UTF_16BE : UTF_16LE;
    return new Chars(
        heap.body.primitiveValues(heap.record(array)) + offset * (isWide ? 2 : 1), length, charset);
  }

  /** Wide characters in a byte array are in the order of the processor that the JVM ran on. */
  private static boolean isBigEndian(Heap heap) {
    Type utf16 = heap.types.find("java.lang.StringUTF16");
    for (Field field : utf16 == null ? List.<Field>of() : utf16.statics()) {
      if (field.name().equals("HI_BYTE_SHIFT") && field.type() == ValueType.INT) {
        return heap.body.bytes.s4(field.offset()) != 0;
      }
    }
    return false;
  }
}

package dev.borescope.internal.heap.analysis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.dump.ValueType;
import dev.borescope.internal.heap.graph.Heap;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** Reads text, in each form that JDKs and Android have kept it. */
public final class Strings {
  /** A string's characters in the dump. */
  record Chars(long start, long length, int width, Charset charset) {
    char at(Heap heap, long index) {
      if (width == 1) {
        return (char) heap.body.bytes.u1(start + index);
      }
      char stored = (char) heap.body.bytes.u2(start + 2 * index);
      return charset.equals(UTF_16LE) ? Character.reverseBytes(stored) : stored;
    }

    /** Decodes up to so many, from one of them on. */
    String read(Heap heap, long from, int limit) {
      int count = (int) Math.min(length - from, Math.min(limit, Integer.MAX_VALUE / 2 - 8));
      return new String(heap.body.bytes.bytes(start + from * width, count * width), charset);
    }
  }

  private final Heap heap;
  private final boolean isCharArray;
  private final int valueSlot;
  private final @Nullable Field coder;
  private final @Nullable Field offset;
  private final @Nullable Field count;
  private final Charset wideBytes;

  /** For the objects of one class, whose fields are looked up once. */
  Strings(Heap heap, Type type) {
    this.heap = heap;
    boolean isText = isText(type);
    Field value = isText ? type.field("value") : null;
    isCharArray = type.element == ValueType.CHAR;
    valueSlot = value == null ? -1 : value.slot();
    coder = isText ? type.field("coder") : null;
    offset = isText ? type.field("offset") : null;
    count = isText ? type.field("count") : null;
    wideBytes = isText && isBigEndian(heap) ? UTF_16BE : UTF_16LE;
  }

  /**
   * Returns the start of a string, a string builder or a {@code char[]}, or null for anything else
   * and if the dump lacks the characters.
   */
  public static @Nullable String text(Heap heap, int object, int limit) {
    return object == 0 ? null : new Strings(heap, heap.type(object)).text(object, limit);
  }

  public static boolean isText(Type type) {
    return type.name.equals("java.lang.String") || type.isA("java.lang.AbstractStringBuilder");
  }

  @Nullable String text(int object, int limit) {
    Chars chars = chars(object);
    return chars == null ? null : chars.read(heap, 0, limit);
  }

  static @Nullable Chars chars(Heap heap, int object) {
    return object == 0 ? null : new Strings(heap, heap.type(object)).chars(object);
  }

  /** Whether each uses all of its {@link #array}, as strings do since JDK 7. */
  boolean fillsArray() {
    return offset == null && count == null;
  }

  /** Returns 0 if it has none. */
  int array(int object) {
    return isCharArray ? object : valueSlot < 0 ? 0 : heap.slot(object, valueSlot);
  }

  @Nullable Chars chars(int object) {
    int array = array(object);
    ValueType element = array == 0 ? null : heap.type(array).element;
    long record = heap.record(array);
    if ((element != ValueType.CHAR && element != ValueType.BYTE) || !heap.body.hasValues(record)) {
      return null;
    }
    boolean isWide = element == ValueType.CHAR || heap.number(object, coder, 0) != 0;
    long capacity = heap.body.arrayLength(record) >> (isWide && element == ValueType.BYTE ? 1 : 0);
    long start = Math.min(capacity, Math.max(0, heap.number(object, offset, 0)));
    long length = Math.min(capacity - start, Math.max(0, heap.number(object, count, capacity)));
    Charset charset = !isWide ? ISO_8859_1 : element == ValueType.CHAR ? UTF_16BE : wideBytes;
    int width = isWide ? 2 : 1;
    return new Chars(heap.body.primitiveValues(record) + start * width, length, width, charset);
  }

  /** Wide characters in a byte array are in the order of the processor that the JVM ran on. */
  private static boolean isBigEndian(Heap heap) {
    Type utf16 = heap.types.find("java.lang.StringUTF16");
    return Statics.number(heap, Statics.field(utf16, "HI_BYTE_SHIFT")) != 0;
  }
}

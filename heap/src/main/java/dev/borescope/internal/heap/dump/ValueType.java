package dev.borescope.internal.heap.dump;

import dev.borescope.internal.heap.store.Mapped;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The type of a field or of an array's elements. */
public enum ValueType {
  OBJECT(2, 'L', 0),
  BOOLEAN(4, 'Z', 1),
  CHAR(5, 'C', 2),
  FLOAT(6, 'F', 4),
  DOUBLE(7, 'D', 8),
  BYTE(8, 'B', 1),
  SHORT(9, 'S', 2),
  INT(10, 'I', 4),
  LONG(11, 'J', 8);

  static final int CODE_LIMIT = 12;
  private static final @Nullable ValueType[] BY_CODE = new ValueType[256];

  static {
    for (ValueType type : values()) {
      BY_CODE[type.code] = type;
    }
  }

  final int code;
  final char descriptor;
  private final int bytes;

  ValueType(int code, char descriptor, int bytes) {
    this.code = code;
    this.descriptor = descriptor;
    this.bytes = bytes;
  }

  static @Nullable ValueType of(int code) {
    return BY_CODE[code];
  }

  public int bytes(int referenceBytes) {
    return bytes == 0 ? referenceBytes : bytes;
  }

  public String keyword() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns a primitive value, boxed. */
  public Object read(Mapped dump, long at) {
    return switch (this) {
      case BOOLEAN -> dump.u1(at) != 0;
      case CHAR -> (char) dump.u2(at);
      case FLOAT -> Float.intBitsToFloat(dump.s4(at));
      case DOUBLE -> Double.longBitsToDouble(dump.s8(at));
      case BYTE -> (byte) dump.u1(at);
      case SHORT -> (short) dump.u2(at);
      case INT -> dump.s4(at);
      case LONG -> dump.s8(at);
      case OBJECT -> throw new IllegalStateException("a reference is not a primitive");
    };
  }
}

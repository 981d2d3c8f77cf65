package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.dump.ValueType;
import dev.borescope.internal.heap.graph.Heap;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Reads the objects that stand for a value: strings, boxes, enum constants and some of the JDK's
 * other classes. Each class's fields are looked up once. For one thread.
 */
public final class Values {
  private static final int SHORT_TEXT = 120;
  private static final int SUMMARY_FIELDS = 6;

  /** Larger numbers would take long to print. */
  private static final int MOST_NUMBER_INTS = 64;

  private static final int MOST_SCALE = 1000;

  private static final Set<String> EMPTY =
      Set.of(
          "java.util.Collections$EmptyList",
          "java.util.Collections$EmptySet",
          "java.util.Collections$EmptyMap");

  private interface Reader {
    @Nullable Object read(int object, int textLimit);
  }

  private static final Reader NONE = (object, limit) -> null;

  private final Heap heap;
  private final @Nullable Reader[] readers;

  public Values(Heap heap) {
    this.heap = heap;
    readers = new Reader[heap.types.size()];
  }

  /**
   * Returns a boxed primitive, a {@code BigDecimal}, or else something whose {@code toString} is
   * the value. Null for null, for any other object, and if the dump lacks the value.
   */
  public @Nullable Object of(int object, int textLimit) {
    if (object == 0) {
      return null;
    }
    int type = heap.graph.type(object);
    Reader reader = readers[type];
    if (reader == null) {
      readers[type] = reader = readerOf(heap.types.get(type));
    }
    try {
      return reader.read(object, textLimit);
    } catch (DateTimeException | ArithmeticException halfConstructed) {
      return null;
    }
  }

  /** The length of a string or an array, or the size of a collection; else null. */
  public static @Nullable Long size(Heap heap, int object) {
    if (EMPTY.contains(heap.type(object).name)) {
      return 0L;
    }
    Long counted = Capacity.sizeOrLength(heap, object);
    if (counted != null) {
      return counted;
    }
    Strings.Chars chars = Strings.chars(heap, object);
    if (chars != null) {
      return chars.length();
    }
    Contents contents = Contents.of(heap, object, 0);
    return contents == null ? null : Long.valueOf(contents.size());
  }

  /** A value as source code would have it, with long text cut; null if the object is none. */
  @Nullable String literal(int object) {
    Object value = of(object, SHORT_TEXT + 1);
    if (value instanceof String text && !heap.type(object).isA("java.lang.Enum")) {
      return quoted(text);
    }
    return value == null ? null : primitiveLiteral(value);
  }

  /** Any object in brief: its literal, or its first fields, such as {@code Key{id=7, tag="a"}}. */
  String summary(int object) {
    String literal = object == 0 ? "null" : literal(object);
    if (literal != null) {
      return literal;
    }
    List<Field> fields = heap.fields(object);
    if (fields.isEmpty() || Labels.name(heap, object) != null) {
      return named(object);
    }
    Long size = Capacity.sizeOf(heap, object);
    if (size != null) {
      return named(object) + ", size " + size;
    }
    StringJoiner text = new StringJoiner(", ", simpleName(object) + "{", "}");
    for (Field field : fields.subList(0, Math.min(fields.size(), SUMMARY_FIELDS))) {
      text.add(field.name() + "=" + brief(object, field));
    }
    return (fields.size() > SUMMARY_FIELDS ? text.add("...") : text).toString();
  }

  /** The key under which a map's node holds an object, or null if the owner is no such node. */
  @Nullable String keyOf(int owner, int target) {
    Type type = heap.type(owner);
    String key = type.isA("java.util.WeakHashMap$Entry") ? "referent" : "key";
    Field field = type.field(key);
    boolean holdsValue =
        heap.follow(owner, "value") == target || heap.follow(owner, "val") == target;
    return holdsValue && field != null && field.slot() >= 0
        ? summary(heap.follow(owner, key))
        : null;
  }

  /** The start of a string or a {@code char[]} in quotes, with dots after them if there is more. */
  static @Nullable String quoted(Heap heap, int string) {
    String text = Strings.text(heap, string, SHORT_TEXT + 1);
    return text == null ? null : quoted(text);
  }

  static String primitiveLiteral(Object value) {
    return value instanceof Character ? "'" + value + "'" : text(value);
  }

  /** What {@link #of} gave, as text. */
  public static String text(Object value) {
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }

  private static String quoted(String text) {
    String start = text.substring(0, Math.min(text.length(), SHORT_TEXT));
    return "\""
        + start.replace("\\", "\\\\").replace("\"", "\\\"")
        + (text.length() > SHORT_TEXT ? "\"..." : "\"");
  }

  private String brief(int object, Field field) {
    if (field.slot() < 0) {
      return primitiveLiteral(heap.primitive(object, field));
    }
    int target = heap.slot(object, field.slot());
    String literal = target == 0 ? "null" : literal(target);
    return literal != null ? literal : named(target);
  }

  private String named(int object) {
    String name = Labels.name(heap, object);
    if (name != null) {
      return Labels.title(heap.type(object).name, name);
    }
    String simple = simpleName(object);
    return heap.type(object).isArray()
        ? simple.replaceFirst("\\[]", "[" + heap.arrayLength(object) + "]")
        : simple;
  }

  private String simpleName(int object) {
    String name = heap.type(object).name;
    return name.substring(name.lastIndexOf('.') + 1);
  }

  private Reader readerOf(Type type) {
    // Its zeros would read as values, such as a date in 1970.
    if (heap.outline.isRedacted() && !Strings.isText(type)) {
      return NONE;
    }
    return switch (type.name) {
      case "java.lang.String", "java.lang.StringBuilder", "java.lang.StringBuffer" ->
          new Strings(heap, type)::text;
      case "java.lang.Boolean",
          "java.lang.Byte",
          "java.lang.Character",
          "java.lang.Short",
          "java.lang.Integer",
          "java.lang.Long",
          "java.lang.Float",
          "java.lang.Double",
          "java.util.concurrent.atomic.AtomicInteger",
          "java.util.concurrent.atomic.AtomicLong" ->
          box(type.field("value"));
      case "java.util.concurrent.atomic.AtomicBoolean" ->
          with(type, "value", (object, limit) -> number(object, "value") != 0);
      case "java.util.UUID" ->
          with(
              type,
              "mostSigBits",
              (object, limit) ->
                  new UUID(number(object, "mostSigBits"), number(object, "leastSigBits")));
      case "java.math.BigInteger" -> (object, limit) -> integer(object);
      case "java.math.BigDecimal" -> with(type, "scale", (object, limit) -> decimal(object));
      case "java.time.Instant" ->
          with(
              type,
              "seconds",
              (object, limit) ->
                  Instant.ofEpochSecond(number(object, "seconds"), number(object, "nanos")));
      case "java.time.LocalDate" -> (object, limit) -> date(object);
      case "java.time.LocalDateTime" ->
          (object, limit) ->
              date(heap.follow(object, "date")).atTime(time(heap.follow(object, "time")));
      case "java.io.File" -> textIn(type.field("path"));
      default -> type.isA("java.lang.Enum") ? textIn(type.field("name")) : NONE;
    };
  }

  /** Other class libraries may keep the value in other fields. */
  private static Reader with(Type type, String field, Reader reader) {
    return type.field(field) == null ? NONE : reader;
  }

  private Reader box(@Nullable Field value) {
    return value == null || value.slot() >= 0
        ? NONE
        : (object, limit) -> heap.primitive(object, value);
  }

  private Reader textIn(@Nullable Field field) {
    if (field == null || field.slot() < 0) {
      return NONE;
    }
    return (object, limit) -> {
      int string = heap.slot(object, field.slot());
      return string != 0 && heap.type(string).name.equals("java.lang.String")
          ? of(string, limit)
          : null;
    };
  }

  private @Nullable BigDecimal integer(int object) {
    int magnitude = heap.follow(object, "mag");
    if (magnitude == 0
        || heap.type(magnitude).element != ValueType.INT
        || heap.arrayLength(magnitude) > MOST_NUMBER_INTS
        || !heap.body.hasValues(heap.record(magnitude))) {
      return null;
    }
    long start = heap.body.primitiveValues(heap.record(magnitude));
    byte[] bytes = heap.body.bytes.bytes(start, (int) heap.arrayLength(magnitude) * Integer.BYTES);
    return new BigDecimal(new BigInteger(number(object, "signum") < 0 ? -1 : 1, bytes));
  }

  private @Nullable BigDecimal decimal(int object) {
    long compact = heap.number(object, "intCompact", Long.MIN_VALUE);
    BigDecimal unscaled =
        compact != Long.MIN_VALUE
            ? BigDecimal.valueOf(compact)
            : integer(heap.follow(object, "intVal"));
    long scale = number(object, "scale");
    return unscaled == null || scale < -MOST_SCALE || scale > MOST_SCALE
        ? null
        : unscaled.scaleByPowerOfTen((int) -scale);
  }

  private LocalDate date(int object) {
    return LocalDate.of(
        (int) number(object, "year"), (int) number(object, "month"), (int) number(object, "day"));
  }

  private LocalTime time(int object) {
    return LocalTime.of(
        (int) heap.number(object, "hour", -1),
        (int) number(object, "minute"),
        (int) number(object, "second"),
        (int) number(object, "nano"));
  }

  private long number(int object, String field) {
    return heap.number(object, field, 0);
  }
}

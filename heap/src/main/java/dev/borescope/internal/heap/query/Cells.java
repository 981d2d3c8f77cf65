package dev.borescope.internal.heap.query;

import dev.borescope.internal.heap.analysis.FieldPath;
import dev.borescope.internal.heap.analysis.Labels;
import dev.borescope.internal.heap.analysis.Values;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Referrers;
import dev.borescope.internal.model.BadInputException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueBigint;
import org.h2.value.ValueBoolean;
import org.h2.value.ValueCollectionBase;
import org.h2.value.ValueDecfloat;
import org.h2.value.ValueDouble;
import org.h2.value.ValueNull;
import org.h2.value.ValueReal;
import org.h2.value.ValueVarchar;
import org.jspecify.annotations.Nullable;

/**
 * Turns objects into SQL values and back, for one query. One of the {@link Values} reads as its
 * value, and any other object as its id, which is text.
 *
 * <p>H2's values cannot carry an object's number. But it reads a cell just before it calls a
 * function or looks up a row with it, so the last cell and its object are remembered. That lets
 * {@code retained(name)} work where {@code name} is a string, and saves a search for an id.
 */
final class Cells {
  /** H2 allows no longer text. */
  static final int MOST_CHARS = 1_000_000_000;

  /** A query may compute a path for each row. */
  private static final int MOST_PATHS = 1000;

  final Heap heap;
  final Values values;

  private final MemoryGuard guard;
  private final Map<String, FieldPath> paths = new LinkedHashMap<>();
  private @Nullable Referrers referrers;

  /** The {@code String} in a cell of text, or else the cell. */
  private @Nullable Object last;

  private int lastObject;

  Cells(Heap heap, MemoryGuard guard) {
    this.heap = heap;
    this.guard = guard;
    values = new Values(heap);
  }

  /** The type for a primitive, or for what {@link Values#of} gave. */
  static TypeInfo typeOf(@Nullable Object value) {
    if (value instanceof Boolean) {
      return TypeInfo.TYPE_BOOLEAN;
    }
    if (value instanceof Double || value instanceof Float) {
      return value instanceof Float ? TypeInfo.TYPE_REAL : TypeInfo.TYPE_DOUBLE;
    }
    if (value instanceof Number) {
      return value instanceof BigDecimal ? TypeInfo.TYPE_DECFLOAT : TypeInfo.TYPE_BIGINT;
    }
    return TypeInfo.TYPE_VARCHAR;
  }

  /** The type of a column that has both. */
  static TypeInfo common(TypeInfo one, TypeInfo other) {
    if (one.equals(other) || one.equals(TypeInfo.TYPE_NULL)) {
      return other;
    }
    List<TypeInfo> both = List.of(one, other);
    return both.contains(TypeInfo.TYPE_VARCHAR) || both.contains(TypeInfo.TYPE_BOOLEAN)
        ? TypeInfo.TYPE_VARCHAR
        : TypeInfo.TYPE_DECFLOAT;
  }

  static Value of(@Nullable Object value, TypeInfo type) {
    if (value == null) {
      return ValueNull.INSTANCE;
    }
    return switch (type.getValueType()) {
      case Value.BOOLEAN -> ValueBoolean.get((Boolean) value);
      case Value.BIGINT -> ValueBigint.get(((Number) value).longValue());
      case Value.REAL -> ValueReal.get((Float) value);
      case Value.DOUBLE -> ValueDouble.get((Double) value);
      case Value.DECFLOAT ->
          value instanceof BigDecimal number
              ? ValueDecfloat.get(number)
              : of(value, typeOf(value)).convertTo(type);
      default -> ValueVarchar.get(Values.text(value));
    };
  }

  /** A cell as a {@link RowSink} takes it. */
  static @Nullable Object plain(Value value) {
    return switch (value.getValueType()) {
      case Value.NULL -> null;
      case Value.BOOLEAN -> value.getBoolean();
      case Value.TINYINT, Value.SMALLINT, Value.INTEGER, Value.BIGINT -> value.getLong();
      case Value.REAL -> value.getFloat();
      case Value.DOUBLE -> value.getDouble();
      case Value.NUMERIC, Value.DECFLOAT ->
          value instanceof ValueDecfloat number && !number.isFinite()
              ? (Object) value.getDouble()
              : shortest(value.getBigDecimal());
      case Value.ARRAY, Value.ROW ->
          Arrays.stream(((ValueCollectionBase) value).getList()).map(Cells::plain).toList();
      case Value.BINARY, Value.VARBINARY, Value.BLOB, Value.JAVA_OBJECT ->
          HexFormat.of().formatHex(value.getBytesNoCopy());
      default -> value.getString();
    };
  }

  /** An object's value if it has one, and else its id. */
  Value reference(int object, TypeInfo type) {
    Object value = values.of(object, MOST_CHARS);
    return value == null ? id(object) : remember(of(value, type), object);
  }

  Value id(int object) {
    return object == 0
        ? ValueNull.INSTANCE
        : remember(ValueVarchar.get(Labels.id(heap, object)), object);
  }

  /** The object that a cell stands for, or 0 if it is null or stands for none. */
  @SuppressWarnings("ReferenceEquality") // An equal value may be another object's.
  int find(Value cell) {
    if (cell == ValueNull.INSTANCE) {
      return 0;
    }
    if (identity(cell) == last) {
      return lastObject;
    }
    String text = cell.getValueType() == Value.VARCHAR ? cell.getString() : "";
    boolean isId = text.startsWith("0x") && text.length() > 2 && text.length() <= 18;
    for (int at = 2; isId && at < text.length(); at++) {
      isId = HexFormat.isHexDigit(text.charAt(at));
    }
    return isId ? heap.find(HexFormat.fromHexDigitsToLong(text, 2, text.length())) : 0;
  }

  /** The same for a function's argument, which must be null or an object. */
  int argument(Value cell, String function) {
    int object = find(cell);
    if (object == 0 && !cell.equals(ValueNull.INSTANCE)) {
      throw new BadInputException(
          function
              + "() needs an object of this dump, and got a plain value; to take a string or a box"
              + " through a subquery or a group, use id(COLUMN) there");
    }
    return object;
  }

  FieldPath path(String text) {
    if (paths.size() > MOST_PATHS) {
      paths.clear();
    }
    return paths.computeIfAbsent(text, key -> new FieldPath(values, heap, key));
  }

  /** Those that can be reached, as only they are in tables. */
  IntStream referrers(int object) {
    if (referrers == null) {
      referrers = guard.exempt(heap::referrers);
    }
    return referrers.of(object).intStream().filter(heap::isReachable);
  }

  List<String> warnings() {
    return paths.values().stream()
        .flatMap(path -> path.fieldNeverFound().stream())
        .map(problem -> "A path gave only nulls: " + problem)
        .toList();
  }

  /** Sums are decimals in SQL, but most are whole. */
  private static Number shortest(BigDecimal number) {
    BigDecimal stripped = number.stripTrailingZeros();
    boolean isLong = stripped.scale() <= 0 && stripped.precision() - stripped.scale() <= 18;
    return isLong ? Long.valueOf(stripped.longValue()) : stripped;
  }

  private Value remember(Value cell, int object) {
    last = identity(cell);
    lastObject = object;
    return cell;
  }

  /** A function returns a string, which H2 wraps anew. */
  private static Object identity(Value cell) {
    return cell.getValueType() == Value.VARCHAR ? cell.getString() : cell;
  }
}

package dev.borescope.internal.heap.query;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.heap.analysis.FieldPath;
import dev.borescope.internal.heap.analysis.Labels;
import dev.borescope.internal.heap.analysis.Selection;
import dev.borescope.internal.heap.analysis.Strings;
import dev.borescope.internal.heap.analysis.Values;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.BadInputException;
import java.math.BigDecimal;
import java.util.List;
import org.h2.engine.Constants;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/** The SQL functions about objects. H2 finds each by its name, and gives it its return type. */
public final class Functions {
  /** Each is a method's name in snake case. */
  static final List<String> NAMES =
      List.of(
          "retained",
          "shallow",
          "size",
          "field",
          "number",
          "text",
          "id",
          "class_of",
          "dominator",
          "referrers",
          "referrer_count",
          "object");

  /** H2 calls only static methods. */
  static final ThreadLocal<Cells> CELLS = new ThreadLocal<>();

  private interface OfObject<T> {
    @Nullable T apply(Cells cells, Heap heap, int object);
  }

  private Functions() {}

  public static @Nullable Long retained(Value cell) {
    return call("retained", cell, (cells, heap, object) -> heap.retained(object));
  }

  public static @Nullable Long shallow(Value cell) {
    return call("shallow", cell, (cells, heap, object) -> heap.graph.shallow(object));
  }

  public static @Nullable Long size(Value cell) {
    return call("size", cell, (cells, heap, object) -> Values.size(heap, object));
  }

  public static @Nullable String field(Value cell, @Nullable String path) {
    return call(
        "field",
        cell,
        (cells, heap, object) -> {
          FieldPath.End end = path == null ? null : cells.path(path).follow(object);
          if (end == null || end.stopped() != null) {
            return null;
          }
          return end.primitive() != null
              ? end.primitive().toString()
              : cells.reference(end.object(), TypeInfo.TYPE_VARCHAR).getString();
        });
  }

  public static @Nullable BigDecimal number(Value cell, @Nullable String path) {
    String text = field(cell, path);
    if (text == null || text.equals("NaN") || text.endsWith("Infinity")) {
      return null;
    }
    try {
      return new BigDecimal(text);
    } catch (NumberFormatException e) {
      throw new BadInputException("number() found no number at '" + path + "'; use field()");
    }
  }

  public static @Nullable String text(Value cell) {
    return call(
        "text",
        cell,
        (cells, heap, object) -> {
          Object value = cells.values.of(object, Cells.MOST_CHARS);
          if (value != null) {
            return Values.text(value);
          }
          String chars = Strings.text(heap, object, Cells.MOST_CHARS);
          return chars != null ? chars : Labels.name(heap, object);
        });
  }

  public static @Nullable String id(Value cell) {
    return call("id", cell, (cells, heap, object) -> cells.id(object).getString());
  }

  public static @Nullable String classOf(Value cell) {
    return call("class_of", cell, (cells, heap, object) -> heap.type(object).name);
  }

  public static @Nullable String dominator(Value cell) {
    return call(
        "dominator", cell, (cells, heap, object) -> cells.id(heap.dominator(object)).getString());
  }

  public static String @Nullable [] referrers(Value cell) {
    return call(
        "referrers",
        cell,
        (cells, heap, object) -> {
          int[] owners = cells.referrers(object).toArray();
          if (owners.length > Constants.MAX_ARRAY_CARDINALITY) {
            throw new BadInputException(
                Labels.id(heap, object)
                    + " has more referrers than an SQL array holds; use the table refs");
          }
          String[] ids = new String[owners.length];
          for (int at = 0; at < ids.length; at++) {
            ids[at] = Labels.id(heap, owners[at]);
          }
          return ids;
        });
  }

  public static @Nullable Long referrerCount(Value cell) {
    return call("referrer_count", cell, (cells, heap, object) -> cells.referrers(object).count());
  }

  public static @Nullable String object(@Nullable String path) {
    Cells cells = requireNonNull(CELLS.get());
    return path == null ? null : cells.id(Selection.object(cells.heap, path)).getString();
  }

  private static <T> @Nullable T call(String name, Value cell, OfObject<T> function) {
    Cells cells = requireNonNull(CELLS.get());
    int object = cells.argument(cell, name);
    return object == 0 ? null : function.apply(cells, cells.heap, object);
  }
}

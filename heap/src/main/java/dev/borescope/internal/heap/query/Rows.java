package dev.borescope.internal.heap.query;

import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/** What a table has. A row is a small handle, whose cells are read only if a query uses them. */
interface Rows<R> {
  /**
   * A column.
   *
   * @param lookup for a column of ids, finds the rows with an object there, with no scan
   */
  record Attribute<R>(
      String name,
      TypeInfo type,
      Function<R, Value> cell,
      @Nullable IntFunction<Iterator<R>> lookup) {
    Attribute(String name, TypeInfo type, Function<R, Value> cell) {
      this(name, type, cell, null);
    }
  }

  List<Attribute<R>> attributes();

  Iterator<R> scan();

  /** About how many, for the planner. */
  long estimate();

  Cells cells();
}

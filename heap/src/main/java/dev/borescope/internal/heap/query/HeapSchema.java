package dev.borescope.internal.heap.query;

import dev.borescope.internal.heap.analysis.Selection;
import dev.borescope.internal.model.Spelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.h2.engine.SessionLocal;
import org.h2.schema.FunctionAlias;
import org.h2.schema.Schema;
import org.h2.schema.UserDefinedFunction;
import org.h2.table.Column;
import org.h2.table.Table;
import org.jspecify.annotations.Nullable;

/** The dump's tables and the functions. Each is made when a query names it. */
final class HeapSchema extends Schema {
  static final String NAME = "borescope_heap";

  private final Cells cells;
  private final Map<String, Table> tables = new LinkedHashMap<>();

  private HeapSchema(SessionLocal session, Cells cells) {
    super(session.getDatabase(), 0, NAME, session.getUser(), true);
    this.cells = cells;
  }

  /** It goes on the search path, so that a name from WITH comes before a class's. */
  static HeapSchema addTo(SessionLocal session, Cells cells) {
    HeapSchema schema = new HeapSchema(session, cells);
    session.getDatabase().addDatabaseObject(session, schema);
    session.commit(true);
    session.setSchemaSearchPath(new String[] {NAME});
    return schema;
  }

  @Override
  public @Nullable Table findTableOrView(SessionLocal session, String name) {
    return tables.computeIfAbsent(name, this::newTable);
  }

  @Override
  public @Nullable UserDefinedFunction findFunctionOrAggregate(String typed) {
    String name = typed.toLowerCase(Locale.ROOT);
    if (!Functions.NAMES.contains(name)) {
      return null;
    }
    String method =
        Pattern.compile("_(.)")
            .matcher(name)
            .replaceAll(it -> it.group(1).toUpperCase(Locale.ROOT));
    FunctionAlias function =
        FunctionAlias.newInstance(this, 0, name, Functions.class.getName() + "." + method, false);
    function.setDeterministic(true);
    return function;
  }

  /** Those of the tables that the query has named. */
  List<String> columns() {
    return tables.values().stream()
        .flatMap(table -> Arrays.stream(table.getColumns()))
        .map(Column::getName)
        .distinct()
        .toList();
  }

  String noTable(String name) {
    List<String> near = new ArrayList<>(Spelling.nearest(name, FixedTables.NAMES));
    Selection.nearestClasses(cells.heap, name).forEach(it -> near.add("\"" + it + "\""));
    return "there is no class or table '"
        + name
        + "'"
        + (near.isEmpty()
            ? "; 'borescope heap classes --filter TEXT' finds classes, and the other tables are "
                + String.join(", ", FixedTables.NAMES)
            : Spelling.question(near));
  }

  /** In mixed case, as in {@code Threads}, a name is a class's if there is one. */
  private @Nullable Table newTable(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    boolean isFixed = FixedTables.NAMES.contains(lower);
    boolean isMixed = !name.equals(lower) && !name.equals(name.toUpperCase(Locale.ROOT));
    if ((isMixed || !isFixed) && Selection.isClass(cells.heap, name)) {
      return new HeapTable<>(this, name, new ClassRows(cells, Selection.types(cells.heap, name)));
    }
    return isFixed ? new HeapTable<>(this, name, FixedTables.rows(lower, cells)) : null;
  }
}

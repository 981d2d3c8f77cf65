package dev.borescope.internal.heap.query;

import java.util.Iterator;
import java.util.List;
import org.h2.command.query.AllColumnsForPlan;
import org.h2.engine.SessionLocal;
import org.h2.index.Cursor;
import org.h2.index.Index;
import org.h2.index.IndexCondition;
import org.h2.index.IndexType;
import org.h2.message.DbException;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.result.SortOrder;
import org.h2.table.Column;
import org.h2.table.IndexColumn;
import org.h2.table.Table;
import org.h2.table.TableFilter;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * One way for H2 to reach a table's rows: by equality in some columns, or with none by a scan. H2
 * tests its conditions again on each row, so an index may give too many.
 */
final class RowIndex<R> extends Index {
  // The planner's costs. A scan also costs its rows.
  static final double LOOKUP_COST = 2;
  static final double HASH_COST = 10;
  static final double SCAN_COST = 20;

  /** Takes by column the value that it must equal, or null. */
  interface Finder<R> {
    Iterator<R> find(@Nullable Value[] wanted);
  }

  private final Rows<R> rows;
  private final List<Rows.Attribute<R>> attributes;
  private final double cost;
  private final Finder<R> finder;

  RowIndex(Table table, Rows<R> rows, List<Column> keys, double cost, Finder<R> finder) {
    // H2 would take any other type of index to be sorted.
    super(
        table,
        0,
        keys.isEmpty() ? "scan" : "by " + keys.get(0).getName(),
        IndexColumn.wrap(keys.toArray(Column[]::new)),
        0,
        keys.isEmpty()
            ? IndexType.createScan(false)
            : IndexType.createNonUnique(false, true, false));
    this.rows = rows;
    this.cost = cost;
    this.finder = finder;
    attributes = rows.attributes();
  }

  @Override
  public @Nullable String getCreateSQL() {
    return null;
  }

  @Override
  public String getPlanSQL() {
    return getName();
  }

  @Override
  public double getCost(
      SessionLocal session,
      int @Nullable [] masks,
      TableFilter[] filters,
      int filter,
      SortOrder order,
      AllColumnsForPlan used) {
    for (Column key : getColumns()) {
      if (masks != null && (masks[key.getColumnId()] & IndexCondition.EQUALITY) != 0) {
        return cost;
      }
    }
    return SCAN_COST + rows.estimate();
  }

  @Override
  public Cursor find(
      SessionLocal session, @Nullable SearchRow first, @Nullable SearchRow last, boolean back) {
    @Nullable Value[] wanted = new Value[attributes.size()];
    for (Column key : getColumns()) {
      int at = key.getColumnId();
      Value value = first == null || last == null ? null : first.getValue(at);
      wanted[at] = value != null && last != null && value.equals(last.getValue(at)) ? value : null;
    }
    return new RowCursor(session, finder.find(wanted));
  }

  @Override
  public long getRowCount(SessionLocal session) {
    return table.getRowCount(session);
  }

  @Override
  public long getRowCountApproximation(SessionLocal session) {
    return rows.estimate();
  }

  @Override
  public boolean needRebuild() {
    return false;
  }

  @Override
  public void close(SessionLocal session) {}

  @Override
  public void add(SessionLocal session, Row row) {
    throw readOnly();
  }

  @Override
  public void remove(SessionLocal session, Row row) {
    throw readOnly();
  }

  @Override
  public void remove(SessionLocal session) {
    throw readOnly();
  }

  @Override
  public void truncate(SessionLocal session) {
    throw readOnly();
  }

  private static DbException readOnly() {
    return DbException.getUnsupportedException("changing a dump");
  }

  private final class RowCursor implements Cursor {
    private final SessionLocal session;
    private final Iterator<R> found;
    private @Nullable Row current;

    RowCursor(SessionLocal session, Iterator<R> found) {
      this.session = session;
      this.found = found;
    }

    @Override
    public boolean next() {
      session.checkCanceled();
      current = found.hasNext() ? new LazyRow(found.next()) : null;
      return current != null;
    }

    @Override
    public @Nullable Row get() {
      return current;
    }

    @Override
    public @Nullable SearchRow getSearchRow() {
      return current;
    }

    @Override
    public boolean previous() {
      throw DbException.getUnsupportedException("reading backwards");
    }
  }

  private final class LazyRow extends Row {
    private final R row;

    LazyRow(R row) {
      this.row = row;
    }

    @Override
    public Value getValue(int column) {
      return attributes.get(column).cell().apply(row);
    }

    @Override
    public Value[] getValueList() {
      return attributes.stream().map(it -> it.cell().apply(row)).toArray(Value[]::new);
    }

    @Override
    public int getColumnCount() {
      return attributes.size();
    }

    @Override
    public int getMemory() {
      return 0;
    }

    @Override
    public void setValue(int column, Value value) {
      throw readOnly();
    }

    @Override
    public void copyFrom(SearchRow source) {
      throw readOnly();
    }
  }
}

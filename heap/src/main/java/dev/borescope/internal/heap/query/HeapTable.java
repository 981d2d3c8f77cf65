package dev.borescope.internal.heap.query;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import org.h2.engine.SessionLocal;
import org.h2.index.Index;
import org.h2.message.DbException;
import org.h2.schema.Schema;
import org.h2.table.Column;
import org.h2.table.VirtualTable;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * Shows {@link Rows} to H2, with an index for each column of ids that has a look-up and one for
 * equality in any columns.
 */
final class HeapTable<R> extends VirtualTable {
  private final Rows<R> rows;

  /** The first is the scan. */
  private final ArrayList<Index> indexes = new ArrayList<>();

  HeapTable(Schema schema, String name, Rows<R> rows) {
    super(schema, 0, name);
    this.rows = rows;
    List<Rows.Attribute<R>> attributes = rows.attributes();
    setColumns(
        attributes.stream().map(it -> new Column(it.name(), it.type())).toArray(Column[]::new));
    indexes.add(new RowIndex<>(this, rows, List.of(), RowIndex.SCAN_COST, wanted -> rows.scan()));
    for (Column column : getColumns()) {
      IntFunction<Iterator<R>> lookup = attributes.get(column.getColumnId()).lookup();
      if (lookup != null) {
        RowIndex.Finder<R> finder = wanted -> lookUp(lookup, wanted[column.getColumnId()]);
        indexes.add(new RowIndex<>(this, rows, List.of(column), RowIndex.LOOKUP_COST, finder));
      }
    }
    // H2 answers IN through an index only for its first column. For the others it scans once.
    indexes.add(
        new RowIndex<>(
            this, rows, List.of(getColumns()), RowIndex.HASH_COST, new HashedRows<>(rows)::find));
  }

  @Override
  public Index getScanIndex(SessionLocal session) {
    return indexes.get(0);
  }

  @Override
  @SuppressWarnings("NonApiType") // H2's signature.
  public ArrayList<Index> getIndexes() {
    return indexes;
  }

  @Override
  public boolean canGetRowCount(SessionLocal session) {
    return false;
  }

  @Override
  public long getRowCount(SessionLocal session) {
    throw DbException.getUnsupportedException("row count");
  }

  @Override
  public long getRowCountApproximation(SessionLocal session) {
    return rows.estimate();
  }

  @Override
  public long getMaxDataModificationId() {
    return 0;
  }

  @Override
  public boolean isDeterministic() {
    return true;
  }

  private Iterator<R> lookUp(IntFunction<Iterator<R>> lookup, @Nullable Value id) {
    if (id == null || id.getValueType() > Value.VARCHAR) {
      return rows.scan();
    }
    int object = rows.cells().find(id);
    return object != 0 && rows.cells().heap.isReachable(object)
        ? lookup.apply(object)
        : Collections.emptyIterator();
  }
}

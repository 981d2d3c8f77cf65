package dev.borescope.internal.cli.top;

import dev.borescope.internal.report.top.Snapshot;
import dev.borescope.internal.report.top.ThreadRows;
import java.util.List;

/**
 * Which rows the user has asked for, and in what order.
 *
 * @param pool empty unless only the threads of one are wanted
 * @param sort a column's title, or empty for the table's own order
 */
record Selection(View view, String pool, String filter, String sort, boolean isReversed) {
  static Selection of(View view) {
    return new Selection(view, "", "", "", false);
  }

  Table<?> tableOf(Snapshot snapshot) {
    return view.tableOf(snapshot)
        .where(
            row -> pool.isEmpty() || (row instanceof ThreadRows.Row it && it.pool().equals(pool)))
        .containing(filter)
        .sorted(sort, isReversed);
  }

  Selection filtered(String text) {
    return new Selection(view, pool, text, sort, isReversed);
  }

  Selection reversed() {
    return new Selection(view, pool, filter, sort, !isReversed);
  }

  /** After the last column comes the table's own order again. */
  Selection sortedByNext(Table<?> table) {
    List<String> titles = table.sortable();
    // Every table but that of endpoints comes sorted by its first column.
    int next = sort.isEmpty() && view != View.ENDPOINTS ? 1 : titles.indexOf(sort) + 1;
    return new Selection(view, pool, filter, next < titles.size() ? titles.get(next) : "", false);
  }

  /** Empty if nothing was asked for. */
  String inWords() {
    return (pool.isEmpty() ? "" : " of " + pool)
        + (filter.isEmpty() ? "" : " with \"" + filter + '"')
        + (sort.isEmpty() ? "" : " by " + sort)
        + (isReversed ? ", reversed" : "");
  }
}

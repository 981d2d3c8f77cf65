package dev.borescope.internal.heap.query;

import java.lang.reflect.Field;
import java.util.PriorityQueue;
import org.h2.command.query.Query;
import org.h2.command.query.Select;
import org.h2.engine.SessionLocal;
import org.h2.expression.Expression;
import org.h2.result.ResultTarget;
import org.h2.result.SortOrder;
import org.h2.value.Value;

/**
 * Runs a query that sorts and wants only its first rows, and keeps only those. H2 would keep every
 * row until the end, which for the ten largest of all objects takes gigabytes.
 */
final class TopRows implements ResultTarget {
  private final SortOrder order;
  private final long wanted;

  /** The last in the order is at its head. */
  private final PriorityQueue<Value[]> kept;

  private TopRows(SortOrder order, long wanted) {
    this.order = order;
    this.wanted = wanted;
    kept = new PriorityQueue<>(order.reversed());
  }

  /**
   * Runs any query, in H2's own way if this one does not fit.
   *
   * @param limit the most rows, or 0 for all
   */
  static void run(SessionLocal session, Query query, long limit, ResultTarget target) {
    long wanted = query instanceof Select select ? wanted(session, select, limit) : 0;
    if (wanted <= 0) {
      query.query(limit, target);
      return;
    }
    TopRows top = new TopRows(((Select) query).getSortOrder(), wanted);
    query.setFetch(null);
    forgetOrder(query);
    query.query(0, top);
    top.kept.stream().sorted(top.order).forEach(target::addRow);
  }

  @Override
  public void addRow(Value... row) {
    if (kept.size() < wanted) {
      kept.add(row);
    } else if (order.compare(row, kept.element()) < 0) {
      kept.remove();
      kept.add(row);
    }
  }

  @Override
  public long getRowCount() {
    return kept.size();
  }

  @Override
  public void limitsWereApplied() {}

  /** Not positive if it wants all rows, or picks them in some other way. */
  private static long wanted(SessionLocal session, Select select, long limit) {
    if (select.getSortOrder() == null
        || select.isAnyDistinct()
        || select.isGroupQuery()
        || select.isWindowQuery()
        || select.isWithTies()
        || select.isFetchPercent()
        || select.getOffset() != null) {
      return 0;
    }
    Expression fetch = select.getFetch();
    if (fetch == null) {
      return limit;
    }
    Value rows = fetch.getValue(session);
    long count = rows.getValueType() == Value.NULL ? 0 : rows.getLong();
    return limit == 0 ? count : Math.min(limit, count);
  }

  /** H2 has no setter for this. */
  private static void forgetOrder(Query query) {
    try {
      Field sort = Query.class.getDeclaredField("sort");
      sort.setAccessible(true);
      sort.set(query, null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this version of H2 keeps a query's order elsewhere", e);
    }
  }
}

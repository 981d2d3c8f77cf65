package dev.borescope.internal.heap.query;

import dev.borescope.internal.heap.analysis.Warnings;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.h2.command.query.Query;
import org.h2.engine.SessionLocal;
import org.h2.message.DbException;
import org.h2.result.ResultTarget;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * One SQL query of a dump. H2 plans and runs it, on tables that read the index in place.
 *
 * @param limit the most rows, or 0 for all
 * @param memoryBytes of the Java heap, past which it fails
 */
public record HeapQuery(String sql, long limit, long memoryBytes) {
  /** Failures are {@link BadInputException}s. */
  public void run(Engine engine, Heap heap, RowSink sink) {
    String text = SqlText.forEngine(sql, heap);
    SessionLocal session = engine.session();
    MemoryGuard guard = new MemoryGuard(memoryBytes, session::cancel);
    Cells cells = new Cells(heap, guard);
    HeapSchema schema = HeapSchema.addTo(session, cells);
    Functions.CELLS.set(cells);
    try (guard) {
      if (!(session.prepare(text) instanceof Query query) || !query.isReadOnly()) {
        throw SqlText.notAQuery();
      }
      if (!query.getParameters().isEmpty()) {
        throw new BadInputException("the query has a ? for a parameter; write its value there");
      }
      List<String> columns =
          IntStream.range(0, query.getColumnCount())
              .mapToObj(at -> SqlText.heading(query.getExpressions().get(at).getAlias(session, at)))
              .toList();
      sink.begin(columns);
      Target target = new Target(sink, columns.size());
      TopRows.run(session, query, limit == 0 ? 0 : limit + 1, target);
      List<String> warnings = Warnings.of(heap);
      warnings.addAll(cells.warnings());
      sink.end(limit > 0 && target.count > limit, warnings);
    } catch (DbException e) {
      throw Failures.explain(e, sql, schema, guard);
    } catch (OutOfMemoryError e) {
      throw guard.failure();
    } catch (StackOverflowError e) {
      throw new BadInputException("the query or one of its patterns nests too deeply; simplify it");
    } finally {
      Functions.CELLS.remove();
      session.close();
    }
  }

  /** H2 hands over each row at once, unless it has to sort, group or cut them. */
  private final class Target implements ResultTarget {
    private final RowSink sink;
    private final int width;
    long count;

    Target(RowSink sink, int width) {
      this.sink = sink;
      this.width = width;
    }

    @Override
    public void addRow(Value... values) {
      if (count++ < limit || limit == 0) {
        List<@Nullable Object> row = new ArrayList<>(width);
        for (int at = 0; at < width; at++) {
          row.add(Cells.plain(values[at]));
        }
        sink.row(row);
      }
    }

    @Override
    public long getRowCount() {
      return count;
    }

    @Override
    public void limitsWereApplied() {}
  }
}

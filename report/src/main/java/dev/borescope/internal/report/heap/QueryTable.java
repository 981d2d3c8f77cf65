package dev.borescope.internal.report.heap;

import static java.util.stream.Collectors.joining;

import dev.borescope.internal.heap.query.RowSink;
import dev.borescope.internal.report.text.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A query's result for a terminal. Numbers are aligned to the right, and long text is cut. */
public final class QueryTable implements RowSink {
  private static final int LONGEST = 200;
  private static final int MOST_DECIMALS = 15;

  private final Consumer<String> out;
  private final List<List<String>> rows = new ArrayList<>();
  private boolean[] isNumeric = {};

  public QueryTable(Consumer<String> out) {
    this.out = out;
  }

  /** A cell in full. */
  static String text(@Nullable Object cell) {
    if (cell instanceof List<?> list) {
      return list.stream().map(QueryTable::text).collect(joining(", ", "[", "]"));
    }
    return cell instanceof BigDecimal number ? number.toPlainString() : String.valueOf(cell);
  }

  @Override
  public void begin(List<String> columns) {
    isNumeric = new boolean[columns.size()];
    rows.add(columns.stream().map(QueryTable::shown).toList());
  }

  @Override
  public void row(List<@Nullable Object> cells) {
    for (int at = 0; at < cells.size(); at++) {
      isNumeric[at] |= cells.get(at) instanceof Number;
    }
    rows.add(cells.stream().map(QueryTable::shown).toList());
  }

  @Override
  public void end(boolean hasMoreRows, List<String> warnings) {
    int[] widths = new int[isNumeric.length];
    for (List<String> row : rows) {
      for (int at = 0; at < widths.length; at++) {
        widths[at] = Math.max(widths[at], row.get(at).length());
      }
    }
    Lines lines = new Lines();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int at = 0; at < widths.length; at++) {
        String padding = " ".repeat(widths[at] - row.get(at).length());
        line.append("  ").append(isNumeric[at] ? padding + row.get(at) : row.get(at) + padding);
      }
      lines.add(line.toString());
    }
    String count = Text.count(rows.size() - 1L, "row");
    lines.add(hasMoreRows ? "The first " + count + "; --limit, --csv or --json shows more" : count);
    out.accept(TablesText.warnings(warnings) + lines);
  }

  private static String shown(@Nullable Object cell) {
    String text =
        cell instanceof BigDecimal number && number.scale() > MOST_DECIMALS
            ? text(number.round(MathContext.DECIMAL64))
            : cell == null ? "NULL" : text(cell);
    return Text.printable(text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text);
  }
}

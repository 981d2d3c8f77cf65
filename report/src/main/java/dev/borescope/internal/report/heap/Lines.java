package dev.borescope.internal.report.heap;

import dev.borescope.internal.heap.analysis.Item;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Text for a terminal. Every line is made printable, so names from a dump can go straight in. */
final class Lines {
  private final StringBuilder text = new StringBuilder();

  static String share(long bytes, long whole) {
    return Text.size(bytes) + " (" + Text.percent(bytes, whole) + ")";
  }

  static String change(long bytes) {
    return (bytes < 0 ? "-" : bytes > 0 ? "+" : "") + Text.size(Math.abs(bytes));
  }

  static String named(Item item) {
    return item.title() + " " + item.id();
  }

  Lines add(String line) {
    text.append(Text.printable(line).stripTrailing()).append('\n');
    return this;
  }

  /** Starts a paragraph. */
  Lines gap(String line) {
    return text.isEmpty() ? add(line) : add("").add(line);
  }

  /** Every column but the last is aligned to the right. */
  Lines table(String indent, List<List<String>> rows) {
    int[] widths = new int[rows.isEmpty() ? 0 : rows.get(0).size() - 1];
    for (List<String> row : rows) {
      Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
    }
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder(indent);
      for (int column = 0; column < widths.length; column++) {
        line.append(" ".repeat(widths[column] - row.get(column).length()))
            .append(row.get(column))
            .append("  ");
      }
      add(line + row.get(widths.length));
    }
    return this;
  }

  /** A table with headings, or nothing if there are no items. */
  <T> Lines table(List<String> headings, List<T> items, Function<T, List<String>> cells) {
    List<List<String>> rows = new ArrayList<>(List.of(headings));
    items.forEach(item -> rows.add(cells.apply(item)));
    return items.isEmpty() ? this : table("  ", rows);
  }

  /** Says how many rows were left out, if any. */
  Lines more(String indent, long count) {
    return count <= 0
        ? this
        : add(indent + "... and " + Text.number(count) + " more; --limit shows them");
  }

  @Override
  public String toString() {
    return text.toString();
  }
}

package dev.borescope.internal.report.requests;

import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Columns of figures with a name last, which is never cut. Each table starts with a blank line. */
final class Table {
  private static final int MARGIN = 2;

  private final String title;
  private final List<String[]> rows = new ArrayList<>();

  Table(String title, String... headings) {
    this.title = title;
    rows.add(headings);
  }

  void row(String... cells) {
    rows.add(cells);
  }

  /** A line in the column of the names. */
  void note(String text) {
    String[] cells = new String[rows.get(0).length];
    Arrays.fill(cells, "");
    cells[cells.length - 1] = text;
    rows.add(cells);
  }

  /** Adds the first so many, and says how many are left. */
  <T> Table fill(List<T> all, int limit, Consumer<T> add) {
    all.stream().limit(limit).forEach(add);
    if (all.size() > limit) {
      note(Text.count(all.size() - limit, "other") + "; --json has all");
    }
    return this;
  }

  /** Empty if it has no rows. */
  @Override
  public String toString() {
    int[] widths = new int[rows.get(0).length - 1];
    for (String[] row : rows) {
      for (int column = 0; column < widths.length; column++) {
        widths[column] = Math.max(widths[column], row[column].length() + MARGIN);
      }
    }
    StringBuilder out = new StringBuilder("\n" + Text.printable(title) + "\n");
    for (String[] row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        line.append(" ".repeat(widths[column] - row[column].length())).append(row[column]);
      }
      line.append(" ".repeat(MARGIN)).append(Text.printable(row[widths.length]));
      out.append(line.toString().isBlank() ? "" : line.toString().stripTrailing() + "\n");
    }
    return rows.size() == 1 ? "" : out.toString();
  }

  /** A dash where there is nothing to take a mean of. */
  static String mean(long nanos, long count) {
    return count == 0 ? "-" : Text.duration(nanos / count);
  }
}

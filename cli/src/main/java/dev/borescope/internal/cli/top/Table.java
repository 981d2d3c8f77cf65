package dev.borescope.internal.cli.top;

import static dev.borescope.internal.cli.top.Shortener.widthOf;

import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows that can be sorted, filtered and fitted to a width. Only those that are shown are worded, so
 * thousands cost little.
 *
 * @param keyOf gives what stays the same of a row from one second to the next
 */
record Table<T>(List<Column<T>> columns, List<T> rows, Function<T, Object> keyOf) {
  private static final int GAP = 2;
  private static final int LEAST_TEXT_WIDTH = 25;

  /**
   * @param width zero for text, which shares what the others leave
   * @param order null if it cannot be sorted by
   * @param isExtra whether it may be left out of a narrow window
   */
  record Column<T>(
      String title,
      int width,
      boolean isNumber,
      Function<T, String> cell,
      @Nullable Comparator<T> order,
      boolean isExtra) {

    /** It sorts with the largest first. */
    static <T> Column<T> number(
        String title, int width, ToDoubleFunction<T> value, Function<T, String> cell) {
      return new Column<>(
          title, width, true, cell, Comparator.comparingDouble(value).reversed(), false);
    }

    static <T> Column<T> text(String title, Function<T, String> cell) {
      // So that worker-2 comes before worker-10.
      Comparator<String> order =
          Comparator.comparing(ThreadIdentity::poolOf, String.CASE_INSENSITIVE_ORDER)
              .thenComparingInt(String::length)
              .thenComparing(Comparator.naturalOrder());
      return new Column<>(title, 0, false, cell, Comparator.comparing(cell, order), false);
    }

    Column<T> sortedBy(@Nullable Comparator<T> other) {
      return new Column<>(title, width, isNumber, cell, other, isExtra);
    }

    Column<T> extra() {
      return new Column<>(title, width, isNumber, cell, order, true);
    }
  }

  Table<T> where(Predicate<T> kept) {
    return new Table<>(columns, rows.stream().filter(kept).toList(), keyOf);
  }

  /** Those with the text in a column of words, in any letter case. */
  Table<T> containing(String text) {
    String wanted = text.toLowerCase(Locale.ROOT);
    return wanted.isEmpty()
        ? this
        : where(
            row ->
                columns.stream()
                    .filter(column -> !column.isNumber)
                    .map(column -> Text.printable(column.cell.apply(row)))
                    .anyMatch(cell -> cell.toLowerCase(Locale.ROOT).contains(wanted)));
  }

  /** The titles that {@link #sorted} takes. */
  List<String> sortable() {
    return columns.stream().filter(column -> column.order != null).map(Column::title).toList();
  }

  /** For any other title the rows keep the order that they came in. */
  Table<T> sorted(String title, boolean isReversed) {
    List<T> sorted = new ArrayList<>(rows);
    for (Column<T> column : columns) {
      if (column.title.equals(title) && column.order != null) {
        sorted.sort(column.order);
      }
    }
    if (isReversed) {
      Collections.reverse(sorted);
    }
    return new Table<>(columns, sorted, keyOf);
  }

  Object keyAt(int index) {
    return keyOf.apply(rows.get(index));
  }

  /** The titles, and then at most so many rows. They are safe to print. */
  List<String> lines(int from, int count, int width) {
    List<T> shown = rows.subList(Math.min(from, rows.size()), Math.min(from + count, rows.size()));
    List<Column<T>> kept = columnsFor(width);
    List<List<String>> cells = new ArrayList<>();
    cells.add(kept.stream().map(Column::title).toList());
    for (T row : shown) {
      cells.add(kept.stream().map(column -> Text.printable(column.cell.apply(row))).toList());
    }
    int[] widths = widthsOf(kept, cells, width);
    return cells.stream()
        .map(
            line ->
                IntStream.range(0, widths.length)
                    .mapToObj(at -> fit(line.get(at), widths[at], kept.get(at).isNumber))
                    .collect(Collectors.joining(" ".repeat(GAP)))
                    .stripTrailing())
        .toList();
  }

  /** Extra columns go until each text has some room: from the right, and numbers first. */
  private List<Column<T>> columnsFor(int width) {
    List<Column<T>> extras = new ArrayList<>(columns.stream().filter(Column::isExtra).toList());
    extras.sort(Comparator.comparing(Column::isNumber));
    Collections.reverse(extras);
    List<Column<T>> kept = new ArrayList<>(columns);
    for (Column<T> extra : extras) {
      if (kept.stream().mapToInt(it -> GAP + (it.width > 0 ? it.width : LEAST_TEXT_WIDTH)).sum()
          > width + GAP) {
        kept.remove(extra);
      }
    }
    return kept;
  }

  /** A text leaves those after it what they need, but at most two fifths of what is left. */
  private static <T> int[] widthsOf(List<Column<T>> kept, List<List<String>> cells, int width) {
    int[] widths = new int[kept.size()];
    int left = width - GAP * (widths.length - 1);
    int wanted = 0;
    for (int at = 0; at < widths.length; at++) {
      widths[at] = kept.get(at).width;
      for (List<String> line : cells) {
        widths[at] = Math.max(widths[at], widthOf(line.get(at)));
      }
      left -= kept.get(at).width > 0 ? widths[at] : 0;
      wanted += kept.get(at).width > 0 ? 0 : widths[at];
    }
    for (int at = 0; at < widths.length; at++) {
      if (kept.get(at).width == 0) {
        wanted -= widths[at];
        widths[at] =
            Math.min(
                widths[at], Math.max(Shortener.LEAST_WIDTH, left - Math.min(wanted, 2 * left / 5)));
        left -= widths[at];
      }
    }
    return widths;
  }

  private static String fit(String cell, int width, boolean isNumber) {
    String text = Shortener.shorten(cell, width);
    String padding = " ".repeat(Math.max(0, width - widthOf(text)));
    return isNumber ? padding + text : text + padding;
  }
}

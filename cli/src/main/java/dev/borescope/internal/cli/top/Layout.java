package dev.borescope.internal.cli.top;

import dev.borescope.internal.cli.screen.Screen.Line;
import dev.borescope.internal.cli.screen.Screen.Style;
import dev.borescope.internal.report.text.Text;
import dev.borescope.internal.report.top.Snapshot;
import dev.borescope.internal.report.top.TopHeader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Shares a window among the summary, the tables and the keys. A small one keeps the table. */
final class Layout {
  /** The summary gives way until there is room for the tabs, the titles and three rows. */
  private static final int LEAST_BODY_ROWS = 5;

  /** The threads share the window with one more table for each so many rows. */
  private static final int ROWS_PER_TABLE = 8;

  private final Snapshot snapshot;
  private final int width;
  private final int height;
  private final String notice;
  private final List<Line> lines = new ArrayList<>();

  /** The rows above the notice and the keys. */
  private final int bottom;

  Layout(Snapshot snapshot, int width, int height, String notice) {
    this.snapshot = snapshot;
    this.width = width;
    this.height = height;
    this.notice = notice;
    bottom = Math.max(0, height - (notice.isEmpty() ? 1 : 2));
  }

  private void addSummary() {
    for (String line : TopHeader.of(snapshot)) {
      if (lines.size() < bottom - LEAST_BODY_ROWS) {
        lines.add(new Line(line, lines.isEmpty() ? Style.BOLD : Style.PLAIN));
      }
    }
    if (height >= 3 * ROWS_PER_TABLE) {
      add("");
    }
  }

  /** Returns how many of its lines show at once. */
  int addPage(Page page, int offset) {
    lines.add(new Line(page.title(), Style.BOLD));
    int room = Math.max(1, bottom - lines.size());
    page.now().lines().stream()
        .skip(offset)
        .limit(room)
        .forEach(line -> add(Shortener.shorten(Text.printable(line), width)));
    return room;
  }

  /** Returns how many rows of the chosen table show at once. */
  int addTables(Selection selection, Cursor cursor) {
    addSummary();
    Table<?> table = selection.tableOf(snapshot);
    if (bottom >= LEAST_BODY_ROWS) {
      add(tabs(selection, table.rows().size()));
    }
    int room = bottom - lines.size();
    List<View> others =
        selection.view() == View.THREADS && selection.pool().isEmpty() ? beside(room) : List.of();
    // The threads get a share more than each of the others.
    int each =
        others.isEmpty() ? 0 : Math.max(ROWS_PER_TABLE - 2, 2 * room / (2 * others.size() + 3));
    int count = Math.max(1, room - each * others.size() - 1);
    cursor.settle(table, count);
    int end = lines.size() + 1 + count;
    addTable(table, cursor.firstShown(), count, cursor.index(), emptiness(selection));
    for (View view : others) {
      padTo(end + 1);
      addTable(view.tableOf(snapshot), 0, each - 2, -1, view.emptiness());
      end += each;
    }
    return count;
  }

  List<Line> finish(String keys) {
    lines.subList(Math.min(lines.size(), bottom), lines.size()).clear();
    padTo(bottom);
    if (!notice.isEmpty()) {
      lines.add(new Line(notice, Style.BOLD));
    }
    lines.add(new Line(keys, Style.INVERSE));
    return lines.subList(0, Math.min(lines.size(), height));
  }

  private List<View> beside(int room) {
    List<View> views = new ArrayList<>(List.of(View.METHODS, View.POOLS));
    if (snapshot.endpoints != null) {
      views.add(1, View.ENDPOINTS);
    }
    return views.subList(0, Math.max(0, Math.min(views.size(), (room + 2) / ROWS_PER_TABLE - 1)));
  }

  private void addTable(Table<?> table, int from, int count, int chosen, String emptiness) {
    List<String> texts = table.lines(from, count, width);
    lines.add(new Line(texts.get(0), Style.BOLD));
    for (int at = 1; at < texts.size(); at++) {
      lines.add(new Line(texts.get(at), from + at - 1 == chosen ? Style.INVERSE : Style.PLAIN));
    }
    if (table.rows().isEmpty()) {
      add("  " + emptiness);
    }
  }

  private String emptiness(Selection selection) {
    if (selection.view() == View.ENDPOINTS && snapshot.endpoints == null) {
      return "Endpoints need probes; e puts them in, and takes them out.";
    }
    return selection.filter().isEmpty()
        ? selection.view().emptiness()
        : "Nothing matches; Esc clears the filter.";
  }

  private static String tabs(Selection selection, int rows) {
    StringBuilder tabs = new StringBuilder();
    for (View view : View.values()) {
      tabs.append(
          view == selection.view()
              ? String.format(
                  Locale.ROOT,
                  "[%s%s: %,d]",
                  view.word.toUpperCase(Locale.ROOT),
                  selection.inWords(),
                  rows)
              : "(" + view.word.charAt(0) + ")" + view.word.substring(1));
      tabs.append("  ");
    }
    return tabs.toString().stripTrailing();
  }

  private void padTo(int size) {
    while (lines.size() < size) {
      add("");
    }
  }

  private void add(String text) {
    lines.add(new Line(text, Style.PLAIN));
  }
}

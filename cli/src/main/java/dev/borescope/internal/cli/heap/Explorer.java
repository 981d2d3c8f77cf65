package dev.borescope.internal.cli.heap;

import dev.borescope.internal.cli.screen.Key;
import dev.borescope.internal.cli.screen.Screen;
import dev.borescope.internal.cli.screen.Screen.Line;
import dev.borescope.internal.cli.screen.Screen.Style;
import dev.borescope.internal.heap.analysis.Page;
import dev.borescope.internal.heap.analysis.Page.Address;
import dev.borescope.internal.heap.analysis.Page.Row;
import dev.borescope.internal.heap.analysis.Page.View;
import dev.borescope.internal.heap.analysis.Pages;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.report.text.Text;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Shows a heap's pages on a screen, and follows the keys from one to the next. */
final class Explorer {
  private static final int FIRST_LIMIT = 100;
  private static final int LIMIT_FACTOR = 4;
  private static final int MOST_ROWS = 100_000;
  private static final int SIDE_STEP = 20;

  /** A narrower window has no column of shares, and a lower one no line of keys. */
  private static final int WIDE_COLUMNS = 70;

  private static final int TALL_ROWS = 8;
  private static final Row MORE = Row.note("  ... Enter shows more");
  private static final String KEYS =
      "? keys  Enter open  b back  d tree  f fields  r referrers  p path  / search  q quit";
  private static final String HELP =
      """
      Enter, Right    open the row
      b, Left         go back
      Up, Down, j, k  move; also PageUp, PageDown, Home, End
      <, >            scroll sideways
      d               what the row's object dominates
      u               up to its dominator
      f               its fields and elements
      r               its referrers
      p               its shortest path to a root
      t               the top of the dominator tree
      c               all classes
      /               search for an id, a path, a class or text in strings
      q               quit
      """;

  /** A page, and where the user is on it. */
  private static final class Visit {
    final @Nullable Address address;
    Page page;
    int limit = FIRST_LIMIT;
    int selected;
    int firstRow;
    int firstColumn;

    Visit(@Nullable Address address, Page page) {
      this.address = address;
      this.page = page;
    }

    int rowCount() {
      return page.rows().size() + (page.hasMore() ? 1 : 0);
    }

    Row row(int index) {
      return index < page.rows().size() ? page.rows().get(index) : MORE;
    }
  }

  private final Screen screen;
  private final Pages pages;
  private final Heap heap;
  private final List<String> warnings;
  private final Deque<Visit> earlier = new ArrayDeque<>();
  private Visit visit;
  private String message;

  /** Null unless a search is being typed. */
  private @Nullable StringBuilder typed;

  Explorer(Screen screen, Heap heap, int start, List<String> warnings) {
    this.screen = screen;
    this.warnings = warnings;
    pages = new Pages(heap);
    this.heap = heap;
    visit = visit(new Address(View.TREE, start));
    message = warnings.isEmpty() ? "" : "Warning (? shows all): " + warnings.get(0);
  }

  void run() {
    while (true) {
      draw();
      Key key = screen.nextKey(Duration.ofMinutes(1));
      if (key.kind() == Key.Kind.NONE) {
        continue;
      }
      message = "";
      if (typed != null) {
        type(typed, key);
      } else if (key.character() == 'q') {
        return;
      } else {
        obey(key);
      }
    }
  }

  private void type(StringBuilder text, Key key) {
    switch (key.kind()) {
      case CHARACTER -> text.append(key.character());
      case BACKSPACE ->
          text.setLength(text.isEmpty() ? 0 : text.offsetByCodePoints(text.length(), -1));
      case ESCAPE -> typed = null;
      case ENTER -> {
        typed = null;
        if (!text.isEmpty()) {
          go(new Address(View.SEARCH, 0, text.toString()));
        }
      }
      default -> {}
    }
  }

  private void obey(Key key) {
    switch (key.kind()) {
      case UP -> move(-1);
      case DOWN -> move(1);
      case PAGE_UP -> move(-height());
      case PAGE_DOWN -> move(height());
      case HOME -> move(-visit.rowCount());
      case END -> move(visit.rowCount());
      case ENTER, RIGHT -> open();
      case LEFT, BACKSPACE, ESCAPE -> back();
      default -> obey(key.character());
    }
  }

  private void obey(char letter) {
    switch (letter) {
      case 'k' -> move(-1);
      case 'j' -> move(1);
      case 'b' -> back();
      case '<' -> visit.firstColumn = Math.max(0, visit.firstColumn - SIDE_STEP);
      case '>' -> visit.firstColumn += SIDE_STEP;
      case 'd' -> show(View.TREE, selected().object());
      case 'f' -> show(View.FIELDS, selected().object());
      case 'r' -> show(View.REFERRERS, selected().object());
      case 'p' -> show(View.PATH, selected().object());
      case 'u' -> go(new Address(View.TREE, heap.dominator(selected().object())));
      case 't' -> go(new Address(View.TREE, 0));
      case 'c' -> go(new Address(View.CLASSES, 0));
      case '/' -> typed = new StringBuilder();
      case '?' -> enter(help());
      default -> message = "That key does nothing; ? lists the keys.";
    }
  }

  private void move(int rows) {
    visit.selected = Math.max(0, Math.min(visit.rowCount() - 1, visit.selected + rows));
  }

  private void open() {
    Address target = selected().target();
    if (target != null && !target.equals(visit.address)) {
      go(target);
    } else if (visit.selected == visit.page.rows().size()
        && visit.page.hasMore()
        && visit.address != null) {
      if (visit.limit >= MOST_ROWS) {
        message = "No more rows fit here; 'heap query' reads them all.";
        return;
      }
      sayWorking();
      visit.limit *= LIMIT_FACTOR;
      visit.page = pages.at(visit.address, visit.limit);
    }
  }

  private void show(View view, int object) {
    if (object == 0) {
      message = "This row is no object.";
    } else {
      go(new Address(view, object));
    }
  }

  private void go(Address address) {
    if (List.of(View.SEARCH, View.INSTANCES, View.ENTRIES).contains(address.view())) {
      sayWorking();
    }
    try {
      enter(visit(address));
    } catch (BadInputException e) {
      message = String.valueOf(e.getMessage());
    }
  }

  private void sayWorking() {
    message = "Reading...";
    draw();
    message = "";
  }

  private void enter(Visit next) {
    earlier.push(visit);
    visit = next;
  }

  private void back() {
    if (earlier.isEmpty()) {
      message = "This is the first page; q quits.";
    } else {
      visit = earlier.pop();
    }
  }

  /** It starts on the first row that leads on, if one is near the top. */
  private Visit visit(Address address) {
    Visit next = new Visit(address, pages.at(address, FIRST_LIMIT));
    boolean startsWithItself = address.view() == View.TREE || address.object() != 0;
    next.selected = startsWithItself && next.rowCount() > 1 && next.row(1).target() != null ? 1 : 0;
    return next;
  }

  private Visit help() {
    List<Row> rows = new ArrayList<>(HELP.lines().map(Row::note).toList());
    for (String warning : warnings) {
      for (String part :
          ("Warning: " + warning).replaceAll("(.{1,60})( |$)", "$1\n").split("\n", -1)) {
        rows.add(Row.note(part));
      }
    }
    return new Visit(null, new Page("Keys", rows, false));
  }

  private Row selected() {
    return visit.rowCount() == 0 ? Row.note("") : visit.row(visit.selected);
  }

  /** How many rows of the page fit. */
  private int height() {
    return Math.max(1, screen.rows() - (screen.rows() < TALL_ROWS ? 2 : 3));
  }

  private void draw() {
    int height = height();
    visit.firstRow =
        Math.max(Math.min(visit.firstRow, visit.selected), visit.selected - height + 1);
    List<Line> lines = new ArrayList<>();
    lines.add(new Line(heading("retained", "share") + visit.page.title(), Style.BOLD));
    for (int at = visit.firstRow; at < visit.firstRow + height; at++) {
      String text = at < visit.rowCount() ? text(visit.row(at), at == visit.selected) : "";
      lines.add(new Line(text, at == visit.selected ? Style.INVERSE : Style.PLAIN));
    }
    lines.add(new Line(status(), Style.BOLD));
    lines.add(new Line(KEYS, Style.PLAIN));
    screen.draw(lines);
  }

  /** The mark shows the choice on a terminal that has no styles. */
  private String text(Row row, boolean isSelected) {
    long bytes = row.retainedBytes();
    String sizes =
        bytes < 0
            ? heading("", "")
            : heading(Text.size(bytes), Text.percent(bytes, heap.usedBytes()));
    return (isSelected ? ">" : " ") + sizes.substring(1) + scrolled(row.text());
  }

  private String heading(String retained, String share) {
    if (visit.address == null) {
      return "  ";
    }
    return screen.columns() < WIDE_COLUMNS
        ? String.format(Locale.ROOT, " %8s ", retained)
        : String.format(Locale.ROOT, " %8s %6s  ", retained, share);
  }

  private String scrolled(String text) {
    return text.substring(Math.min(text.length(), visit.firstColumn));
  }

  private String status() {
    if (typed != null) {
      String prompt = "Search: " + typed + "_";
      return prompt.substring(Math.max(0, prompt.length() - screen.columns()));
    }
    int object = selected().object();
    return !message.isEmpty() || object == 0 ? message : scrolled(pages.fullName(object));
  }
}

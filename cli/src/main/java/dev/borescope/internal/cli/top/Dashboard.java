package dev.borescope.internal.cli.top;

import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;

import dev.borescope.internal.cli.attach.AgentConnection;
import dev.borescope.internal.cli.attach.Target;
import dev.borescope.internal.cli.launch.AgentLibrary;
import dev.borescope.internal.cli.screen.Key;
import dev.borescope.internal.cli.screen.Screen;
import dev.borescope.internal.cli.screen.Screen.Line;
import dev.borescope.internal.cli.screen.Screen.Style;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.report.top.HotMethods;
import dev.borescope.internal.report.top.Snapshot;
import dev.borescope.internal.report.top.ThreadRows;
import dev.borescope.internal.report.top.TopHeader;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Answers {@code top}'s keys, and draws whenever anything has changed. */
final class Dashboard {
  private static final Duration TICK = Duration.ofMillis(100);
  private static final Duration FIRST_PATIENCE = Duration.ofSeconds(1);
  private static final long NOTABLE_SILENCE_NANOS = 2_000_000_000;

  private final Target target;
  private final Monitor monitor;
  private final Screen screen;

  private @Nullable Snapshot snapshot;
  private Selection selection = Selection.of(View.THREADS);
  private Cursor cursor = new Cursor();
  private @Nullable Page page;
  private int pageOffset;
  private int pageSize = 1;
  private boolean isPaused;
  private boolean isTyping;

  /** While the user's wish for endpoints waits: whether probes cost this JVM little. */
  private @Nullable CompletableFuture<Boolean> probesAreCheap;

  Dashboard(Target target, Monitor monitor, Screen screen) {
    this.target = target;
    this.monitor = monitor;
    this.screen = screen;
  }

  /** Returns when the user quits. */
  void run() throws InterruptedException {
    screen.draw(List.of(new Line("Attaching to JVM " + target.pid() + "...", Style.PLAIN)));
    monitor.awaitFirst(FIRST_PATIENCE);
    List<Object> drawn = List.of();
    List<Line> lines = List.of();
    for (Key key = Key.NONE; isTyping || key.character() != 'q'; key = screen.nextKey(TICK)) {
      if (snapshot != null && key.kind() != Key.Kind.NONE) {
        press(key, snapshot);
      }
      Snapshot latest = monitor.latest();
      snapshot = isPaused ? snapshot : latest;
      if (probesAreCheap != null && probesAreCheap.getNow(false)) {
        answerForProbes(true);
      }
      if (snapshot != null) {
        String notice = notice(snapshot);
        List<Object> state =
            List.of(
                snapshot, notice, screen.rows(), screen.columns(), page == null ? "" : page.now());
        if (key.kind() != Key.Kind.NONE || !state.equals(drawn)) {
          lines = compose(snapshot, notice);
          drawn = state;
        }
        screen.draw(lines);
      }
    }
  }

  private List<Line> compose(Snapshot shown, String notice) {
    Layout layout = new Layout(shown, screen.columns(), screen.rows(), notice);
    if (page != null) {
      pageSize = layout.addPage(page, pageOffset);
    } else {
      pageSize = layout.addTables(selection, cursor);
    }
    return layout.finish(keys());
  }

  private void press(Key key, Snapshot shown) {
    if (isTyping) {
      type(key);
    } else if (isAskingForProbes()) {
      answerForProbes(key.character() == 'y');
    } else if (key.character() == ' ') {
      isPaused = !isPaused;
    } else if (key.character() == '?' || key.character() == 'h') {
      open(Page.help(shown.recent.notes()));
    } else if (!changeView(key)) {
      if (page != null) {
        pressOnPage(key, page, shown);
      } else {
        pressOnTable(key, selection.tableOf(shown), shown);
      }
    }
  }

  private boolean changeView(Key key) {
    List<View> views = List.of(View.values());
    if (key.kind() == Key.Kind.TAB) {
      select(Selection.of(views.get((views.indexOf(selection.view()) + 1) % views.size())));
      return true;
    }
    for (View view : views) {
      if (view.word.charAt(0) == key.character()) {
        if (view == View.ENDPOINTS) {
          pressEndpoints();
        }
        select(Selection.of(view));
        return true;
      }
    }
    return false;
  }

  private void pressEndpoints() {
    if (!monitor.wantsEndpoints()) {
      probesAreCheap = CompletableFuture.supplyAsync(this::takesProbesCheaply);
    } else if (selection.view() == View.ENDPOINTS && page == null) {
      monitor.wantEndpoints(false);
    }
  }

  private boolean takesProbesCheaply() {
    try {
      return AgentConnection.takesProbesCheaply(target, AgentLibrary.find());
    } catch (BadInputException e) {
      return false;
    }
  }

  private boolean isAskingForProbes() {
    return probesAreCheap != null && !probesAreCheap.getNow(true);
  }

  private void answerForProbes(boolean isAllowed) {
    probesAreCheap = null;
    if (isAllowed) {
      monitor.wantEndpoints(true);
    }
  }

  private void pressOnPage(Key key, Page open, Snapshot shown) {
    if (isBack(key)) {
      page = null;
    } else if (key.kind() == Key.Kind.ENTER && open.now().holder() != NOBODY) {
      open(Page.ofThread(target, open.now().holder(), shown));
    } else if (key.character() == 'r' && open.thread() != NOBODY) {
      open(Page.ofThread(target, open.thread(), shown));
    } else {
      pageOffset = Cursor.moved(pageOffset, key, pageSize, open.now().lines().size() - pageSize);
    }
  }

  private void pressOnTable(Key key, Table<?> table, Snapshot shown) {
    if (isBack(key)) {
      boolean leavesPool = selection.filter().isEmpty() && !selection.pool().isEmpty();
      select(leavesPool ? Selection.of(View.POOLS) : selection.filtered(""));
    } else if (key.kind() == Key.Kind.ENTER || key.kind() == Key.Kind.RIGHT) {
      if (!table.rows().isEmpty()) {
        openRow(table.rows().get(cursor.index()), shown);
      }
    } else if (key.character() == 's') {
      select(selection.sortedByNext(table));
    } else if (key.character() == 'r') {
      select(selection.reversed());
    } else if (key.character() == '/') {
      isTyping = true;
      select(selection.filtered(""));
    } else {
      cursor.move(key, table, pageSize);
    }
  }

  private void openRow(Object row, Snapshot shown) {
    if (row instanceof ThreadRows.Row thread) {
      open(
          thread.id() == NOBODY
              ? Page.ofSamples(thread.name(), shown.methods.usualStackOf(thread.tid()))
              : Page.ofThread(target, thread.id(), shown));
    } else if (row instanceof ThreadRows.Pool pool) {
      select(new Selection(pool.isVirtual ? View.VIRTUAL : View.THREADS, pool.name, "", "", false));
    } else if (row instanceof HotMethods.Row method) {
      open(Page.ofSamples(method.name(), shown.methods.usualStackOf(method)));
    }
  }

  /** The rows follow the filter as it is typed. */
  private void type(Key key) {
    String text = selection.filter();
    isTyping = key.kind() != Key.Kind.ENTER && key.kind() != Key.Kind.ESCAPE;
    select(
        selection.filtered(
            switch (key.kind()) {
              case CHARACTER -> text + key.character();
              case BACKSPACE ->
                  text.isEmpty()
                      ? ""
                      : text.substring(0, text.offsetByCodePoints(text.length(), -1));
              case ESCAPE -> "";
              default -> text;
            }));
  }

  private void select(Selection next) {
    selection = next;
    cursor = new Cursor();
    page = null;
  }

  private void open(Page next) {
    page = next;
    pageOffset = 0;
  }

  private static boolean isBack(Key key) {
    return List.of(Key.Kind.ESCAPE, Key.Kind.LEFT, Key.Kind.BACKSPACE).contains(key.kind());
  }

  /** What the user must know to read the screen rightly; else empty. */
  private String notice(Snapshot shown) {
    long silence = monitor.silenceNanos();
    if (isAskingForProbes()) {
      return "Probes may make this JVM compile all its code again. Put them in? (y/n)";
    } else if (isPaused) {
      return "Paused; Space goes on.";
    } else if (silence > NOTABLE_SILENCE_NANOS) {
      return "No answer for "
          + TopHeader.seconds(silence)
          + ": the JVM is in a long pause, or stopped.";
    } else if (shown.poll.isHeapFull()) {
      return TopCommand.FULL_HEAP;
    } else if (!monitor.trouble().isEmpty()) {
      return monitor.trouble();
    } else if (shown.endpoints == null && (monitor.wantsEndpoints() || probesAreCheap != null)) {
      return "Putting probes in...";
    }
    return "";
  }

  private String keys() {
    if (isTyping) {
      return "Filter: " + selection.filter() + "_";
    }
    if (page == null) {
      return "q quit  ? help  Enter open  s sort  / filter  Space pause";
    }
    return "q quit  Esc back"
        + (page.thread() == NOBODY ? "" : "  r take again")
        + (page.now().holder() == NOBODY ? "" : "  Enter the holder's stack");
  }
}

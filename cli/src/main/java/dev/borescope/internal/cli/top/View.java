package dev.borescope.internal.cli.top;

import static dev.borescope.internal.cli.top.Table.Column.number;
import static dev.borescope.internal.cli.top.Table.Column.text;
import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;

import dev.borescope.internal.cli.top.Table.Column;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.threads.ThreadPoll.State;
import dev.borescope.internal.report.text.Text;
import dev.borescope.internal.report.top.EndpointRow;
import dev.borescope.internal.report.top.HotMethods;
import dev.borescope.internal.report.top.Snapshot;
import dev.borescope.internal.report.top.ThreadRows.Pool;
import dev.borescope.internal.report.top.ThreadRows.Row;
import dev.borescope.internal.report.top.TopHeader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The tables of {@code top}. Each has the key of its first letter. */
enum View {
  THREADS("threads"),
  POOLS("pools"),
  VIRTUAL("virtual"),
  METHODS("methods"),
  ENDPOINTS("endpoints"),
  GC("gc");

  final String word;

  View(String word) {
    this.word = word;
  }

  Table<?> tableOf(Snapshot snapshot) {
    return switch (this) {
      case THREADS -> threads(snapshot.threads.platform, false);
      case POOLS -> pools(snapshot.threads.pools);
      case VIRTUAL -> threads(snapshot.threads.virtual, true);
      case METHODS -> methods(snapshot.methods.rows);
      case ENDPOINTS -> endpoints(Objects.requireNonNullElse(snapshot.endpoints, List.of()));
      case GC -> pauses(snapshot);
    };
  }

  /** What stands in place of an empty table. */
  String emptiness() {
    return switch (this) {
      case THREADS, POOLS -> "No thread.";
      case VIRTUAL -> "No virtual thread.";
      case METHODS -> "No CPU sample in the last seconds.";
      case ENDPOINTS -> "No request in the last seconds.";
      case GC -> "No pause since top began.";
    };
  }

  private static Table<Row> threads(List<Row> rows, boolean areVirtual) {
    List<Column<Row>> columns = new ArrayList<>();
    columns.add(percent("CPU%", Row::cores));
    if (!areVirtual) {
      columns.add(
          Column.<Row>number("TIME", 7, Row::totalNanos, row -> clock(row.totalNanos())).extra());
    }
    Comparator<Row> byState =
        Comparator.comparing(Row::state, Comparator.nullsLast(Comparator.naturalOrder()));
    columns.add(
        new Column<>(
            "STATE",
            8,
            false,
            row -> row.state() == null ? "-" : row.state().word(),
            byState,
            false));
    columns.add(
        Column.<Row>number(
                "ID", 4, row -> -row.id(), row -> row.id() == NOBODY ? "-" : "" + row.id())
            .extra());
    columns.add(text(areVirtual ? "VIRTUAL THREAD" : "THREAD", Row::name));
    columns.add(method("BUSY IN", Row::busyIn));
    return new Table<>(columns, rows, row -> areVirtual ? row.id() : row.tid());
  }

  private static Table<Pool> pools(List<Pool> rows) {
    return new Table<>(
        List.of(
            percent("CPU%", Pool::cores),
            count("SIZE", Pool::size),
            count("RUN", pool -> pool.count(State.RUNNING, State.QUEUED)),
            count("BLOCK", pool -> pool.count(State.BLOCKED, State.PINNED)),
            View.<Pool>count(
                "WAIT", pool -> pool.count(State.NATIVE, State.SLEEPING, State.WAITING)),
            text("POOL", View::nameOf),
            method("BUSY IN", Pool::busyIn)),
        rows,
        View::nameOf);
  }

  private static Table<HotMethods.Row> methods(List<HotMethods.Row> rows) {
    return new Table<>(
        List.of(
            percent("SELF%", HotMethods.Row::self),
            percent("TOTAL%", HotMethods.Row::total),
            text("METHOD", HotMethods.Row::name),
            method("UNDER", HotMethods.Row::caller)),
        rows,
        HotMethods.Row::name);
  }

  private static Table<EndpointRow> endpoints(List<EndpointRow> rows) {
    return new Table<>(
        List.of(
            rate("REQ/S", EndpointRow::perSecond),
            rate("ERR/S", EndpointRow::errorsPerSecond),
            time("MEAN", EndpointRow::meanNanos),
            time("LONGEST", EndpointRow::longestNanos).extra(),
            count("OPEN>1s", EndpointRow::longOpen),
            percent("CPU%", EndpointRow::cores).extra(),
            text("ENDPOINT", EndpointRow::name)),
        rows,
        EndpointRow::name);
  }

  private static Table<Pause> pauses(Snapshot snapshot) {
    List<Pause> rows = new ArrayList<>(snapshot.recent.pauses());
    Collections.reverse(rows);
    long now = snapshot.recent.now();
    return new Table<>(
        List.of(
            number(
                "AGO",
                5,
                Pause::start,
                pause -> TopHeader.seconds(Math.max(0, now - pause.start()))),
            time("PAUSE", Pause::pausedNanos),
            number(
                "HEAP AFTER",
                10,
                Pause::heapBytes,
                it -> it.heapBytes() == 0 ? "-" : Text.size(it.heapBytes())),
            text("COLLECTION", Pause::collector),
            Column.text("CAUSE", Pause::cause).extra()),
        rows,
        Pause::start);
  }

  private static <T> Column<T> percent(String title, ToDoubleFunction<T> cores) {
    return number(title, 6, cores, row -> TopHeader.percent(cores.applyAsDouble(row)));
  }

  private static <T> Column<T> rate(String title, ToDoubleFunction<T> value) {
    return number(
        title, 6, value, row -> String.format(Locale.ROOT, "%,.1f", value.applyAsDouble(row)));
  }

  private static <T> Column<T> count(String title, ToLongFunction<T> value) {
    return number(
        title,
        3,
        value::applyAsLong,
        row -> String.format(Locale.ROOT, "%,d", value.applyAsLong(row)));
  }

  private static <T> Column<T> time(String title, ToLongFunction<T> nanos) {
    return number(
        title,
        7,
        nanos::applyAsLong,
        row -> nanos.applyAsLong(row) == 0 ? "-" : Text.duration(nanos.applyAsLong(row)));
  }

  /** A method without its package. */
  private static <T> Column<T> method(String title, Function<T, @Nullable Method> methodOf) {
    Function<T, String> cell =
        row -> {
          Method method = methodOf.apply(row);
          return method == null
              ? ""
              : method.qualifiedName().substring(method.className().lastIndexOf('.') + 1);
        };
    return text(title, cell).sortedBy(null).extra();
  }

  private static String nameOf(Pool pool) {
    return pool.isVirtual ? "virtual " + pool.name : pool.name;
  }

  /** Minutes and seconds, as {@code top} has them. */
  private static String clock(long nanos) {
    long tenths = nanos / 100_000_000;
    return String.format(Locale.ROOT, "%d:%02d.%d", tenths / 600, tenths / 10 % 60, tenths % 10);
  }
}

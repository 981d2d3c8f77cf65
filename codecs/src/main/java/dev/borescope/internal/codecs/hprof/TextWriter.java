package dev.borescope.internal.codecs.hprof;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.codecs.hprof.Table.Row;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.Method;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** HPROF's text, kept to what its known parsers accept. See {@code docs/reference/hprof.md}. */
public final class TextWriter implements HprofWriter {
  /** No line may begin with a keyword of the format, since not every parser skips this part. */
  private static final String PREAMBLE =
      """
      Written by Borescope in the text format of the HPROF agent. Open it with
      "borescope report FILE", or with any program that reads HPROF's output.

      Below the dashes come threads as they start and end, and then each dump. A dump
      has numbered stack traces, innermost frame first, and tables that refer to them
      by number. In a table, "self" is a row's share of the total and "accum" the share
      of all rows so far. Totals include the rows that fell below the cutoff.

      """;

  private static final long NANOS_PER_MILLI = 1_000_000;

  private final HprofOutput out;
  private final Traces traces;
  private final Supplier<String> date;
  private boolean hasHeader;
  private int nextObjectId = FIRST_OBJECT_ID;

  /** The date is as C's {@code ctime} gives it. */
  public TextWriter(OutputStream stream, Traces traces, Supplier<String> date) {
    this.out = new HprofOutput(stream);
    this.traces = traces;
    this.date = date;
  }

  /** Without a header, as in {@code cpu=old}, a file has no lines about threads either. */
  public void header(String options) throws IOException {
    out.ascii("JAVA PROFILE 1.0.1, created ").text(date.get()).ascii("\n\n").ascii(PREAMBLE);
    out.ascii("Options: ").text(options).ascii("\n\n--------\n\n");
    hasHeader = true;
  }

  @Override
  public HprofOutput output() {
    return out;
  }

  @Override
  public int newObjectId() {
    return nextObjectId++;
  }

  @Override
  public void threadStart(int serial, int objectId, String name, String group, String parentGroup)
      throws IOException {
    if (hasHeader) {
      // First, so that a full heap leaves no half of a line.
      byte[] names = (Names.line(name) + "\", group=\"" + Names.line(group)).getBytes(UTF_8);
      out.ascii("THREAD START (obj=").hex(objectId).ascii(", id = ").decimal(serial);
      out.ascii(", name=\"").bytes(names).ascii("\")\n");
    }
  }

  @Override
  public void threadEnd(int serial) throws IOException {
    if (hasHeader) {
      out.ascii("THREAD END (id = ").decimal(serial).ascii(")\n");
    }
  }

  @Override
  public void traces(Collection<Trace> wanted) throws IOException {
    TreeMap<Integer, Trace> bySerial = new TreeMap<>();
    for (Trace trace : wanted) {
      if (!trace.written) {
        bySerial.put(trace.serial(), trace);
      }
    }
    for (Trace trace : bySerial.values()) {
      write(trace);
      trace.written = true;
    }
  }

  @Override
  public void cpuSamples(Table samples, double cutoff) throws IOException {
    ranking(
        "CPU SAMPLES",
        samples.total().value + "",
        "method",
        samples,
        samples.ranked(cutoff, false));
  }

  /**
   * Counts are calls, and values nanoseconds. Those are sampled, so most rows have none, and a row
   * also stays if it reaches the cutoff by its calls.
   *
   * @param everyMethod whether each method keeps its first row, whatever the cutoff
   */
  public void cpuTime(Table calls, double cutoff, boolean everyMethod) throws IOException {
    Row total = calls.total();
    Set<Method> listed = new HashSet<>();
    List<Row> rows = new ArrayList<>();
    for (Row row : calls.ranked(0, false)) {
      boolean isFirst =
          row.trace.frames.length > 0 && listed.add(traces.frame(row.trace.frames[0]).method());
      double share =
          Math.max(Table.share(row.value, total.value), Table.share(row.count, total.count));
      if (share >= cutoff || (everyMethod && isFirst)) {
        rows.add(row);
      }
    }
    ranking("CPU TIME (ms)", millis(total.value) + "", "method", calls, rows);
  }

  /** Counts are waits, and values nanoseconds. */
  public void monitorTime(Table waits, double cutoff) throws IOException {
    ranking(
        "MONITOR TIME",
        millis(waits.total().value) + " ms",
        "monitor",
        waits,
        waits.ranked(cutoff, false));
  }

  @Override
  public void sites(Table sites, int flags, double cutoff) throws IOException {
    boolean byLive = (flags & BY_ALLOCATION) == 0;
    List<Row> rows = sites.ranked(cutoff, byLive);
    traces(tracesOf(rows));
    out.ascii("SITES BEGIN (ordered by ").ascii(byLive ? "live" : "allocated").ascii(" bytes) ");
    out.text(date.get())
        .ascii("\n          percent          live          alloc'ed  stack class\n");
    out.ascii(" rank   self  accum     bytes objs     bytes  objs trace name\n");
    long total = byLive ? sites.total().liveBytes : sites.total().value;
    long sum = 0;
    int rank = 0;
    for (Row row : rows) {
      long bytes = byLive ? row.liveBytes : row.value;
      sum += bytes;
      column(++rank, 4).percent(bytes, total).percent(sum, total);
      column(row.liveBytes, 9).column(row.liveObjects, 4).column(row.value, 9).column(row.count, 5);
      column(row.trace.serial(), 5);
      out.ascii(" ").text(Names.word(row.className)).ascii("\n");
    }
    out.ascii("SITES END\n");
  }

  /** The table of {@code cpu=old}. Each trace is a callee and its caller, with inclusive time. */
  public void callerPairs(Table calls) throws IOException {
    Table byCount = new Table();
    for (Row row : calls.rows()) {
      byCount.add(row.trace, "", millis(row.value), row.count);
    }
    out.ascii("count callee caller time\n");
    for (Row row : byCount.ranked(0, false)) {
      int[] frames = row.trace.frames;
      out.decimal(row.value).ascii(" ");
      out.text(frames.length > 0 ? withDescriptor(frames[0]) : "<unknown callee>").ascii(" ");
      out.text(frames.length > 1 ? withDescriptor(frames[1]) : "<unknown caller>").ascii(" ");
      out.decimal(row.count).ascii("\n");
    }
  }

  /** The date, for a section that its caller writes. */
  public String date() {
    return date.get();
  }

  private void ranking(String title, String total, String heading, Table table, List<Row> rows)
      throws IOException {
    traces(tracesOf(rows));
    out.ascii(title)
        .ascii(" BEGIN (total = ")
        .ascii(total)
        .ascii(") ")
        .text(date.get())
        .ascii("\n");
    if (!rows.isEmpty()) {
      out.ascii("rank   self  accum   count trace ").ascii(heading).ascii("\n");
    }
    long whole = table.total().value;
    long sum = 0;
    int rank = 0;
    for (Row row : rows) {
      sum += row.value;
      column(++rank, 3).percent(row.value, whole).percent(sum, whole);
      column(row.count, 7).column(row.trace.serial(), 5);
      out.ascii(" ").text(nameOf(row)).ascii("\n");
    }
    out.ascii(title).ascii(" END\n");
  }

  private String nameOf(Row row) {
    if (!row.className.isEmpty()) {
      return Names.word(row.className) + " (Java)";
    }
    int[] frames = row.trace.frames;
    return frames.length == 0 ? "<empty trace>" : nameOf(traces.frame(frames[0]).method());
  }

  private void write(Trace trace) throws IOException {
    out.ascii("TRACE ").decimal(trace.serial()).ascii(":");
    if (trace.thread != Trace.ANY_THREAD) {
      out.ascii(" (thread=").decimal(trace.thread).ascii(")");
    }
    out.ascii(trace.frames.length == 0 ? "\n\t<empty>\n" : "\n");
    for (int number : trace.frames) {
      Frame frame = traces.frame(number);
      String file = frame.method().file();
      out.ascii("\t").text(nameOf(frame.method())).ascii("(");
      out.text(file.isEmpty() ? "<Unknown Source>" : Names.word(file)).ascii(":");
      out.ascii(frame.line() > 0 ? Integer.toString(frame.line()) : "Unknown line").ascii(")\n");
    }
  }

  private String withDescriptor(int frame) {
    Method method = traces.frame(frame).method();
    return nameOf(method) + Names.line(method.descriptor()).replace(' ', '_');
  }

  private static String nameOf(Method method) {
    return Names.word(method.qualifiedName());
  }

  /** A space always comes first, however wide the number. */
  private TextWriter column(long number, int width) throws IOException {
    return padded(Long.toString(number), width);
  }

  private TextWriter percent(long part, long whole) throws IOException {
    long hundredths = Math.round(10_000 * Table.share(part, whole));
    return padded(
        hundredths / 100 + (hundredths % 100 < 10 ? ".0" : ".") + hundredths % 100 + "%", 6);
  }

  private TextWriter padded(String text, int width) throws IOException {
    out.ascii(" ".repeat(1 + Math.max(0, width - text.length()))).ascii(text);
    return this;
  }

  private static long millis(long nanos) {
    return (nanos + NANOS_PER_MILLI / 2) / NANOS_PER_MILLI;
  }

  static List<Trace> tracesOf(List<Row> rows) {
    List<Trace> traces = new ArrayList<>();
    for (Row row : rows) {
      traces.add(row.trace);
    }
    return traces;
  }
}

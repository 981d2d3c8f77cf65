package dev.borescope.internal.formats.hprof;

import dev.borescope.internal.codecs.hprof.HprofWriter;
import dev.borescope.internal.codecs.hprof.Table;
import dev.borescope.internal.codecs.hprof.Table.Row;
import dev.borescope.internal.codecs.hprof.TextWriter;
import dev.borescope.internal.codecs.hprof.Trace;
import dev.borescope.internal.codecs.hprof.Traces;
import dev.borescope.internal.formats.collapsed.CollapsedWriter;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.stacks.StackTree;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes profiles as the HPROF agent would have, with whole stacks, threads and no cutoff. */
public final class ProfileExport {
  private static final DateTimeFormatter CTIME =
      DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.US);

  private final Traces traces = new Traces(true, false);
  private final Map<String, Integer> threads = new HashMap<>();
  private final Profile first;
  private final TextWriter writer;
  private final int[] frameNumbers;

  private ProfileExport(Profile first, OutputStream out) {
    this.first = first;
    String date = CTIME.format(first.sources().get(0).start().atZone(ZoneId.systemDefault()));
    writer = new TextWriter(out, traces, () -> date);
    frameNumbers = first.stacks().frames().stream().mapToInt(this::number).toArray();
  }

  /**
   * Writes the table that holds a profile's kind. SITES and CPU TIME each hold two kinds, and take
   * the other from the profile's family.
   */
  public static void write(Profile profile, OutputStream out) throws IOException {
    new ProfileExport(profile, out).write();
  }

  private void write() throws IOException {
    Table table = new Table();
    switch (first.kind().id()) {
      case "cpu", "wall" -> {
        long interval = CollapsedWriter.sampleNanos(first);
        String millis =
            BigDecimal.valueOf(interval).movePointLeft(6).stripTrailingZeros().toPlainString();
        writer.header(options("cpu=samples,interval=" + millis));
        add(first, table, false, (row, count, value) -> row.value += value);
        for (Row row : table.rows()) {
          row.value = Math.round((double) row.value / interval);
          row.count = row.value;
        }
        writer.cpuSamples(table, 0);
      }
      case "alloc", "live" -> {
        writer.header(options("heap=sites,sampled=" + (isSampled() ? "y" : "n")));
        add(family(Kind.ALLOC), table, true, ProfileExport::addBoth);
        add(family(Kind.LIVE), table, true, ProfileExport::addLive);
        writer.sites(table, 0, 0);
      }
      case "locks", "holders" -> {
        writer.header(options("monitor=y"));
        add(first, table, true, ProfileExport::addBoth);
        writer.monitorTime(table, 0);
      }
      case "time", "calls" -> {
        writer.header(options("cpu=times"));
        add(family(Kind.CALLS), table, false, (row, count, value) -> row.count += value);
        add(family(Kind.TIME), table, false, (row, count, value) -> row.value += value);
        writer.cpuTime(table, 0, true);
      }
      default ->
          throw new BadInputException(
              "HPROF has no table for " + first.kind().id() + "; convert it to .pb.gz or .jfr");
    }
    writer.output().flush();
  }

  private interface Adder {
    void add(Row row, long count, long value);
  }

  private static void addBoth(Row row, long count, long value) {
    row.count += count;
    row.value += value;
  }

  private static void addLive(Row row, long count, long value) {
    row.liveObjects += count;
    row.liveBytes += value;
  }

  private void add(Profile profile, Table table, boolean byClass, Adder adder) throws IOException {
    for (int row = 0; row < profile.rowCount(); row++) {
      Trace trace = traces.of(framesOf(profile.stack(row)), serialOf(profile.thread(row)));
      String label = profile.label(row).isEmpty() ? "<unknown>" : profile.label(row);
      adder.add(table.row(trace, byClass ? label : ""), profile.count(row), profile.value(row));
    }
  }

  private int[] framesOf(int stack) {
    StackTree stacks = first.stacks();
    int[] frames = new int[16];
    int count = 0;
    for (int node = stack; node != StackTree.ROOT; node = stacks.parent(node)) {
      frames = count < frames.length ? frames : Arrays.copyOf(frames, 2 * count);
      frames[count++] = frameNumbers[stacks.frameId(node)];
    }
    return Arrays.copyOf(frames, count);
  }

  /** Parsers want a class before each method, so native code and markers are given one. */
  private int number(Frame frame) {
    Method method = frame.method();
    if (!method.className().isEmpty()) {
      return traces.number(frame);
    }
    String owner = frame.kind().isMarker() ? "<note>" : "<native>";
    return traces.number(
        new Frame(new Method(owner, method.name(), "", method.file()), frame.line(), frame.kind()));
  }

  private int serialOf(String thread) throws IOException {
    Integer serial = threads.get(thread);
    if (serial == null) {
      serial = HprofWriter.FIRST_THREAD_SERIAL + threads.size();
      threads.put(thread, serial);
      writer.threadStart(serial, writer.newObjectId(), thread, "", "");
    }
    return serial;
  }

  private Profile family(Kind kind) {
    return first.family().of(kind);
  }

  private boolean isSampled() {
    return first.sources().stream().anyMatch(source -> source.walks() > 0);
  }

  private String options(String table) {
    String kind = "kind=" + first.kind().id();
    return String.join(
        ",", List.of(table, "depth=100000", "cutoff=0", "lineno=y", "thread=y", kind));
  }
}

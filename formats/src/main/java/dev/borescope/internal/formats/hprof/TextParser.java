package dev.borescope.internal.formats.hprof;

import dev.borescope.internal.formats.hprof.Contents.CallPair;
import dev.borescope.internal.formats.hprof.Contents.Row;
import dev.borescope.internal.formats.hprof.Contents.Sites;
import dev.borescope.internal.formats.hprof.Contents.Table;
import dev.borescope.internal.formats.hprof.Contents.Trace;
import dev.borescope.internal.formats.text.Lines;
import dev.borescope.internal.model.stacks.Frame;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads HPROF's text. The original's preamble has lines that begin like records, so each record is
 * matched in full. A row that cannot be read is an {@link IllegalArgumentException}.
 */
final class TextParser {
  static final String HEADER = "JAVA PROFILE";
  static final String PAIRS_HEADER = "count callee caller time";

  private static final String OPTIONS = "Options: ";
  private static final Pattern THREAD =
      Pattern.compile(
          "THREAD START \\(obj=\\w+, id = (\\d{1,18}), name=\"(.*)\", group=\".*", Pattern.DOTALL);
  private static final Pattern TRACE =
      Pattern.compile("TRACE (\\d{1,18}):(?: +\\(thread=(\\d{1,18})\\))?.*");
  private static final Pattern BEGIN =
      Pattern.compile(
          "(CPU SAMPLES|CPU TIME \\(ms\\)|MONITOR TIME|SITES|HEAP DUMP|MONITOR DUMP) BEGIN"
              + "(?: \\((?:total = (\\d{1,18}))?[^)]*\\)(.*))?");
  private static final Pattern SPACES = Pattern.compile("\\s+");
  private static final Pattern PERCENT = Pattern.compile("(\\d{1,3})[.,](\\d\\d)%");
  private static final Pattern PAIR =
      Pattern.compile("(\\d+)\\s+(<[^>]*>|\\S+)\\s+(<[^>]*>|\\S+)\\s+(\\d+)");
  private static final DateTimeFormatter CTIME =
      DateTimeFormatter.ofPattern("EEE MMM d HH:mm:ss yyyy", Locale.US);

  private final Lines lines;
  private final List<Contents> parts = new ArrayList<>();
  private final Map<String, Frame> knownFrames = new HashMap<>();
  private Contents contents = new Contents();
  private boolean inPreamble;
  private @Nullable List<Frame> openTrace;

  /** The hundredths of a percent that the table's rows have come to. */
  private long accumulated;

  TextParser(Lines lines) {
    this.lines = lines;
  }

  /** Returns one part, unless several files were joined. */
  List<Contents> parse() throws IOException {
    for (String line = lines.next(); line != null; line = lines.next()) {
      if (openTrace != null && isFrame(line)) {
        openTrace.add(knownFrames.computeIfAbsent(line, Frames::parse));
      } else if (line.startsWith(HEADER) || parts.isEmpty()) {
        begin(line);
      } else if (contents.hasPairs) {
        pair(line);
      } else {
        record(line);
      }
    }
    // Traces are written just before the table that needs them.
    contents.cutOff |= openTrace != null;
    return parts;
  }

  private static boolean isFrame(String line) {
    int open = line.indexOf('(');
    // No record has a dot before its parenthesis, and every frame does.
    return open > 0 && line.endsWith(")") && line.lastIndexOf('.', open) > 0;
  }

  private void begin(String line) {
    contents = new Contents();
    parts.add(contents);
    openTrace = null;
    contents.hasPairs = line.equals(PAIRS_HEADER);
    inPreamble = true;
    int created = line.indexOf("created ");
    if (created >= 0) {
      contents.start = date(line.substring(created + "created ".length())).orElse(Instant.EPOCH);
    }
  }

  private void record(String line) throws IOException {
    Matcher trace = TRACE.matcher(line);
    Matcher thread = THREAD.matcher(line);
    Matcher begin = BEGIN.matcher(line);
    if (trace.matches()) {
      long owner = trace.group(2) == null ? Contents.ANY_THREAD : Long.parseLong(trace.group(2));
      openTrace = new ArrayList<>();
      contents.traces.put(Long.parseLong(trace.group(1)), new Trace(owner, openTrace));
    } else if (thread.matches()) {
      contents.threads.put(Long.parseLong(thread.group(1)), thread.group(2));
    } else if (begin.matches()) {
      openTrace = null;
      contents.end = date(String.valueOf(begin.group(3))).orElse(contents.end);
      section(begin.group(1), begin.group(2) == null ? 0 : Long.parseLong(begin.group(2)));
    } else if (line.equals(PAIRS_HEADER)) {
      contents.hasPairs = true;
    } else if (inPreamble && !line.startsWith("--------")) {
      contents.ours |= line.contains("Borescope");
      if (line.startsWith(OPTIONS)) {
        contents.addOptions(line.substring(OPTIONS.length()));
      }
      return;
    }
    inPreamble = false;
    contents.cutOff |= lines.isPartial() && !begin.matches() && !line.endsWith(")");
  }

  private void section(String title, long total) throws IOException {
    Table table = new Table();
    table.total = total;
    accumulated = 0;
    String end = title + " END";
    switch (title) {
      case "CPU SAMPLES" -> {
        contents.samples.add(table);
        table.complete = rows(end, 6, row -> table.rows.add(ranked(row, "", whole(row[3]))));
      }
      case "CPU TIME (ms)" -> {
        contents.times.add(table);
        table.complete = rows(end, 6, row -> table.rows.add(ranked(row, "", share(row[2]))));
      }
      case "MONITOR TIME" -> {
        contents.monitors.add(table);
        table.complete =
            rows(end, 6, row -> table.rows.add(ranked(row, lockClass(row[5]), share(row[2]))));
      }
      case "SITES" -> {
        Sites sites = new Sites(table, new Table());
        contents.sites.add(sites);
        table.complete = rows(end, 9, row -> site(row, sites));
        sites.live().complete = table.complete;
      }
      default -> {
        contents.hasHeapDump |= title.equals("HEAP DUMP");
        contents.hasMonitorDump |= title.equals("MONITOR DUMP");
        table.complete = lines.skipPast(end);
      }
    }
    contents.cutOff |= !table.complete;
  }

  /** Returns whether the table had its end. */
  private boolean rows(String end, int columns, Consumer<String[]> table) throws IOException {
    for (String line = lines.next(); line != null; line = lines.next()) {
      if (line.equals(end)) {
        return true;
      }
      if (lines.isPartial() || line.startsWith("rank") || line.startsWith("percent")) {
        continue;
      }
      String[] row = SPACES.split(line, columns);
      if (row.length < columns) {
        throw new IllegalArgumentException("a row has " + columns + " columns, not " + row.length);
      }
      table.accept(row);
    }
    return false;
  }

  /** From {@code rank self accum count trace name}. */
  private static Row ranked(String[] row, String label, long value) {
    return new Row(whole(row[4]), label, whole(row[3]), value);
  }

  /** From {@code rank self accum live-bytes live-objects bytes objects trace class}. */
  private static void site(String[] row, Sites sites) {
    long trace = whole(row[7]);
    String label = Frames.className(row[8]);
    sites.live().rows.add(new Row(trace, label, whole(row[4]), whole(row[3])));
    sites.allocated().rows.add(new Row(trace, label, whole(row[6]), whole(row[5])));
  }

  private static String lockClass(String text) {
    return Frames.className(text.replace(" (Java)", ""));
  }

  /** Takes the step in the running sum, since many rounded shares would not add up. */
  private long share(String runningSum) {
    Matcher percent = PERCENT.matcher(runningSum);
    if (!percent.matches()) {
      // C prints this for a share of nothing.
      if (runningSum.toLowerCase(Locale.ROOT).contains("nan")) {
        return 0;
      }
      throw new IllegalArgumentException("'" + runningSum + "' is not a percentage");
    }
    long before = accumulated;
    long now = Long.parseLong(percent.group(1) + percent.group(2));
    accumulated = Math.min(Table.WHOLE, Math.max(before, now));
    return accumulated - before;
  }

  private void pair(String line) {
    Matcher row = PAIR.matcher(line);
    if (row.matches()) {
      String caller = row.group(3);
      contents.pairs.add(
          new CallPair(
              Frames.parseWithDescriptor(row.group(2)),
              caller.startsWith("<unknown")
                  ? List.of()
                  : List.of(Frames.parseWithDescriptor(caller)),
              whole(row.group(1)),
              whole(row.group(4))));
    } else if (lines.isPartial()) {
      contents.cutOff = true;
    } else if (Character.isDigit(line.charAt(0))) {
      throw new IllegalArgumentException("a row is '" + PAIRS_HEADER + "'");
    }
  }

  private static long whole(String text) {
    try {
      long value = Long.parseLong(text);
      if (value >= 0) {
        return value;
      }
    } catch (NumberFormatException e) {
      // The message below is clearer.
    }
    throw new IllegalArgumentException("'" + text + "' is not a count");
  }

  /** The file does not say in which zone, so this machine's is as good as any. */
  private static Optional<Instant> date(String text) {
    try {
      LocalDateTime time = LocalDateTime.parse(SPACES.matcher(text.trim()).replaceAll(" "), CTIME);
      return Optional.of(time.atZone(ZoneId.systemDefault()).toInstant());
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}

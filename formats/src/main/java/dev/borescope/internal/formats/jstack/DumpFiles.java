package dev.borescope.internal.formats.jstack;

import dev.borescope.internal.formats.text.LogLines;
import dev.borescope.internal.formats.text.Match;
import dev.borescope.internal.formats.text.Prefix;
import dev.borescope.internal.model.threads.SavedDump;
import dev.borescope.internal.model.threads.ThreadDump;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the thread dumps in texts, among any other lines. The line that starts a dump shows its
 * format, and the prefix that a log has put on its lines. Memory grows with threads and distinct
 * stacks, and not with the log.
 */
public final class DumpFiles {
  private static final Pattern DATE =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d:\\d\\d[.\\dZ]{0,11}");
  private static final Pattern PID = Pattern.compile("(\\d{1,10}):?");
  private static final Pattern JSON_START =
      Pattern.compile("(?:\\{\\s*+)?\"threadDump\"\\s*+:\\s*+\\{");
  private static final Pattern PLAIN_START = Pattern.compile("#\\d{1,18} \"");

  private final PrintedDump.Stacks stacks = new PrintedDump.Stacks();
  private final List<SavedDump> found = new ArrayList<>();

  /** The lines before this one, the latest first. Those before a dump have its pid and time. */
  private final String[] earlier = new String[6];

  private String file = "";
  private PrintedDump dump = new PrintedDump(stacks);
  private @Nullable DumpReader reader;
  private Prefix prefix = Prefix.NONE;
  private long firstLine;

  /** Those of every text so far, in order. */
  public List<SavedDump> found() {
    return found;
  }

  /** Whether the start of a text has a dump. */
  public static boolean hasDump(String start) {
    try {
      return new DumpFiles().read("", new StringReader(start));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns whether the text has any. */
  public boolean read(String name, Reader text) throws IOException {
    int before = found.size();
    file = name;
    Arrays.fill(earlier, "");
    LogLines lines = new LogLines(text);
    boolean isCut = false;
    for (String line; (line = lines.next()) != null; ) {
      isCut = lines.isPartial() && !line.isBlank();
      if (readsJson(line, lines) || line.length() > LogLines.LONGEST || line.isBlank()) {
        continue;
      }
      beginIfFirst(line, lines.number());
      if (reader != null) {
        reader.add(prefix.strip(line));
      }
      System.arraycopy(earlier, 0, earlier, 1, earlier.length - 1);
      earlier[0] = line;
    }
    // This format has no mark at its end, but a whole frame ends with a parenthesis.
    if (reader instanceof PlainDumpReader && isCut) {
      dump.isWhole = earlier[0].strip().endsWith(")");
    }
    finish();
    return found.size() > before;
  }

  private boolean readsJson(String line, LogLines lines) throws IOException {
    Matcher start = line.contains(JsonDumpReader.START) ? JSON_START.matcher(line) : null;
    if (start == null || !start.find()) {
      return false;
    }
    begin(line, start.start(), lines.number());
    String first = line.substring(line.indexOf(JsonDumpReader.START, start.start()));
    add(JsonDumpReader.read(dump, first, lines, prefix));
    return true;
  }

  private void beginIfFirst(String line, long number) {
    int title = line.indexOf(JstackReader.TITLE);
    Match start = new Match(line);
    if (title >= 0 && line.indexOf('(', title) > 0 && !isOfAThread(line)) {
      begin(line, title, number);
      readPreamble();
      reader = new JstackReader(dump, line.substring(title + JstackReader.TITLE.length()));
    } else if ((line.contains("0SECTION") || line.contains("3XMTHREADINFO"))
        && start.has(JavacoreReader.START)) {
      if (line.contains("0SECTION") || !(reader instanceof JavacoreReader)) {
        begin(line, start.start(), number);
        reader = new JavacoreReader(dump);
      }
    } else if (line.indexOf('#') >= 0 && start.has(PLAIN_START)) {
      beginPlain(line, start.start(), number);
    }
    // People also send a few threads, without the title.
    if ((reader == null || (reader instanceof JstackReader jstack && jstack.hasEnded()))
        && JstackReader.isHeader(line)) {
      begin(line, line.indexOf('"'), number);
      reader = new JstackReader(dump, "");
    }
  }

  private static boolean isOfAThread(String line) {
    return line.contains("2XMFULLTHDDUMP") || JstackReader.isHeader(line);
  }

  /** jstack gives the time, and jcmd the pid before that. Failing that, the log has a time. */
  private void readPreamble() {
    List<String> preamble = preamble(prefix);
    String before = preamble.get(0);
    Matcher logged = DATE.matcher(prefix.example());
    if (DATE.matcher(before).matches()) {
      dump.time = before;
      String pid = preamble.get(1);
      dump.pid = pid.endsWith(":") ? pidOf(pid) : 0;
    } else if (logged.find()) {
      dump.time = logged.group();
    }
  }

  /** The first thread follows the pid, the time and the version. */
  private void beginPlain(String line, int start, long number) {
    Matcher header = PlainDumpReader.HEADER.matcher(line.substring(start));
    List<String> preamble = preamble(new Prefix(line.substring(0, start)));
    boolean isFirst = DATE.matcher(preamble.get(1)).matches();
    if (header.matches() && (isFirst || (reader == null && header.group(4) != null))) {
      begin(line, start, number);
      if (isFirst) {
        dump.jvm = "Java " + preamble.get(0);
        dump.time = preamble.get(1);
        dump.pid = pidOf(preamble.get(2));
      }
      dump.isWhole = true;
      reader = new PlainDumpReader(dump);
    }
  }

  /** Three or more. Only its prefix shows that a line of a log is blank. */
  private List<String> preamble(Prefix own) {
    Stream<String> lines = Stream.of(earlier).map(own::strip).map(String::strip);
    return Stream.concat(lines.filter(line -> !line.isEmpty()), Stream.of("", "", "")).toList();
  }

  private static long pidOf(String line) {
    Matcher pid = PID.matcher(line);
    return pid.matches() ? Long.parseLong(pid.group(1)) : 0;
  }

  private void begin(String line, int start, long number) {
    finish();
    dump = new PrintedDump(stacks);
    prefix = new Prefix(line.substring(0, start));
    firstLine = number;
  }

  private void finish() {
    if (reader != null) {
      add(reader.finish());
      reader = null;
    }
  }

  private void add(ThreadDump read) {
    if (!read.threads().isEmpty()) {
      found.add(dump.saved(file, firstLine, read));
    }
  }
}

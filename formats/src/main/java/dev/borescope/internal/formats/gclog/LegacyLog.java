package dev.borescope.internal.formats.gclog;

import static dev.borescope.internal.formats.gclog.Figures.NUMBER;
import static dev.borescope.internal.formats.gclog.Figures.UNKNOWN;
import static dev.borescope.internal.formats.gclog.LoggedPause.FULL;
import static dev.borescope.internal.formats.gclog.LoggedPause.MIXED;
import static dev.borescope.internal.formats.gclog.LoggedPause.ON_REQUEST;
import static dev.borescope.internal.formats.gclog.LoggedPause.YOUNG;

import dev.borescope.internal.formats.text.Decimals;
import dev.borescope.internal.formats.text.Match;
import dev.borescope.internal.model.JvmKinds;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the log of JDK 8 and earlier, with any of its flags. An entry is a bracket, which may span
 * lines and hold others: its phases, and whatever concurrent threads print meanwhile.
 */
final class LegacyLog {
  static final Pattern ENTRY =
      Pattern.compile(
          "\\[(?:GC(?! (?:concurrent|Worker|ref-proc))(?=[ \\d\\[,-]|[A-Z][a-z])|Full GC|Pause [A-Z]|Concurrent cleanup)");

  static final Pattern HEADING =
      Pattern.compile("VM \\(\\S+\\) for \\S+ JRE \\((1\\.\\d[^)]{0,80})\\)");

  private static final Pattern LENGTH = Pattern.compile(", (" + NUMBER + ") (secs|ms)\\s*$");
  private static final Pattern LIMIT = Pattern.compile("-XX:MaxHeapSize=(\\d{1,15})");
  private static final Pattern COLLECTOR =
      Pattern.compile("-XX:\\+Use(G1|Serial|Parallel|ConcMarkSweep|Shenandoah)(?:Old)?GC");
  private static final Pattern STOPPED =
      Pattern.compile(
          "threads were stopped: ("
              + NUMBER
              + ") seconds(?:, Stopping threads took: ("
              + NUMBER
              + "))?");

  /** The old generation's part of an entry, which makes it a full collection under any name. */
  private static final Pattern OLD = Pattern.compile("\\[(?:CMS(?!-)|Tenured)");

  /** An entry is given up as damaged after this many lines. Histograms and free lists are long. */
  private static final int MAX_LINES = 100_000;

  private final LoggedRuns runs;
  private final UnifiedLog phases;
  private boolean isRotated;
  private long cycle;

  // The entry that is open.
  private int depth;
  private int lines;
  private Stamp stamp = Stamp.NONE;
  private String heading = "";
  private String failure = "";
  private boolean hasOld;
  private boolean isRemark;
  private long metaspace;
  private @Nullable HeapChange heap;

  /** Its latest line of text outside inner brackets, which at its end has its length. */
  private final StringBuilder tail = new StringBuilder();

  /** Shenandoah's phases are those of the unified log, in brackets. */
  LegacyLog(LoggedRuns runs, UnifiedLog phases) {
    this.runs = runs;
    this.phases = phases;
  }

  boolean isWithinEntry() {
    return depth > 0;
  }

  void read(String line) {
    int bracket = line.indexOf('[');
    Matcher entry = bracket < 0 ? null : ENTRY.matcher(line);
    boolean hasEntry = entry != null && entry.find(bracket);
    // Only a remark of CMS holds another entry, and a heading means that the JVM was killed in one.
    if (depth > 0
        && (++lines > MAX_LINES
            || line.contains("CommandLine flags: ")
            || (hasEntry && !isRemark))) {
      runs.current().damaged();
      depth = 0;
    }
    int at = depth > 0 ? continueEntry(line, 0) : 0;
    while (depth == 0 && entry != null && entry.find(at)) {
      beginEntry(line, at, entry.start());
      at = continueEntry(line, entry.start() + 1);
    }
    if (depth == 0 && at == 0) {
      readOther(line);
    }
  }

  private void beginEntry(String line, int from, int bracket) {
    stamp = Stamp.ofLegacy(line.substring(from, bracket));
    int end = bracket + 1;
    while (end < line.length() && line.charAt(end) != '[' && line.charAt(end) != ']') {
      end++;
    }
    heading = line.substring(bracket + 1, end);
    depth = 1;
    lines = 0;
    failure = "";
    hasOld = false;
    isRemark = heading.startsWith("GC remark") || heading.contains("Final Remark");
    metaspace = UNKNOWN;
    heap = null;
  }

  /** Returns where the entry ends in the line, or the line's length. */
  private int continueEntry(String line, int from) {
    int at = from;
    tail.setLength(0);
    for (; at < line.length() && depth > 0; at++) {
      char next = line.charAt(at);
      // A range of addresses is a bracket that a parenthesis closes.
      if (next == '[' && !line.startsWith("0x", at + 1)) {
        depth++;
      } else if (next == ']') {
        depth--;
      } else if (depth == 1) {
        tail.append(next);
      }
    }
    String part = line.substring(from, at);
    noteDetails(part);
    HeapChange change = tail.indexOf("->") < 0 ? null : HeapChange.in(tail);
    heap = change == null ? heap : change;
    if (depth == 0) {
      endEntry();
    }
    return at;
  }

  private void noteDetails(String part) {
    hasOld |= (part.contains("[CMS") || part.contains("[Tenured")) && OLD.matcher(part).find();
    isRemark |= part.contains("[YG occupancy");
    if (part.contains("concurrent mode failure")) {
      failure = "concurrent mode failure";
    } else if (part.contains("promotion failed") && failure.isEmpty()) {
      failure = "promotion failure";
    } else if (part.contains("(to-space ")
        || (heading.startsWith("GC pause") && part.contains(")--"))) {
      failure = LoggedPause.EVACUATION_FAILURE;
    }
    int mark = part.indexOf("[Metaspace: ");
    HeapChange change = mark < 0 ? null : HeapChange.in(part.substring(mark));
    metaspace = change == null ? metaspace : change.after();
  }

  private void endEntry() {
    Matcher length = LENGTH.matcher(tail);
    if (!length.find()) {
      // With details, Shenandoah prints each phase as it starts too.
      if (!heading.endsWith(", start")) {
        runs.current().damaged();
      }
      return;
    }
    LoggedRun run = at(stamp);
    boolean isMillis = length.group(2).equals("ms");
    long nanos = Decimals.scaled(length.group(1), isMillis ? 1_000_000 : 1_000_000_000);
    if (isMillis) {
      cycle += heading.startsWith("Pause Init Mark") ? 1 : 0;
      run.advance(nanos);
      phases.phase(run, cycle, tail.substring(0, length.start()) + ' ' + length.group(1) + "ms");
      return;
    }
    String name = name();
    List<String> remarks = LoggedPause.remarksIn(heading);
    remarks.removeIf(
        it -> it.isEmpty() || it.startsWith("CMS ") || !Character.isUpperCase(it.charAt(0)));
    String cause = remarks.isEmpty() ? "" : remarks.get(0).replaceFirst("^System$", ON_REQUEST);
    if (cause.equals(ON_REQUEST) && (name.equals(FULL) || heading.contains("initial-mark"))) {
      run.calledFor();
    }
    run.pause(new LoggedPause(run.now(), nanos, name, failure.isEmpty() ? cause : failure, heap));
    if (metaspace != UNKNOWN) {
      run.metaspace(metaspace);
    }
    if (name.equals(LoggedPause.CLEANUP)) {
      run.marked();
    }
  }

  private String name() {
    if (heading.startsWith("Full GC") || hasOld) {
      return FULL;
    }
    if (heading.startsWith("GC pause")) {
      return heading.contains("(mixed)") || heading.contains("(partial)") ? MIXED : YOUNG;
    }
    if (heading.startsWith("GC cleanup")) {
      return LoggedPause.CLEANUP;
    }
    if (isRemark) {
      return LoggedPause.REMARK;
    }
    return heap == null ? LoggedPause.INITIAL_MARK : YOUNG;
  }

  private void readOther(String line) {
    Match match = new Match(line);
    LoggedPause pending = runs.current().pending();
    if (line.contains("[Eden: ") && line.contains("Heap: ") && pending != null) {
      HeapChange change = HeapChange.in(line.substring(line.indexOf("Heap: ")));
      runs.current().amend(change == null ? pending : pending.with(change));
    } else if (line.contains("[CMS-concurrent-sweep: ")) {
      at(Stamp.ofLegacy(line)).marked();
    } else if (line.contains("were stopped: ") && match.has(STOPPED)) {
      // JDK 9 to 12 have these words in the unified log.
      Stamp decorated = Stamp.ofDecorations(line);
      LoggedRun run = runs.current();
      Stamp logged = decorated.isKnown() ? decorated : Stamp.ofLegacy(line);
      (run.isBefore(logged) ? run : at(logged))
          .safepoint(
              JvmKinds.ANY_OPERATION,
              Figures.seconds(match.group(1)),
              match.group(2) == null ? 0 : Figures.seconds(match.group(2)));
    } else if (line.contains("GC log file created")) {
      isRotated = true;
    } else if (line.contains(" JRE (") && match.has(HEADING)) {
      // Each file of a rotated set has the heading again.
      LoggedRun run = isRotated ? runs.current() : runs.started();
      run.isFromStart |= !isRotated;
      run.version = "Java " + match.group(1);
      isRotated = false;
    } else if (line.contains("CommandLine flags: ")) {
      readFlags(line, runs.current());
    }
  }

  private static void readFlags(String line, LoggedRun run) {
    Match match = new Match(line);
    if (match.has(LIMIT)) {
      run.limit(Long.parseLong(match.group(1)));
    }
    if (match.has(COLLECTOR)) {
      run.collector = match.group(1).replace("ConcMarkSweep", "CMS");
    }
  }

  private LoggedRun at(Stamp logged) {
    runs.current().startsAt(logged);
    return runs.at(logged, UNKNOWN);
  }
}

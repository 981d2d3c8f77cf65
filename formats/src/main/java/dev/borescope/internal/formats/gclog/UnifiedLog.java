package dev.borescope.internal.formats.gclog;

import static dev.borescope.internal.formats.gclog.Figures.NUMBER;
import static dev.borescope.internal.formats.gclog.Figures.UNKNOWN;
import static dev.borescope.internal.formats.gclog.LoggedPause.FULL;
import static dev.borescope.internal.formats.gclog.LoggedPause.MIXED;
import static dev.borescope.internal.formats.gclog.LoggedPause.YOUNG;

import dev.borescope.internal.formats.text.Decimals;
import dev.borescope.internal.formats.text.Match;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.LabelSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the lines of {@code -Xlog:gc}, from JDK 9 on. It goes by their words, since any decoration
 * may be missing, and passes over all that it does not know.
 */
final class UnifiedLog {
  static final Pattern COLLECTOR =
      Pattern.compile(
          "(?:^|[\\]|:] )Using (G1|Serial|Parallel|Concurrent Mark Sweep|Shenandoah|Epsilon|The Z Garbage Collector)\\s*$");

  static final Pattern COLLECTION = Pattern.compile("GC\\((\\d{1,9})\\) (?:[yYO]: )?");

  /** A phase's name, all that is said of it, and its length if it has ended. */
  private static final Pattern PHASE =
      Pattern.compile(
          "((?:Pause|Concurrent|Garbage|Major|Minor)(?: {1,2}[A-Za-z-]++){1,6}+)(.*?)(?: ("
              + NUMBER
              + ") ?(ms|s))?");

  private static final Pattern LIMIT =
      Pattern.compile("(?:Max Capacity: |Heap address: \\w++, size: )(" + Figures.SIZE + ")");
  private static final Pattern VERSION = Pattern.compile("(?:^|] )Version: (\\d\\S{0,60}) \\(");
  private static final Pattern STALL =
      Pattern.compile("(?:Allocation|Relocation) Stall \\(.*\\) (" + NUMBER + ")ms");
  private static final Pattern SAFEPOINT =
      Pattern.compile(
          "Safepoint \"(\\w{1,80})\", .{0,200}?Reaching safepoint: (\\d{1,18}) ns.{0,200}?Total: (\\d{1,18}) ns");

  /** What G1 says of a young collection before its cause. */
  private static final List<String> SORTS =
      List.of("Normal", "Concurrent Start", "Prepare Mixed", "Mixed");

  private final LoggedRuns runs;

  /** That of the latest pause. */
  private long pauseId = UNKNOWN;

  private boolean hasEvacuationFailed;

  /** Shenandoah cleans up twice in most cycles, and only the later shows what is left. */
  private record Cleanup(LoggedRun run, long id, long time, HeapChange heap, boolean isWhole) {}

  private @Nullable Cleanup cleanup;

  /** The latest line that may have a time, which is when the log ends. */
  private String latest = "";

  UnifiedLog(LoggedRuns runs) {
    this.runs = runs;
  }

  /** Returns false for a line that is surely not of this log. */
  boolean read(String line) {
    int mark = line.indexOf("GC(");
    Matcher match = mark < 0 ? null : COLLECTION.matcher(line).region(mark, line.length());
    if (match != null && match.lookingAt()) {
      readCollection(
          line, mark, Long.parseLong(match.group(1)), line.substring(match.end()).strip());
    } else {
      readOther(line);
    }
    latest = line.contains("s]") || line.contains("0]") ? line : latest;
    return match != null && match.lookingAt();
  }

  private void readCollection(String line, int mark, long id, String text) {
    if (text.startsWith("Pause ")
        || text.startsWith("Concurrent ")
        || text.contains(" Collection (")) {
      phase(runs.at(Stamp.ofDecorations(line.substring(0, mark)), id), id, text);
    } else if (text.startsWith("To-space exhausted")) {
      hasEvacuationFailed = true;
    } else if (text.startsWith("Metaspace: ")) {
      HeapChange change = HeapChange.in(text);
      if (change != null) {
        runs.at(Stamp.ofDecorations(line.substring(0, mark)), id).metaspace(change.after());
      }
    } else if (text.startsWith("Max Capacity: ")) {
      readOther(line);
    }
  }

  private void readOther(String line) {
    Match match = new Match(line);
    if (line.contains("Using ") && match.has(COLLECTOR)) {
      String name = match.group(1);
      endCycle();
      runs.started().isFromStart = true;
      at(line).collector =
          name.startsWith("The Z") ? "ZGC" : name.startsWith("Concurrent") ? "CMS" : name;
    } else if (line.contains("Initializing The Z Garbage Collector")) {
      // ZGC gives its version and limit before its name.
      runs.started();
    } else if ((line.contains("Max Capacity: ") || line.contains("Heap address: "))
        && !line.contains("Soft")
        && match.has(LIMIT)) {
      runs.current().limit(Figures.bytes(match.group(1)));
    } else if (line.contains("Version: ") && match.has(VERSION)) {
      runs.current().version = "Java " + match.group(1);
    } else if (line.contains(" Stall (") && match.has(STALL)) {
      at(line).span(JvmKinds.STALLS, Decimals.scaled(match.group(1), 1_000_000), LabelSet.EMPTY);
    } else if (line.contains("Safepoint \"") && match.has(SAFEPOINT)) {
      at(line)
          .safepoint(
              match.group(1), Long.parseLong(match.group(3)), Long.parseLong(match.group(2)));
    }
  }

  private LoggedRun at(String line) {
    return runs.at(Stamp.ofDecorations(line), UNKNOWN);
  }

  /** Takes a text such as {@code Pause Young (Normal) (G1 Evacuation Pause) 5M->2M(9M) 2.1ms}. */
  void phase(LoggedRun run, long id, String text) {
    Matcher phase = PHASE.matcher(text);
    if (!phase.matches()) {
      return;
    }
    String name = phase.group(1).replace("  ", " ");
    HeapChange heap = phase.group(2).contains("->") ? HeapChange.in(phase.group(2)) : null;
    List<String> remarks = LoggedPause.remarksIn(phase.group(2));
    long nanos =
        phase.group(3) == null
            ? UNKNOWN
            : Decimals.scaled(
                phase.group(3), phase.group(4).equals("s") ? 1_000_000_000 : 1_000_000);
    if (name.startsWith("Pause ") && nanos != UNKNOWN) {
      pause(run, id, name.substring("Pause ".length()), remarks, nanos, heap);
    } else if (name.endsWith(" Collection") && heap != null) {
      String cause = remarks.isEmpty() ? "" : remarks.get(0);
      run.collected(run.now(), heap, !name.startsWith("Minor"));
      if (nanos != UNKNOWN) {
        run.span(
            JvmKinds.CYCLES, nanos, JvmKinds.CYCLES.labelled(name).with(JvmKinds.CAUSE, cause));
      }
    } else if (name.equals("Concurrent cleanup") && heap != null) {
      if (cleanup != null && cleanup.id() != id) {
        endCycle();
      }
      cleanup = new Cleanup(run, id, run.now(), heap, !remarks.contains("Young"));
    } else if (name.equals("Concurrent Sweep") && nanos != UNKNOWN) {
      run.marked();
    }
  }

  private void pause(
      LoggedRun run,
      long id,
      String phase,
      List<String> remarks,
      long nanos,
      @Nullable HeapChange heap) {
    if (phase.equals("Init Mark") || phase.equals("Full") || phase.startsWith("Degenerated")) {
      endCycle();
    }
    // Before JDK 11, G1 names these pauses as it later does their sorts.
    boolean isYoung = phase.equals("Young") || (phase.equals("Initial Mark") && !remarks.isEmpty());
    boolean isMixed = phase.equals("Mixed") || remarks.contains("Mixed");
    boolean startsMarking = remarks.contains("Concurrent Start");
    String name = isMixed ? MIXED : isYoung ? YOUNG : phase.equals("Full") ? FULL : phase;
    remarks.removeAll(SORTS);
    boolean hasCause = isYoung || isMixed || name.equals(FULL);
    String cause = hasCause && !remarks.isEmpty() ? remarks.get(0) : "";
    LoggedPause pause = new LoggedPause(run.now() - nanos, nanos, name, cause, heap);
    if (hasEvacuationFailed || remarks.stream().anyMatch(UnifiedLog::isShortOfRoom)) {
      pause = pause.failed(LoggedPause.EVACUATION_FAILURE);
    }
    hasEvacuationFailed = false;
    if (cause.equals(LoggedPause.ON_REQUEST) && (name.equals(FULL) || startsMarking)) {
      run.calledFor();
    }

    LoggedPause inner = run.pending();
    if (inner != null && id != UNKNOWN && id < pauseId && holds(pause, inner)) {
      LoggedPause named = inner.name().equals(FULL) ? inner : pause;
      run.amend(new LoggedPause(pause.start(), nanos, named.name(), named.cause(), heap));
    } else {
      run.pause(pause);
    }
    pauseId = id;
    if (name.equals(LoggedPause.CLEANUP)) {
      run.marked();
    }
  }

  /**
   * From JDK 22, a region that native code has pinned is such a failure too, and a harmless one.
   */
  private static boolean isShortOfRoom(String remark) {
    return remark.startsWith("Evacuation Failure") && !remark.endsWith(": Pinned");
  }

  /** Serial and CMS log a full collection within a young one, and CMS a young within its remark. */
  private static boolean holds(LoggedPause outer, LoggedPause inner) {
    return outer.nanos() >= inner.nanos()
        && ((inner.name().equals(FULL) && outer.name().equals(YOUNG))
            || (inner.cause().equals("CMS Final Remark")
                && outer.name().equals(LoggedPause.REMARK)));
  }

  private void endCycle() {
    if (cleanup != null && cleanup.run().equals(runs.current())) {
      cleanup.run().collected(cleanup.time(), cleanup.heap(), cleanup.isWhole());
    }
    cleanup = null;
  }

  void finish() {
    endCycle();
    Stamp stamp = Stamp.ofDecorations(latest);
    if (!runs.current().isBefore(stamp)) {
      runs.current().at(stamp);
    }
  }
}

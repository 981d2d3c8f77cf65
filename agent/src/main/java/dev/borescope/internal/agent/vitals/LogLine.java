package dev.borescope.internal.agent.vitals;

import java.util.ArrayList;
import java.util.List;

/** One line of the {@link JvmLog}. It uses no regular expression, which is slow to load. */
final class LogLine {
  private static final String NANOS = "ns]";

  /** When it was logged, as {@link System#nanoTime} has it. */
  final long time;

  /** That of its stack in the ring, or zero. */
  final int token;

  /** Without its decorations. */
  final String text;

  /** Whether it tells of a discard that warming up explains. */
  final boolean isUsual;

  /** From {@code TIME TOKEN [DECORATION]... TEXT}. */
  LogLine(String line) {
    int afterTime = line.indexOf(' ');
    int afterToken = line.indexOf(' ', afterTime + 1);
    // Under -Xlog:async a line reaches us late, so the JVM's own time is the better.
    long logged = Figures.after(line, "[");
    time = line.contains(NANOS) && logged > 0 ? logged : Long.parseLong(line, 0, afterTime, 10);
    token = Integer.parseInt(line, afterTime + 1, afterToken, 10);
    isUsual = line.startsWith("[usual]", afterToken + 1);
    text = line.substring(line.indexOf("] ") + 1).strip();
  }

  /** The text between two others; empty if either is missing. */
  String between(String before, String after) {
    int from = text.indexOf(before);
    int to = from < 0 ? -1 : text.indexOf(after, from + before.length());
    return to < 0 ? "" : text.substring(from + before.length(), to);
  }

  /** The length at its end, such as {@code 2.366ms} or {@code 0.010s}; zero if it has none. */
  long nanos() {
    String last = text.substring(text.lastIndexOf(' ') + 1);
    // The JVM prints it in the locale's way, always with three decimals.
    long thousandths = Figures.after(last.replace(".", "").replace(",", ""), "");
    return thousandths < 0 || thousandths > Long.MAX_VALUE / 1_000_000 || !last.endsWith("s")
        ? 0
        : thousandths * (last.endsWith("ms") ? 1000 : 1_000_000);
  }

  /** What a collection left, as in {@code 21M->6M(61M)}; negative if it does not say. */
  long heapAfter() {
    long megabytes = Figures.after(text, "->");
    // The JVM has rounded down.
    return megabytes < 0 || megabytes > Integer.MAX_VALUE ? -1 : (megabytes << 20) + (1 << 19);
  }

  /** The words after {@code GC(3)}, up to a parenthesis or a figure. */
  String phase() {
    int from = text.indexOf(' ') + 1;
    int to = from;
    while (to < text.length() && (text.charAt(to) == ' ' || Character.isLetter(text.charAt(to)))) {
      to++;
    }
    return text.substring(from, to).strip();
  }

  /** The texts in parentheses after that. They may hold more, as {@code System.gc()} does. */
  List<String> remarks() {
    List<String> remarks = new ArrayList<>();
    for (int from = text.indexOf(" ("); from >= 0; from = text.indexOf(" (", from + 1)) {
      int to = (text + ' ').indexOf(") ", from);
      remarks.add(text.substring(from + 2, Math.max(from + 2, to)));
    }
    return remarks;
  }

  /** Whether a line is about code of tier 2 or 3, which is only there until better is ready. */
  boolean isOfProfilingCode() {
    String before = text.substring(0, text.lastIndexOf(' ', text.indexOf("::")) + 1).strip();
    return before.endsWith(" 2") || before.endsWith(" 3");
  }

  /** That of a line about compiled code, as {@code pkg.Class.method}. */
  String method() {
    int colons = text.indexOf("::");
    return text.substring(text.lastIndexOf(' ', colons) + 1, (text + ' ').indexOf(' ', colons))
        .replace("::", ".");
  }
}

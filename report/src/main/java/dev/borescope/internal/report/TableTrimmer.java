package dev.borescope.internal.report;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** Shortens a text of tables from its end. A table's rows are indented, and follow a blank line. */
final class TableTrimmer {
  private TableTrimmer() {}

  /** Drops lines that are not needed until the rest fit, and then whatever led up to nothing. */
  static List<String> trim(List<String> lines, Set<String> needed, int maxLines) {
    if (lines.size() <= maxLines) {
      return lines;
    }
    Deque<String> kept = new ArrayDeque<>();
    for (int at = lines.size() - 1; at >= 0; at--) {
      boolean fits = at + 1 + kept.size() <= maxLines;
      boolean hasRows = !kept.isEmpty() && !needed.contains(kept.getFirst());
      if (needed.contains(lines.get(at)) || (fits && (hasRows || isRow(lines, at)))) {
        kept.addFirst(lines.get(at));
      }
    }
    return List.copyOf(kept);
  }

  /** An indented line that begins a table has its columns' titles. */
  private static boolean isRow(List<String> lines, int at) {
    return lines.get(at).startsWith(" ") && at > 0 && !lines.get(at - 1).isEmpty();
  }
}

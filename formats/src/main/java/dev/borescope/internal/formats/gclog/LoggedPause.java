package dev.borescope.internal.formats.gclog;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pause, in the words that a recording has for it.
 *
 * @param start on its run's clock
 * @param name such as {@link #YOUNG}, or a phase such as {@code Remark}
 * @param cause empty if the log has none
 */
record LoggedPause(long start, long nanos, String name, String cause, @Nullable HeapChange heap) {
  static final String YOUNG = "Young collection";
  static final String MIXED = "Mixed collection";
  static final String FULL = "Full collection";
  static final String CLEANUP = "Cleanup";
  static final String REMARK = "Remark";
  static final String INITIAL_MARK = "Initial Mark";

  static final String ON_REQUEST = "System.gc()";
  static final String EVACUATION_FAILURE = "evacuation failure";

  /** Marking leaves the young generation as it is, so what it leaves says nothing. */
  boolean freesMemory() {
    return name.equals(YOUNG)
        || name.equals(MIXED)
        || name.equals(FULL)
        || name.startsWith("Degenerated");
  }

  LoggedPause with(HeapChange change) {
    return new LoggedPause(start, nanos, name, cause, change);
  }

  /** A failure says more than what had started the collection. */
  LoggedPause failed(String failure) {
    return new LoggedPause(start, nanos, name, failure, heap);
  }

  /** The texts in a heading's parentheses. They may hold more, as {@code System.gc()} does. */
  static List<String> remarksIn(String heading) {
    List<String> remarks = new ArrayList<>();
    int depth = 0;
    int from = 0;
    for (int at = 0; at < heading.length(); at++) {
      char next = heading.charAt(at);
      if (next == '(' && depth++ == 0) {
        from = at;
      } else if (next == ')' && depth > 0 && --depth == 0) {
        // A size's parenthesis has no space before it.
        if (from > 0 && heading.charAt(from - 1) == ' ') {
          remarks.add(heading.substring(from + 1, at));
        }
      }
    }
    return remarks;
  }
}

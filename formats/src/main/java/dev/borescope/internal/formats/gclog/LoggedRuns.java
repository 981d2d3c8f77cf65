package dev.borescope.internal.formats.gclog;

import static dev.borescope.internal.formats.gclog.Figures.UNKNOWN;

import dev.borescope.internal.model.Profiles;

/**
 * Divides a log into the runs of JVMs: at a restart, and where a file of a rotated set is missing.
 */
final class LoggedRuns {
  /** A collector numbers its collections as they start, and a few may be under way at once. */
  private static final int ID_SLACK = 3;

  private final Profiles profiles;
  private final String name;
  private LoggedRun current;
  private int count = 1;
  private long greatestId = UNKNOWN;
  private boolean awaitsTime;
  private boolean awaitsId;

  LoggedRuns(Profiles profiles, String name) {
    this.profiles = profiles;
    this.name = name;
    current = new LoggedRun(profiles, name);
  }

  LoggedRun current() {
    return current;
  }

  void nextFile() {
    awaitsTime = true;
    awaitsId = true;
  }

  /** Takes a line that a JVM prints as it starts. */
  LoggedRun started() {
    if (current.hasContent()) {
      split();
    }
    return current;
  }

  /**
   * Returns the run that a line belongs to, with its clock set.
   *
   * @param id that of the line's collection, or {@link Figures#UNKNOWN}
   */
  LoggedRun at(Stamp stamp, long id) {
    boolean skipsIds = awaitsId && greatestId != UNKNOWN && id > greatestId + ID_SLACK;
    boolean skipsTime = awaitsTime && greatestId == UNKNOWN && current.isLongBefore(stamp);
    if (current.hasContent() && (current.isBefore(stamp) || skipsIds || skipsTime)) {
      split();
    }
    awaitsTime &= !stamp.isKnown();
    // The rest of an old collection may come first.
    awaitsId &= id <= greatestId;
    greatestId = Math.max(greatestId, id);
    current.isFromStart |= id == 0;
    current.at(stamp);
    return current;
  }

  private void split() {
    current.finish(false);
    current = new LoggedRun(profiles, name + " (part " + ++count + ")");
    greatestId = UNKNOWN;
  }
}

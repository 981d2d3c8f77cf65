package dev.borescope.internal.report.threads;

import static dev.borescope.internal.model.threads.SavedDump.NO_TIME;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.borescope.internal.model.threads.SavedDump;
import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;

/** The saved dumps of one JVM, in order of time. The last is the one that views show. */
public final class DumpSeries {
  final List<SavedDump> dumps;

  private final List<String> notes = new ArrayList<>();

  private DumpSeries(List<SavedDump> given) {
    List<SavedDump> all = new ArrayList<>(given);
    if (all.stream().allMatch(it -> it.uptimeNanos() != NO_TIME)) {
      all.sort(Comparator.comparingLong(SavedDump::uptimeNanos));
    } else if (all.stream().allMatch(it -> it.clockNanos() != NO_TIME)) {
      all.sort(Comparator.comparingLong(SavedDump::clockNanos));
    } else if (all.size() > 1) {
      notes.add("Not every dump has a time, so they are taken in the order given.");
    }
    boolean hasWhole = all.stream().anyMatch(SavedDump::complete);
    dumps = new ArrayList<>();
    for (SavedDump dump : all) {
      if (hasWhole && !dump.complete()) {
        notes.add("The dump at " + place(dump) + " is cut off, and is left out.");
      } else if (dumps.isEmpty() || !isCopy(dump, last())) {
        dumps.add(dump);
      }
    }
  }

  /** One for each JVM, in the order in which they first appear. */
  public static List<DumpSeries> of(List<SavedDump> dumps) {
    return dumps.stream()
        .collect(groupingBy(SavedDump::process, LinkedHashMap::new, toList()))
        .values()
        .stream()
        .map(DumpSeries::new)
        .toList();
  }

  /** Every thread would seem to be stuck between a dump and its copy. */
  private static boolean isCopy(SavedDump one, SavedDump other) {
    return !one.time().isEmpty()
        && one.time().equals(other.time())
        && one.dump().equals(other.dump());
  }

  static String place(SavedDump dump) {
    return dump.file() + ", line " + dump.line();
  }

  SavedDump last() {
    return dumps.get(dumps.size() - 1);
  }

  /** Zero if unknown. */
  long nanosSince(SavedDump earlier) {
    SavedDump last = last();
    if (earlier.uptimeNanos() != NO_TIME && last.uptimeNanos() != NO_TIME) {
      return Math.max(0, last.uptimeNanos() - earlier.uptimeNanos());
    }
    return earlier.clockNanos() == NO_TIME || last.clockNanos() == NO_TIME
        ? 0
        : Math.max(0, last.clockNanos() - earlier.clockNanos());
  }

  /** The last dump, with the CPU time that its threads have used since the first. */
  ThreadDump withRecentCpu() {
    ThreadDump dump = last().dump();
    ThreadDump first = dumps.get(0).dump();
    long window = first.cpu().isEmpty() ? 0 : nanosSince(dumps.get(0));
    List<String> said = new ArrayList<>(notes);
    said.addAll(dump.notes());
    if (dump.cpu().isEmpty()) {
      said.add("No thread has its CPU time; jstack gives that from JDK 11.");
    }
    if (dumps.size() == 1) {
      said.add("One dump cannot tell a stuck thread from a passing wait; give several.");
    }
    return dump.since(first, window, said);
  }

  /** What the text calls the dumps, in its first line. */
  String origin() {
    SavedDump last = last();
    long nanos = nanosSince(dumps.get(0));
    String which =
        dumps.size() == 1
            ? last.file()
            : Text.count(dumps.size(), "dump")
                + (nanos == 0 ? "" : " over " + Text.duration(nanos))
                + ", the last at "
                + place(last);
    return Stream.of(
            last.program(),
            last.pid() == 0 ? "" : "pid " + last.pid(),
            last.dump().jvm(),
            last.time())
        .filter(part -> !part.isEmpty())
        .collect(joining(", ", which + ": ", ""))
        .replaceFirst(": $", "");
  }
}

package dev.borescope.internal.formats.jstack;

import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;

import dev.borescope.internal.formats.text.Match;
import dev.borescope.internal.model.threads.ThreadDump.Lock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's reports of deadlocks, after its threads. Without {@code -l}, only these tell who holds
 * a lock that is no monitor. They are read for that alone.
 */
final class DeadlockReports {
  private static final Pattern AWAITED =
      Pattern.compile(
          "waiting (?:for ownable synchronizer|to lock monitor \\w+ \\(object) 0x(\\p{XDigit}{1,16}),");
  private static final Pattern HELD_BY = Pattern.compile("(?:in JNI, )?which is held by \"(.*)\"");

  /** Names may repeat, so a thread is known by the lock that it awaits too. */
  private record Waiter(String name, long lock) {}

  private record Entry(Waiter waiter, String holder) {}

  private final List<List<Entry>> reports = new ArrayList<>(List.of(new ArrayList<>()));
  private String name = "";
  private long awaited;

  void add(String line) {
    Match match = new Match(line);
    if (line.startsWith("Found one Java-level")) {
      reports.add(new ArrayList<>());
    } else if (line.startsWith("\"") && line.endsWith("\":") && line.length() > 2) {
      name = line.substring(1, line.length() - 2);
    } else if (match.startsWith(AWAITED)) {
      awaited = Long.parseUnsignedLong(match.group(1), 16);
    } else if (awaited != 0 && match.is(HELD_BY)) {
      reports.get(reports.size() - 1).add(new Entry(new Waiter(name, awaited), match.group(1)));
      awaited = 0;
    }
  }

  void addHolders(PrintedDump dump) {
    Map<Long, Lock> locks = new HashMap<>();
    Map<Waiter, List<PrintedThread>> waiters = new HashMap<>();
    for (PrintedThread thread : dump.threads()) {
      if (thread.awaited != null) {
        locks.put(thread.awaited.identity(), thread.awaited);
        waiters
            .computeIfAbsent(
                new Waiter(thread.name, thread.awaited.identity()), first -> new ArrayList<>())
            .add(thread);
      }
    }
    for (List<Entry> report : reports) {
      for (int at = 0; at < report.size(); at++) {
        Lock lock = locks.get(report.get(at).waiter().lock());
        long holder = PrintedDump.onlyOne(waiters.getOrDefault(holderIn(report, at), List.of()));
        if (lock != null && holder != NOBODY) {
          dump.holders.putIfAbsent(lock, holder);
        }
      }
    }
  }

  /** Each waits for the next, and the last for an earlier one: a report may start off its cycle. */
  private static @Nullable Waiter holderIn(List<Entry> report, int at) {
    Entry entry = report.get(at);
    List<Entry> candidates = at + 1 < report.size() ? report.subList(at + 1, at + 2) : report;
    return candidates.stream()
        .map(Entry::waiter)
        .filter(it -> it.name().equals(entry.holder()) && it.lock() != entry.waiter().lock())
        .findFirst()
        .orElse(null);
  }
}

package dev.borescope.internal.report.threads;

import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;

import dev.borescope.internal.model.threads.SavedDump;
import dev.borescope.internal.model.threads.ThreadDump.Cpu;
import dev.borescope.internal.model.threads.ThreadDump.JavaThread;
import dev.borescope.internal.model.threads.ThreadDump.Wait;
import dev.borescope.internal.report.threads.ThreadAnalysis.Activity;
import dev.borescope.internal.report.threads.ThreadAnalysis.Group;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What several dumps show of the last one's threads: which stood still, and which kept running. */
final class Progress {
  /** Without CPU times, a busy thread may well be caught in one place twice. */
  private static final int CONVINCING_DUMPS = 3;

  /** A waiting thread that only wakes to look again uses less CPU time than these together. */
  private static final long STILL_NANOS = 500_000;

  private static final double STILL_SHARE = 0.0001;

  /** The same for one whose lock has kept its holder, which may wake it often in vain. */
  private static final double BLOCKED_SHARE = 0.01;

  /**
   * Threads with one stack, which they have had in the last so many dumps.
   *
   * @param nanos the time between the first and the last of those; zero if unknown
   */
  record Stuck(Group group, int dumps, long nanos) {}

  /** The longest stuck first. */
  final List<Stuck> stuck = new ArrayList<>();

  /** Those that were running Java code in every dump. */
  final List<JavaThread> running = new ArrayList<>();

  /** How many others stood still, in what is taken for idleness. */
  int idle;

  private final ThreadAnalysis threads;
  private final DumpSeries series;
  private final Map<Long, Cpu> cpuByThread = new HashMap<>();

  Progress(ThreadAnalysis threads, DumpSeries series) {
    this.threads = threads;
    this.series = series;
    int count = series.dumps.size();
    if (count < 2) {
      return;
    }
    threads.dump.cpu().forEach(row -> cpuByThread.put(row.thread(), row));
    Map<Long, Integer> still = new HashMap<>();
    Map<Long, Integer> runs = new HashMap<>();
    for (int back = 1; back < count; back++) {
      compare(series.dumps.get(count - 1 - back), back, still, runs);
    }

    Set<Long> holders = new HashSet<>();
    threads.dump.waits().values().forEach(wait -> holders.add(wait.holder()));
    int least = threads.dump.cpu().isEmpty() ? Math.min(count, CONVINCING_DUMPS) : 2;
    Idleness idleness = new Idleness(threads.frames);
    Map<Integer, List<Long>> byDumps = new TreeMap<>(Comparator.reverseOrder());
    for (JavaThread thread : threads.dump.threads()) {
      int dumps = 1 + still.getOrDefault(thread.id(), 0);
      Activity activity = threads.activityOf(thread);
      if (activity == Activity.RUNNABLE && 1 + runs.getOrDefault(thread.id(), 0) == count) {
        running.add(thread);
      } else if (dumps >= least) {
        if ((holders.contains(thread.id()) || !idleness.isIdle(activity, thread))
            && !Idleness.accepts(thread)) {
          byDumps.computeIfAbsent(dumps, first -> new ArrayList<>()).add(thread.id());
        } else {
          idle++;
        }
      }
    }
    byDumps.forEach(
        (dumps, ids) -> {
          long nanos = series.nanosSince(series.dumps.get(count - dumps));
          threads.groupsOf(ids).forEach(group -> stuck.add(new Stuck(group, dumps, nanos)));
        });
  }

  /** Lengthens each thread's unbroken count of earlier dumps that are like the last. */
  private void compare(
      SavedDump earlier, int back, Map<Long, Integer> still, Map<Long, Integer> runs) {
    long nanos = series.nanosSince(earlier);
    Map<Long, Long> used = new HashMap<>();
    for (Cpu before : earlier.dump().cpu()) {
      Cpu now = cpuByThread.get(before.thread());
      used.put(before.thread(), now == null ? 0 : now.totalNanos() - before.totalNanos());
    }
    for (JavaThread before : earlier.dump().threads()) {
      long id = before.id();
      JavaThread now = threads.thread(id);
      if (now == null) {
        continue;
      }
      Wait waited = earlier.dump().waits().get(id);
      Wait waits = threads.dump.waits().get(id);
      double allowed = STILL_NANOS + nanos * (waits == null ? STILL_SHARE : BLOCKED_SHARE);
      boolean hasRun = used.getOrDefault(id, 0L) > allowed;
      if (still.getOrDefault(id, 0) == back - 1
          && !hasRun
          && before.state() == now.state()
          && before.stack().equals(now.stack())
          && holderOf(waited) == holderOf(waits)) {
        still.put(id, back);
      }
      if (runs.getOrDefault(id, 0) == back - 1
          && runsJava(before)
          && runsJava(now)
          // Where nothing tells a blocked thread from a running one, its stack must change.
          && (used.containsKey(id) ? hasRun : earlier.hasLocks() || !still.containsKey(id))) {
        runs.put(id, back);
      }
    }
  }

  /** A lock's address is no help, since collections move it. */
  private static long holderOf(@Nullable Wait wait) {
    return wait == null ? NOBODY : wait.holder();
  }

  private static boolean runsJava(JavaThread thread) {
    return thread.state() == Thread.State.RUNNABLE
        && !thread.stack().isEmpty()
        && !thread.stack().get(0).endsWith("(Native Method)");
  }
}

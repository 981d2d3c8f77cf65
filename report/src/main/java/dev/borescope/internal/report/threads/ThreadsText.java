package dev.borescope.internal.report.threads;

import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.model.threads.ThreadDump.Cpu;
import dev.borescope.internal.model.threads.ThreadDump.Held;
import dev.borescope.internal.model.threads.ThreadDump.JavaThread;
import dev.borescope.internal.model.threads.ThreadDump.Wait;
import dev.borescope.internal.report.text.Text;
import dev.borescope.internal.report.threads.ThreadAnalysis.Activity;
import dev.borescope.internal.report.threads.ThreadAnalysis.Group;
import dev.borescope.internal.report.threads.WaitGraph.Jam;
import dev.borescope.internal.report.threads.WaitGraph.Queue;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** A thread dump for the terminal: the findings first, then the stacks. */
public final class ThreadsText {
  private static final int MAX_FINDINGS = 10;
  private static final int MAX_QUEUES = 5;
  private static final int MAX_CPU_ROWS = 8;
  private static final int MAX_GROUPS = 30;
  private static final int MAX_FRAMES = 24;

  /** A thread that is idle in the JDK's own code needs only enough to recognise it. */
  private static final int MAX_IDLE_FRAMES = 6;

  private final ThreadAnalysis threads;
  private final boolean all;
  private final StringBuilder out = new StringBuilder();
  private boolean shortened;

  private ThreadsText(ThreadAnalysis threads, boolean all) {
    this.threads = threads;
    this.all = all;
  }

  /** With {@code all}, no list is shortened. */
  public static String of(ThreadAnalysis threads, boolean all) {
    return new ThreadsText(threads, all).write();
  }

  private String write() {
    overview();
    each(threads.graph.deadlocks, MAX_FINDINGS, "", "deadlock", this::deadlock);
    each(threads.graph.bottlenecks, MAX_FINDINGS, "", "smaller queue", this::bottleneck);
    pinned();
    if (threads.series != null && threads.series.dumps.size() > 1) {
      progress(new Progress(threads, threads.series), threads.series.dumps.size());
    }
    if (!threads.cpu.isEmpty()) {
      cpu();
    }
    heading("Stacks");
    each(threads.groups, MAX_GROUPS, "  ", "group", this::group);
    if (!threads.notes().isEmpty()) {
      heading("Not visible");
      threads.notes().forEach(note -> line("  " + note));
    }
    if (shortened) {
      heading("Add --all for every group and frame.");
    }
    return out.toString();
  }

  private void overview() {
    List<JavaThread> list = threads.dump.threads();
    long virtual = list.stream().filter(JavaThread::virtual).count();
    Map<Activity, Integer> counts = new EnumMap<>(Activity.class);
    threads.groups.forEach(
        group -> counts.merge(group.activity(), group.threads().size(), Integer::sum));
    DumpSeries series = threads.series;
    line(
        series == null
            ? threads.program + ", pid " + threads.pid + ", " + threads.dump.jvm()
            : series.origin());
    line(
        Text.count(list.size(), "thread")
            + (virtual == 0 ? "" : " (" + Text.number(virtual) + " virtual)")
            + counts.entrySet().stream()
                .map(count -> Text.number(count.getValue()) + " " + count.getKey().words)
                .collect(joining(", ", ": ", "")));
    if (series != null && !series.last().hasLocks()) {
      line("A deadlock cannot be ruled out: this dump shows no locks.");
    } else if (series != null && !series.last().complete() && threads.graph.deadlocks.isEmpty()) {
      line("No deadlock found, but one cannot be ruled out: the dump is cut off.");
    } else if (threads.graph.deadlocks.isEmpty()) {
      boolean isBlind =
          threads.dump.waits().values().stream()
              .anyMatch(
                  it ->
                      it.type() == Wait.Type.LOCK
                          && it.holder() == ThreadDump.NOBODY
                          && !it.timed());
      line(
          isBlind
              ? "No deadlock found, but one cannot be ruled out: some threads wait for a lock whose holders the JVM does not record."
              : "No deadlock found.");
    }
  }

  private void deadlock(Jam deadlock) {
    int behind = deadlock.waiterCount();
    heading(
        "DEADLOCK of "
            + Text.count(deadlock.cycle().size(), "thread")
            + (behind == 0 ? "" : ", with " + Text.number(behind) + " more stuck behind it"));
    each(
        deadlock.cycle(),
        MAX_FINDINGS,
        "  ",
        "thread",
        id -> {
          Wait wait = requireNonNull(threads.dump.waits().get(id));
          line(
              "  "
                  + name(id)
                  + " waits for "
                  + Names.of(wait.lock(), wait.type())
                  + heldBy(wait.holder()));
          place("      ", id);
        });
    each(deadlock.queues(), MAX_QUEUES, "  ", "lock", this::queue);
  }

  private void bottleneck(Jam jam) {
    String wait =
        Text.count(jam.waiterCount(), "thread") + (jam.waiterCount() == 1 ? " waits" : " wait");
    JavaThread holder = threads.thread(jam.holder());
    if (jam.holder() == NOBODY) {
      heading(wait + " for a lock that names no holder");
    } else if (threads.dump.waits().containsKey(jam.holder())) {
      heading(wait + " in or behind a cycle that has a timeout, or that did not last");
    } else if (holder == null) {
      heading(wait + " for thread #" + jam.holder() + ", which has ended or is hidden");
    } else {
      heading(wait + " for " + Names.of(holder) + ", which is " + threads.activityOf(holder).words);
      place("      ", holder.id());
    }
    each(jam.queues(), MAX_QUEUES, "  ", "lock", this::queue);
  }

  private void queue(Queue queue) {
    line(
        "  "
            + Text.number(queue.waiters().size())
            + (queue.waiters().size() == 1 ? " waits for " : " wait for ")
            + Names.of(queue.lock(), queue.type())
            + heldBy(queue.holder()));
    each(threads.groupsOf(queue.waiters()), MAX_QUEUES, "      ", "group", this::waiters);
  }

  private void waiters(Group group) {
    line("      " + located(group));
  }

  private String located(Group group) {
    return Names.of(group.threads())
        + threads.frames.mostTelling(group.first().stack()).map(" at "::concat).orElse("");
  }

  private void pinned() {
    List<JavaThread> pinned = threads.pinned();
    if (!pinned.isEmpty()) {
      heading(
          Text.count(pinned.size(), "pinned carrier") + ", unable to run other virtual threads");
      each(
          pinned,
          MAX_FINDINGS,
          "  ",
          "carrier",
          thread -> {
            String activity = threads.activityOf(thread).words;
            line("  " + name(thread.carrier()) + " by " + Names.of(thread) + ", " + activity);
            place("      ", thread.id());
          });
    }
  }

  private void progress(Progress progress, int dumps) {
    int stuck = progress.stuck.stream().mapToInt(it -> it.group().threads().size()).sum();
    heading(
        stuck == 0
            ? "No thread is stuck"
            : Text.count(stuck, "thread") + (stuck == 1 ? " is stuck" : " are stuck"));
    each(progress.stuck, MAX_FINDINGS, "  ", "group", it -> stuck(it, dumps));
    if (progress.idle > 0) {
      line("  Taken to be idle: " + Text.count(progress.idle, "thread") + " that did not move.");
    }
    if (threads.dump.windowNanos() == 0 && !progress.running.isEmpty()) {
      heading("Running Java code in every dump, and so likely to use CPU");
      List<Long> ids = progress.running.stream().map(JavaThread::id).toList();
      each(threads.groupsOf(ids), MAX_CPU_ROWS, "  ", "group", it -> line("  " + located(it)));
    }
  }

  private void stuck(Progress.Stuck stuck, int dumps) {
    Group group = stuck.group();
    line(
        "  "
            + Names.of(group.threads())
            + ": "
            + group.activity().words
            + (dumps == 2
                ? ", in both"
                : (stuck.dumps() == dumps ? ", in all " : ", in the last ") + stuck.dumps())
            + " dumps"
            + (stuck.nanos() == 0 ? "" : " over " + Text.duration(stuck.nanos())));
    List<String> stack = group.first().stack();
    threads
        .frames
        .mostTelling(stack)
        .ifPresent(
            frame -> {
              int depth = stack.indexOf(frame);
              String callee = depth == 0 ? "" : ", in " + Frames.methodOf(stack.get(depth - 1));
              line("      at " + frame + callee);
            });
  }

  private void cpu() {
    long window = Math.max(1, threads.dump.windowNanos());
    boolean hasWindow = threads.dump.windowNanos() > 0;
    heading(
        hasWindow
            ? "CPU: share of a core over " + Text.duration(window) + ", and total"
            : "CPU: total since each thread started");
    // Threads below half a percent are ranked by their totals.
    List<Cpu> rows =
        threads.cpu.stream()
            .sorted(
                Comparator.comparingLong((Cpu row) -> -percent(row, window))
                    .thenComparingLong(row -> -row.totalNanos()))
            .toList();
    each(
        rows,
        MAX_CPU_ROWS,
        "  ",
        "thread",
        row -> {
          JavaThread passenger = threads.passengerOf(row.thread());
          JavaThread thread = threads.thread(row.thread());
          String name = thread == null ? "[" + row.name() + "]" : Names.of(thread);
          JavaThread runner = passenger == null ? thread : passenger;
          line(
              (hasWindow ? String.format(Locale.ROOT, "  %3d%%", percent(row, window)) : " ")
                  + String.format(Locale.ROOT, " %9s  ", Text.duration(row.totalNanos()))
                  + name
                  + (passenger == null ? "" : ", carrying " + Names.of(passenger))
                  + (runner != null && percent(row, window) > 0
                      ? threads.frames.mostTelling(runner.stack()).map(" at "::concat).orElse("")
                      : ""));
        });
  }

  private static long percent(Cpu row, long window) {
    return Math.min(100, Math.round(100.0 * row.recentNanos() / window));
  }

  private void group(Group group) {
    JavaThread first = group.first();
    List<String> stack = first.stack();
    line(
        "  "
            + Names.of(group.threads())
            + ": "
            + group.activity().words
            + (first.pinned() ? ", pinned" : "")
            + (stack.isEmpty() ? ", with no Java frame" : ""));
    boolean idle = group.activity() != Activity.BLOCKED && stack.stream().allMatch(Frames::isJdk);
    // How the JDK parks a thread is the same every time.
    int from = all || first.state() == Thread.State.RUNNABLE ? 0 : Frames.entryIntoJdk(stack);
    for (Held held : first.monitors()) {
      from = Math.min(from, Math.max(0, held.depth()));
    }
    shortened |= from > 0;
    int shown = from + shown(stack.size() - from, idle ? MAX_IDLE_FRAMES : MAX_FRAMES);
    for (int depth = from; depth < shown; depth++) {
      line("      at " + stack.get(depth));
      for (Held held : first.monitors()) {
        if (held.depth() == depth) {
          // In a group, each thread has a monitor of its own.
          boolean alone = group.threads().size() == 1;
          line(
              "        holding "
                  + (alone ? Names.of(held.lock(), Wait.Type.MONITOR) : "a monitor"));
        }
      }
    }
    more(stack.size() - shown, "      ", "frame");
  }

  private void place(String indent, long id) {
    JavaThread thread = threads.thread(id);
    if (thread != null) {
      threads.frames.mostTelling(thread.stack()).ifPresent(frame -> line(indent + "at " + frame));
    }
  }

  private String heldBy(long holder) {
    return holder == NOBODY ? "" : ", held by " + name(holder);
  }

  private String name(long id) {
    JavaThread thread = threads.thread(id);
    return thread == null ? "#" + id : Names.of(thread);
  }

  private <T> void each(List<T> items, int limit, String indent, String noun, Consumer<T> show) {
    int shown = shown(items.size(), limit);
    items.subList(0, shown).forEach(show);
    more(items.size() - shown, indent, noun);
  }

  /** Leaving out one item would save no line. */
  private int shown(int count, int limit) {
    return all || count <= limit + 1 ? count : limit;
  }

  private void more(int count, String indent, String noun) {
    if (count > 0) {
      shortened = true;
      line(indent + "... " + Text.count(count, "more " + noun));
    }
  }

  private void heading(String text) {
    out.append('\n');
    line(text);
  }

  /** All text passes through here, since most of it comes from the target. */
  private void line(String text) {
    out.append(Text.printable(text)).append('\n');
  }
}

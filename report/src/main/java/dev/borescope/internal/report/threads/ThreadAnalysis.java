package dev.borescope.internal.report.threads;

import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;

import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.model.threads.ThreadDump.Cpu;
import dev.borescope.internal.model.threads.ThreadDump.JavaThread;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A thread dump arranged for its views: groups of like threads, the wait graph, the busiest. */
public final class ThreadAnalysis {
  /** What a thread is doing, the most telling first. */
  enum Activity {
    BLOCKED("blocked on a lock"),
    RUNNABLE("runnable"),
    SLEEPING("sleeping"),
    WAITING("waiting"),
    CARRYING("carrying a virtual thread");

    final String words;

    Activity(String words) {
      this.words = words;
    }
  }

  /** Threads of one kind with the same state and stack, by id. */
  record Group(Activity activity, List<JavaThread> threads) {
    JavaThread first() {
      return threads.get(0);
    }
  }

  private record GroupKey(
      Activity activity, Thread.State state, boolean virtual, boolean pinned, int stack) {}

  final long pid;
  final String program;
  final ThreadDump dump;
  final WaitGraph graph;
  final Frames frames;

  /**
   * Those in the application's code first and then in libraries', then the largest, then by
   * activity.
   */
  final List<Group> groups;

  /** The busiest first. */
  final List<Cpu> cpu;

  /** Null for a running JVM. */
  final @Nullable DumpSeries series;

  private final Map<Long, JavaThread> threadsById = new HashMap<>();
  private final Map<Long, JavaThread> passengersByCarrier = new HashMap<>();

  public ThreadAnalysis(long pid, String program, ThreadDump dump) {
    this(pid, program, dump, List.of());
  }

  public ThreadAnalysis(long pid, String program, ThreadDump dump, List<String> appPackages) {
    this(pid, program, dump, appPackages, null);
  }

  /** Of the last of some saved dumps. */
  public ThreadAnalysis(DumpSeries series, List<String> appPackages) {
    this(series.last().pid(), series.last().program(), series.withRecentCpu(), appPackages, series);
  }

  private ThreadAnalysis(
      long pid,
      String program,
      ThreadDump dump,
      List<String> appPackages,
      @Nullable DumpSeries series) {
    this.series = series;
    frames = new Frames(program, dump, appPackages);
    this.pid = pid;
    this.program = program;
    this.dump = dump;
    for (JavaThread thread : dump.threads()) {
      threadsById.put(thread.id(), thread);
      if (thread.carrier() != NOBODY) {
        passengersByCarrier.put(thread.carrier(), thread);
      }
    }
    graph = new WaitGraph(dump);
    groups = group(dump.threads());
    cpu =
        dump.cpu().stream()
            .sorted(
                Comparator.comparingLong(Cpu::recentNanos)
                    .thenComparingLong(Cpu::totalNanos)
                    .reversed())
            .toList();
  }

  /** Null for a holder that has ended, or that the JDK hides. */
  @Nullable JavaThread thread(long id) {
    return threadsById.get(id);
  }

  @Nullable JavaThread passengerOf(long carrier) {
    return passengersByCarrier.get(carrier);
  }

  /** The threads among these ids, in groups. */
  List<Group> groupsOf(List<Long> ids) {
    return group(ids.stream().map(threadsById::get).filter(thread -> thread != null).toList());
  }

  List<JavaThread> pinned() {
    return dump.threads().stream().filter(JavaThread::pinned).toList();
  }

  /** What the JVM kept hidden, in sentences. */
  List<String> notes() {
    List<String> notes = new ArrayList<>(dump.notes());
    if (dump.waits().values().stream()
        .anyMatch(wait -> wait.holder() == NOBODY && mayHideItsHolder(wait))) {
      notes.add(
          "The JDK records neither the readers of a lock nor the holder of a StampedLock, so a"
              + " deadlock through one of those is not found.");
    }
    if (!cpu.isEmpty() && dump.threads().stream().anyMatch(JavaThread::virtual)) {
      notes.add("The JDK keeps no CPU time for a virtual thread; it counts for the carriers.");
    }
    return notes;
  }

  private static boolean mayHideItsHolder(ThreadDump.Wait wait) {
    return wait.type() == ThreadDump.Wait.Type.LOCK
        && !wait.lock().className().startsWith("java.util.concurrent.locks.ReentrantLock");
  }

  Activity activityOf(JavaThread thread) {
    String top = thread.stack().isEmpty() ? "" : thread.stack().get(0);
    if (passengersByCarrier.containsKey(thread.id())
        || (!thread.virtual() && top.startsWith("jdk.internal.vm.Continuation.run("))) {
      return Activity.CARRYING;
    }
    if (thread.state() == Thread.State.BLOCKED || dump.waits().containsKey(thread.id())) {
      return Activity.BLOCKED;
    }
    if (thread.state() == Thread.State.RUNNABLE) {
      return Activity.RUNNABLE;
    }
    boolean sleeps =
        thread.state() == Thread.State.TIMED_WAITING
            && thread.stack().stream()
                .takeWhile(Frames::isJdk)
                .anyMatch(frame -> frame.startsWith("java.lang.Thread.sleep"));
    return sleeps ? Activity.SLEEPING : Activity.WAITING;
  }

  private List<Group> group(List<JavaThread> threads) {
    // Most equal stacks are one object, which spares comparing their frames.
    IdentityHashMap<List<String>, Integer> byIdentity = new IdentityHashMap<>();
    Map<List<String>, Integer> byFrames = new HashMap<>();
    Map<GroupKey, List<JavaThread>> members = new LinkedHashMap<>();
    for (JavaThread thread : threads) {
      int stack =
          byIdentity.computeIfAbsent(
              thread.stack(), same -> byFrames.computeIfAbsent(same, first -> byFrames.size()));
      GroupKey key =
          new GroupKey(
              activityOf(thread), thread.state(), thread.virtual(), thread.pinned(), stack);
      members.computeIfAbsent(key, first -> new ArrayList<>()).add(thread);
    }
    return members.entrySet().stream()
        .map(entry -> new Group(entry.getKey().activity(), entry.getValue()))
        .sorted(
            Comparator.comparing(
                    (Group group) -> frames.ownerOf(group.first().stack()),
                    Comparator.reverseOrder())
                .thenComparing(group -> -group.threads().size())
                .thenComparing(Group::activity))
        .toList();
  }
}

package dev.borescope.internal.agent.wall;

import dev.borescope.internal.agent.core.CpuTimers;
import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.SampleContext;
import dev.borescope.internal.agent.core.StackTable;
import dev.borescope.internal.agent.core.WeakThread;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.ThreadStates;
import dev.borescope.internal.recording.bore.RawSample;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A Java thread, and what the sampler last knew of it. Times are the recording's. */
final class WallThread {
  static final long NO_READING = -1;

  /** How long a look may hold back later ones. Its thread has stopped running before a tick. */
  private static final long PATIENCE_NANOS = 500_000_000;

  private static final long LONGEST_TICK_NANOS = 10_000_000;

  final WeakThread thread;
  final int tid;

  /** No look counts from earlier than this. */
  long knownUntil;

  /** Its clock and state at the last look. While neither changes, its stack cannot have. */
  long cpuNanos = NO_READING;

  Thread.@Nullable State state;

  /** Whether it has moved since the current window began. */
  boolean moved = true;

  int timer = CpuTimers.NONE;

  /** Its clock when it was first asked for the sample that it has yet to give. */
  long askedAtCpuNanos = NO_READING;

  boolean overdue;

  private long addedAtCpuNanos = NO_READING;

  /** The timer's last answer, while every look since has found the thread running. */
  private int runStack = Look.PENDING;

  private @Nullable ThreadIdentity runOwner;
  private @Nullable SampleContext runContext;

  /** When the virtual threads of its task scopes were last sampled; negative if never. */
  long lookedAt = -1;

  /** Not yet written, the oldest first. They are written in order. */
  private final List<Look> looks = new ArrayList<>();

  // What was last written, which need not be written again.
  private int stack = Look.PENDING;
  private String label = "";
  private @Nullable ThreadIdentity identity;
  private @Nullable SampleContext context;

  WallThread(WeakThread thread, int tid, long startedAt) {
    this.thread = thread;
    this.tid = tid;
    this.knownUntil = startedAt;
  }

  /** For a new segment. A file that goes on still has its last state, which must get an end. */
  WallThread afresh() {
    WallThread next = new WallThread(thread, tid, 0);
    next.identity = identity;
    // A gap may come before its next look. With no state, that look is made even if it stood still.
    next.cpuNanos = cpuNanos;
    return next;
  }

  /** Whether it was last written with a request that it no longer has, moved or not. */
  boolean hasLostRequest(Output output, Thread javaThread) {
    if (context == null || context.request() == 0 || (identity != null && identity.virtual())) {
      return false;
    }
    SampleContext now = output.contextOf(javaThread);
    return now == null || now.request() == 0;
  }

  /** The first look counts from the thread's start. */
  Look newLook(String found, long since, long madeAt) {
    boolean first = stack == Look.PENDING && looks.isEmpty();
    return new Look(found, first ? knownUntil : Math.max(knownUntil, since), madeAt);
  }

  /** The thread's clock read {@code cpuNow} for this look. */
  void add(Look look, long cpuNow) {
    look.hasMoved = cpuNow != addedAtCpuNanos;
    addedAtCpuNanos = cpuNow;
    Look last = looks.isEmpty() ? null : looks.get(looks.size() - 1);
    if (last != null && last.awaitsTimer) {
      if (look.awaitsTimer) {
        return; // One sample answers a run of looks.
      }
      if (runStack != Look.PENDING && cpuNow - askedAtCpuNanos < LONGEST_TICK_NANOS) {
        // The run ended before another tick was due, so no signal was lost.
        last.stack = runStack;
        last.virtual = runOwner;
        last.context = runContext;
        last.awaitsTimer = false;
      }
    }
    looks.add(look);
    runStack = look.awaitsTimer ? runStack : Look.PENDING;
  }

  /** Gives a stack from the ring to the looks that wait for it. */
  void answer(RawSample sample, int answer, @Nullable SampleContext itsContext) {
    boolean byTimer = sample.signals() > 0;
    if (byTimer) {
      askedAtCpuNanos = NO_READING;
      overdue = false;
    }
    for (int index = 0; index < looks.size(); index++) {
      Look look = looks.get(index);
      if (look.stack == Look.PENDING
          && look.awaitsTimer == byTimer
          && look.madeAt <= sample.nanoTime()) {
        if (byTimer && index == looks.size() - 1) {
          runStack = answer;
          runOwner = sample.virtual();
          runContext = itsContext;
        }
        look.answer(sample, answer, itsContext);
      }
    }
  }

  /**
   * Writes the looks that have their stacks, and as not sampled those that have waited too long.
   */
  void writeAnswered(Output output) {
    while (!looks.isEmpty()) {
      Look look = looks.get(0);
      if (look.stack == Look.PENDING
          && (looks.size() == 1 || System.nanoTime() - look.madeAt < PATIENCE_NANOS)) {
        return;
      }
      write(output, look);
      looks.remove(0);
    }
  }

  /** Writes every look, as not sampled if its stack has not come. */
  void writeAll(Output output) {
    while (!looks.isEmpty()) {
      write(output, looks.get(0));
      looks.remove(0);
    }
  }

  void writeEnd(Output output, long time) {
    writeAll(output);
    if (identity != null) {
      output.write(new Sample(Kind.WALL, time, identity, StackTable.EMPTY, LabelSet.EMPTY, 0, 0));
    }
  }

  void stopTimer() {
    if (timer != CpuTimers.NONE) {
      CpuTimers.stop(timer);
      timer = CpuTimers.NONE;
    }
  }

  private void write(Output output, Look look) {
    int found = look.stack == Look.PENDING ? output.stacks.missed() : look.stack;
    ThreadIdentity current = look.virtual != null ? look.virtual : thread.identity(tid).orUnnamed();
    // A thread that has moved and waits again has begun another wait, which says how long they are.
    if (found != stack
        || (look.hasMoved && !look.label.equals(ThreadStates.RUNNING))
        || !look.label.equals(label)
        || !current.equals(identity)
        || !Objects.equals(look.context, context)) {
      LabelSet labels = Kind.WALL.labelled(look.label).with(LabelSet.PIN, look.pin);
      output.write(new Sample(Kind.WALL, look.since, current, found, labels, 1, 0), look.context);
      context = look.context;
      stack = found;
      label = look.label;
      identity = current;
    }
  }
}

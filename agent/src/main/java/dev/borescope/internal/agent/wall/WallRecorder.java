package dev.borescope.internal.agent.wall;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.agent.Recorder;
import dev.borescope.internal.agent.os.Linux;
import dev.borescope.internal.agent.stacks.Measurements;
import dev.borescope.internal.agent.stacks.NativeStacks;
import dev.borescope.internal.agent.stacks.Output;
import dev.borescope.internal.agent.stacks.RingReader;
import dev.borescope.internal.agent.wall.WallThread.Look;
import dev.borescope.internal.jvmti.Environment;
import dev.borescope.internal.recording.Kind;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.jvmti.DirectEvent;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.Listener;
import dev.borescope.jvmti.Threads;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Samples every platform thread by elapsed time. A thread that has not moved costs one read of its
 * clock, and is neither walked nor written again. Only one that is running Java code is signalled.
 */
public final class WallRecorder
    implements Recorder, Listener<DirectEvent.ThreadStart>, RingReader.Receiver, Schedule.Looker {
  private static final String RUNNING = "running";

  private final Jvmti jvmti = Environment.open("borescope");
  private final Threads jvmThreads = jvmti.threads();
  private final long intervalNanos;
  private Schedule schedule = new Schedule();
  private final Map<Integer, WallThread> threads = new HashMap<>();
  private final Queue<Start> starts = new ConcurrentLinkedQueue<>();
  private boolean usesWalker;
  private @Nullable Output output;
  private long tick;

  private record Start(Thread thread, int tid, long nanoTime) {}

  public WallRecorder(long intervalNanos, Measurements measurements) {
    this.intervalNanos = intervalNanos;
    usesWalker = measurements.usesWalker();
    // Ends are found by looking: on JDK 21 that event makes virtual threads ten times slower.
    jvmti.events().subscribe(DirectEvent.ThreadStart.class, this);
  }

  /** Runs on the application's threads as they start. */
  @Override
  public void onEvent(DirectEvent.ThreadStart event) {
    starts.add(new Start(event.thread(), Linux.tid(), System.nanoTime()));
  }

  @Override
  public List<Kind> kinds() {
    return List.of(Kind.WALL);
  }

  @Override
  public void begin(Output output) {
    this.output = output;
    output.writer.property(Bore.WALL_INTERVAL, Long.toString(intervalNanos));
    output.describeSampler(Kind.WALL);
    output.ring.sendWallSamplesTo(this);
    for (Thread thread : jvmThreads.all()) {
      OptionalInt tid = jvmThreads.osThreadId(thread);
      if (tid.isPresent()) {
        add(thread, tid.getAsInt(), output.start.nanoTime());
      }
    }
  }

  @Override
  public long drain() {
    long previous = tick;
    long now = requireNonNull(output).since(System.nanoTime()) / intervalNanos;
    if (now > previous) {
      addStarted();
      if (usesWalker && !NativeStacks.ownsSignal()) {
        usesWalker = false;
        output.note(
            Kind.WALL,
            "Other code took the sampler's signal, so later stacks are from safepoints.");
      }
      schedule.run(previous, now, threads.values(), this);
      tick = now;
    }
    return (tick + 1) * intervalNanos - output.since(System.nanoTime());
  }

  @Override
  public void look(WallThread thread, long sinceTick) {
    Thread.State state = thread.thread.getState();
    if (state == Thread.State.TERMINATED) {
      end(thread, sinceTick * intervalNanos);
      return;
    }
    long cpuNanos = Linux.threadCpuNanos(thread.tid);
    // A thread that is notified changes its state without running.
    boolean moved = cpuNanos != thread.cpuNanos || state != thread.state;
    if (cpuNanos == Linux.GONE || (!moved && thread.walked == null)) {
      return;
    }
    try {
      ask(thread, cpuNanos, sinceTick * intervalNanos);
    } catch (JvmtiException ending) {
      return;
    }
    thread.cpuNanos = cpuNanos;
    thread.state = state;
    thread.moved = true;
  }

  @Override
  public void sampled(long nanoTime, int tid, int stack, int signals) {
    WallThread thread = threads.get(tid);
    if (thread == null) {
      return;
    }
    if (signals > 0) {
      answer(thread, thread.signalled, stack);
      thread.signalled = null;
    } else {
      answer(thread, thread.walked, stack);
      thread.walked = null;
    }
  }

  /** Each thread is seen afresh, and what that finds holds from the file's start. */
  @Override
  public void beginFile() {
    schedule = new Schedule();
    tick = 0;
    for (Map.Entry<Integer, WallThread> entry : threads.entrySet()) {
      entry.setValue(new WallThread(entry.getValue().thread, entry.getKey(), 0));
    }
  }

  @Override
  public void stop() {
    jvmti.close();
  }

  @Override
  public void finish() {
    // Each thread's last state lasts until the recording's end.
  }

  private void ask(WallThread thread, long cpuNanos, long since) {
    Look look = new Look(labelOf(jvmThreads.state(thread.thread)), since);
    thread.walked = null;
    if (!usesWalker) {
      answer(thread, look, requireNonNull(output).stackOf(thread.thread));
      return;
    }
    int how = NativeStacks.sampleOther(thread.thread, thread.tid, cpuNanos);
    if (how == NativeStacks.SIGNALLED) {
      thread.signalled = look;
    } else if (how == NativeStacks.WALKED_WHILE_BLOCKED && look.label().equals(RUNNING)) {
      thread.walked = new Look("waiting inside the JVM", since);
    } else {
      thread.walked = look;
    }
  }

  private void answer(WallThread thread, @Nullable Look look, int stack) {
    if (look == null) {
      return;
    }
    String name = Output.nameOf(thread.thread);
    if (stack != thread.stack || !look.label().equals(thread.label) || !name.equals(thread.name)) {
      long since = thread.stack < 0 ? thread.startedAt : Math.max(thread.startedAt, look.since());
      write(thread, since, stack, look.label());
      thread.name = name;
    }
  }

  private void addStarted() {
    for (Start start; (start = starts.peek()) != null; starts.remove()) {
      WallThread known = threads.get(start.tid());
      if (known != null && known.thread.equals(start.thread())) {
        continue;
      }
      // A kernel thread can be one Java thread after another.
      if (known != null) {
        end(known, requireNonNull(output).since(start.nanoTime()));
      }
      if (start.thread().isAlive()) {
        add(start.thread(), start.tid(), start.nanoTime());
      }
    }
  }

  private void end(WallThread thread, long time) {
    if (threads.remove(thread.tid, thread) && thread.stack >= 0) {
      requireNonNull(output).writer.wallState(time, thread.tid, 0, 0, 0);
    }
  }

  private void add(Thread thread, int tid, long nanoTime) {
    // The agent's own threads would only show it waiting for its next tick.
    if (!Output.isOwnThread(thread)) {
      WallThread added = new WallThread(thread, tid, requireNonNull(output).since(nanoTime));
      threads.put(tid, added);
      schedule.add(added);
    }
  }

  private void write(WallThread thread, long since, int stack, String label) {
    Output out = requireNonNull(output);
    int name = out.threadId(Output.nameOf(thread.thread));
    out.writer.wallState(since, thread.tid, name, stack, out.labelId(label));
    thread.stack = stack;
    thread.label = label;
  }

  private static String labelOf(Set<Threads.State> state) {
    if (state.contains(Threads.State.BLOCKED_ON_MONITOR_ENTER)) {
      return "blocked on a monitor";
    } else if (state.contains(Threads.State.SLEEPING)) {
      return "sleeping";
    } else if (state.contains(Threads.State.IN_OBJECT_WAIT)) {
      return "waiting in Object.wait";
    } else if (state.contains(Threads.State.WAITING)) {
      return "parked";
    }
    return state.contains(Threads.State.IN_NATIVE) ? "in native code, such as I/O" : RUNNING;
  }
}

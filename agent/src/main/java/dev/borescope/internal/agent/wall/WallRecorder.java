package dev.borescope.internal.agent.wall;

import static dev.borescope.internal.model.ThreadStates.RUNNING;
import static java.util.Objects.requireNonNull;

import dev.borescope.internal.agent.core.JavaStates;
import dev.borescope.internal.agent.core.Measurements;
import dev.borescope.internal.agent.core.NativeStacks;
import dev.borescope.internal.agent.core.OtherStacks;
import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.Recorder;
import dev.borescope.internal.agent.core.RingReader;
import dev.borescope.internal.agent.core.WeakThread;
import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.agent.platform.PlatformThreads;
import dev.borescope.internal.jvmti.Environment;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.ThreadStates;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.RawSample;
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
 * Samples every thread by elapsed time. A carrier's time goes to the virtual thread that it runs. A
 * thread that has not moved costs one read of its clock, and is neither walked nor written again.
 * Only one that is running is ever signalled.
 */
public final class WallRecorder
    implements Recorder, Listener<DirectEvent.ThreadStart>, RingReader.Receiver, Schedule.Looker {
  /**
   * If a tick is this late, as in a full heap, one look cannot stand for the time since the last.
   */
  private static final long GAP_NANOS = 1_000_000_000;

  /** A thread that used less around one long pause stood still. */
  private static final long STILL_CPU_NANOS = 20_000_000;

  private final Jvmti jvmti = Environment.open("borescope");
  private final Threads jvmThreads = jvmti.threads();
  private long intervalNanos;
  private long nextIntervalNanos;
  private Schedule schedule = new Schedule();
  private final Map<Integer, WallThread> threads = new HashMap<>();
  private final Queue<Start> starts = new ConcurrentLinkedQueue<>();
  private boolean usesWalker;
  private @Nullable Output output;
  private @Nullable RunningStacks running;
  private @Nullable UnmountedThreads unmounted;
  private boolean looksForVirtualThreads = Runtime.version().feature() >= 21;
  private long tick;

  /** One after the first segment: another's files may end sooner than an interval. */
  private long earliestTick;

  private long lostEvents;

  /** {@link Output#restedNanos} at the last tick. */
  private long restedNanos;

  /** The {@link System#nanoTime} at which every recorder had started, or zero until then. */
  private volatile long startedAt;

  private record Start(WeakThread thread, int tid, long nanoTime) {}

  public WallRecorder(long intervalNanos, Measurements measurements) {
    this.intervalNanos = intervalNanos;
    nextIntervalNanos = intervalNanos;
    usesWalker = measurements.usesWalker();
    // Ends are found by looking: on JDK 21 that event makes virtual threads ten times slower.
    jvmti.events().subscribe(DirectEvent.ThreadStart.class, this);
  }

  /** Runs on the application's threads as they start. */
  @Override
  public void onEvent(DirectEvent.ThreadStart event) {
    starts.add(new Start(new WeakThread(event.thread()), Linux.tid(), System.nanoTime()));
  }

  @Override
  public List<Kind> kinds() {
    return List.of(Kind.WALL);
  }

  @Override
  public void started() {
    startedAt = System.nanoTime();
  }

  @Override
  public void begin(Output output) {
    this.output = output;
    restedNanos = output.restedNanos();
    running = usesWalker ? new RunningStacks(output) : null;
    looksForVirtualThreads &= usesWalker;
    output.writer.property(Bore.intervalKey(Kind.WALL), Long.toString(intervalNanos));
    output.describeSampler(Kind.WALL);
    output.ring.sendWallSamplesTo(this);
    // The agent's start is not the application's time, and may be too long for one look to cover.
    long from = startedAt;
    addLiving(from == 0 ? System.nanoTime() : from);
  }

  @Override
  public long drain() {
    long previous = tick;
    long now = requireNonNull(output).since(System.nanoTime()) / intervalNanos;
    now = Math.max(earliestTick, now);
    if (now > previous) {
      addStarted();
      checkSignal();
      markGap(now);
      sampleUnmounted(now, false);
      schedule.run(previous, now, threads.values(), this);
      tick = now;
      restedNanos = output.restedNanos();
    }
    return (tick + 1) * intervalNanos - output.since(System.nanoTime());
  }

  private void sampleUnmounted(long now, boolean isLast) {
    Output out = requireNonNull(output);
    if (looksForVirtualThreads && OtherStacks.hasVirtualThreads()) {
      unmounted = UnmountedThreads.create(out, tick * intervalNanos);
      looksForVirtualThreads = false;
    }
    if (unmounted == null) {
      return;
    }
    // One look cannot stand for the time that a full heap has taken.
    if (out.restedNanos() != restedNanos && (now - tick) * intervalNanos > GAP_NANOS) {
      unmounted.skipTo((now - 1) * intervalNanos);
    }
    unmounted.sample(now * intervalNanos, intervalNanos, isLast);
  }

  @Override
  public void look(WallThread thread, long sinceTick) {
    Thread javaThread = thread.thread.get();
    Thread.State state =
        javaThread == null ? Thread.State.TERMINATED : JavaStates.of(javaThread, jvmThreads);
    if (javaThread == null || state == Thread.State.TERMINATED) {
      end(thread, sinceTick * intervalNanos);
      return;
    }
    if (unmounted != null) {
      thread.lookedAt = unmounted.sampleScopesOf(javaThread, thread.lookedAt);
    }
    long cpuNanos = Linux.threadCpuNanos(thread.tid);
    // A thread that is notified changes its state without running.
    boolean moved = cpuNanos != thread.cpuNanos || state != thread.state;
    if (cpuNanos != Linux.GONE
        && (moved || thread.hasLostRequest(requireNonNull(output), javaThread))) {
      try {
        boolean seen = ask(thread, javaThread, cpuNanos, sinceTick * intervalNanos);
        thread.cpuNanos = seen ? cpuNanos : WallThread.NO_READING;
      } catch (JvmtiException ending) {
        return;
      }
      thread.state = state;
      thread.moved = true;
    }
    thread.writeAnswered(requireNonNull(output));
  }

  @Override
  public void sampled(RawSample sample, int stack) {
    WallThread thread = threads.get(sample.tid());
    if (thread != null) {
      thread.answer(sample, stack, requireNonNull(output).contextOf(sample.context()));
      thread.writeAnswered(requireNonNull(output));
    }
  }

  @Override
  public void endFile() {
    requireNonNull(output).collect();
    finish();
  }

  @Override
  public Recorder adapt(List<AgentOptions> wishes) {
    nextIntervalNanos = Recorder.finestInterval(wishes);
    return this;
  }

  /** Each thread is seen afresh, and what that finds holds from the file's start. */
  @Override
  public void beginFile() {
    schedule = new Schedule();
    tick = 0;
    earliestTick = 1;
    intervalNanos = nextIntervalNanos;
    if (unmounted != null) {
      unmounted.skipTo(0);
    }
    for (Map.Entry<Integer, WallThread> entry : threads.entrySet()) {
      WallThread old = entry.getValue();
      old.stopTimer();
      entry.setValue(old.afresh());
    }
  }

  @Override
  public void stop() {
    jvmti.close();
    for (WallThread thread : threads.values()) {
      thread.stopTimer();
    }
  }

  /** Each thread's last state lasts until the file's end. */
  @Override
  public void finish() {
    long now = requireNonNull(output).since(System.nanoTime()) / intervalNanos;
    markGap(now);
    if (unmounted != null) {
      sampleUnmounted(now, true);
    }
    for (WallThread thread : threads.values()) {
      thread.writeAll(requireNonNull(output));
    }
  }

  /** Returns false if the thread must be asked again, even if it does not move. */
  private boolean ask(WallThread thread, Thread javaThread, long cpuNanos, long since) {
    Output out = requireNonNull(output);
    long now = System.nanoTime();
    String label = labelOf(jvmThreads.state(javaThread));
    if (!usesWalker) {
      Look look = thread.newLook(label, since, now);
      look.stack = out.threadStacks().of(javaThread);
      look.context = out.contextOf(javaThread);
      thread.add(look, cpuNanos);
      return true;
    }
    int outcome = OtherStacks.sample(javaThread, thread.tid, cpuNanos);
    if (outcome == OtherStacks.ENDED) {
      return false;
    } else if (outcome == OtherStacks.RUNNING) {
      label = RUNNING;
    } else if (PlatformThreads.isCarrier(javaThread)
        && javaThread.getState() == Thread.State.RUNNABLE) {
      // JVMTI says that a carrier waits whenever it runs a virtual thread.
      label = outcome == OtherStacks.WALKED_IN_NATIVE ? ThreadStates.IN_NATIVE : RUNNING;
    }
    if (outcome == OtherStacks.WALKED_WHILE_BLOCKED && label.equals(RUNNING)) {
      label = ThreadStates.IN_JVM;
    }
    Look look = thread.newLook(label, since, now);
    if (outcome == OtherStacks.RUNNING) {
      requireNonNull(running).sample(thread, javaThread, cpuNanos, look);
    } else if (outcome == OtherStacks.RING_FULL) {
      look.stack = out.stacks.missed();
    }
    thread.add(look, cpuNanos);
    return outcome != OtherStacks.RING_FULL;
  }

  private void checkSignal() {
    if (usesWalker && !NativeStacks.ownsSignal()) {
      for (WallThread thread : threads.values()) {
        thread.stopTimer();
        thread.cpuNanos = WallThread.NO_READING;
      }
      requireNonNull(output)
          .note(
              Kind.WALL,
              "Other code took the sampler's signal, so later stacks are from safepoints.");
      usesWalker = false;
    }
  }

  /** Marks the time between the last tick and this one, if that was long. */
  private void markGap(long now) {
    long from = tick * intervalNanos;
    long to = (now - 1) * intervalNanos;
    if (to - from <= GAP_NANOS) {
      return;
    }
    // Between a full heap's many collections a thread can go far on very little CPU.
    boolean heapWasFull = requireNonNull(output).restedNanos() != restedNanos;
    for (WallThread thread : threads.values()) {
      long cpuNanos = Linux.threadCpuNanos(thread.tid);
      boolean mayHaveMoved =
          heapWasFull
              ? cpuNanos > thread.cpuNanos
              : thread.cpuNanos != WallThread.NO_READING
                  && cpuNanos - thread.cpuNanos > STILL_CPU_NANOS;
      if (mayHaveMoved && thread.knownUntil < to) {
        Look gap = thread.newLook(ThreadStates.UNKNOWN, from, System.nanoTime());
        gap.stack = requireNonNull(output).stacks.missed();
        thread.add(gap, cpuNanos);
        thread.knownUntil = to;
      }
    }
  }

  private void addLiving(long nanoTime) {
    for (Thread thread : jvmThreads.all()) {
      OptionalInt tid = jvmThreads.osThreadId(thread);
      if (tid.isPresent()) {
        add(new Start(new WeakThread(thread), tid.getAsInt(), nanoTime));
      }
    }
  }

  private void addStarted() {
    for (Start start; (start = starts.peek()) != null; starts.remove()) {
      add(start);
    }
    // A full heap keeps events from us.
    long lost = jvmti.events().lostCount();
    if (lost != lostEvents) {
      addLiving(System.nanoTime());
      lostEvents = lost;
    }
  }

  private void add(Start start) {
    Thread thread = start.thread().get();
    long time = requireNonNull(output).since(start.nanoTime());
    WallThread known = threads.get(start.tid());
    if (thread == null || !thread.isAlive() || (known != null && known.thread.refersTo(thread))) {
      return;
    }
    // A kernel thread can be one Java thread after another.
    if (known != null) {
      end(known, time);
    }
    // The agent's own threads would only show it waiting for its next tick.
    if (!Output.isOwnThread(thread)) {
      WallThread added = new WallThread(start.thread(), start.tid(), time);
      threads.put(start.tid(), added);
      schedule.add(added);
    }
  }

  private void end(WallThread thread, long time) {
    if (thread.equals(threads.get(thread.tid))) {
      thread.stopTimer();
      thread.writeEnd(requireNonNull(output), time);
      threads.remove(thread.tid);
    }
  }

  private static String labelOf(Set<Threads.State> state) {
    if (state.contains(Threads.State.BLOCKED_ON_MONITOR_ENTER)) {
      return ThreadStates.BLOCKED;
    } else if (state.contains(Threads.State.SLEEPING)) {
      return ThreadStates.SLEEPING;
    } else if (state.contains(Threads.State.IN_OBJECT_WAIT)) {
      return ThreadStates.IN_WAIT;
    } else if (state.contains(Threads.State.WAITING)) {
      return ThreadStates.PARKED;
    }
    return state.contains(Threads.State.IN_NATIVE) ? ThreadStates.IN_NATIVE : RUNNING;
  }
}

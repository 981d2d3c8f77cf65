package dev.borescope.internal.agent.cpu;

import dev.borescope.internal.agent.Messages;
import dev.borescope.internal.agent.Recorder;
import dev.borescope.internal.agent.StartTime;
import dev.borescope.internal.agent.os.Linux;
import dev.borescope.internal.jvmti.Environment;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreWriter;
import dev.borescope.jvmti.Capability;
import dev.borescope.jvmti.DirectEvent;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.Listener;
import java.io.IOException;
import java.util.HashSet;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Samples every thread's CPU time: by timers where the walker knows the JVM, else through JVMTI.
 */
public final class CpuRecorder implements Recorder, Listener<DirectEvent> {
  /** Looking for threads waits this many times as long as it took, whatever their number. */
  private static final int DISCOVERY_REST_FACTOR = 500;

  private static final long MIN_DISCOVERY_REST_NANOS = 15_000_000;
  private static final long MAX_DISCOVERY_REST_NANOS = 5_000_000_000L;

  private final Jvmti jvmti = Environment.open("borescope");
  private final long intervalNanos;
  private final ThreadTable threads;

  /** Why the timers cannot be used, or null if they are. */
  private final @Nullable String obstacle;

  private final Set<String> notes = new HashSet<>();
  private @Nullable SampleWriter samples;
  private @Nullable StackSource source;
  private long nextDiscovery = System.nanoTime();

  /** Starts to sample the calling thread and any that start from now on. */
  public CpuRecorder(long intervalNanos, boolean jvmtiRequested) {
    this.intervalNanos = intervalNanos;
    Thread current = Thread.currentThread();
    obstacle = jvmtiRequested ? "cpu=jvmti was given" : NativeSampler.prepare(current);
    threads = new ThreadTable(intervalNanos, obstacle == null);
    if (obstacle == null && !NativeSampler.keepsAllDebugInfo()) {
      jvmti.addCapabilities(Capability.GENERATE_COMPILED_METHOD_LOAD_EVENTS);
      jvmti.events().keepPreciseDebugInfo();
    }
    jvmti.events().subscribe(DirectEvent.ThreadStart.class, this);
    jvmti.events().subscribe(DirectEvent.ThreadEnd.class, this);
    threads.add(Linux.tid(), true).started(current);
  }

  /** Runs on the application's threads as they start and end. */
  @Override
  public void onEvent(DirectEvent event) {
    SampledThread thread = threads.add(Linux.tid(), false);
    if (event instanceof DirectEvent.ThreadStart start) {
      thread.started(start.thread());
    } else if (event instanceof DirectEvent.ThreadEnd end) {
      thread.ended(end.thread());
    }
  }

  @Override
  public void begin(BoreWriter writer, int descriptor, StartTime start) {
    writer.property(Bore.CPU_INTERVAL, Long.toString(intervalNanos));
    writer.property(Bore.CPU_SAMPLER, obstacle == null ? Bore.TIMER_SAMPLER : Bore.JVMTI_SAMPLER);
    writer.flush();
    samples = new SampleWriter(writer, start.nanoTime());
    if (obstacle == null) {
      source = new SignalStacks(threads, samples);
      if (!NativeSampler.startRescue(descriptor, start.nanoTime(), start.processCpuNanos())) {
        note("No thread could be started to save samples during long pauses.");
      }
    } else {
      source = new JvmtiStacks(jvmti, threads, samples, intervalNanos);
      note("Stacks were taken through JVMTI, because " + obstacle + ".");
    }
    discover(true);
    for (Thread thread : jvmti.threads().all()) {
      OptionalInt tid = jvmti.threads().osThreadId(thread);
      if (tid.isPresent()) {
        threads.add(tid.getAsInt(), true).foundRunning(thread);
      }
    }
  }

  @Override
  public long drain() {
    // A thread is marked as gone before the ring is emptied, so that none of its samples is left.
    if (System.nanoTime() - nextDiscovery >= 0) {
      discover(false);
    }
    long waitNanos = Objects.requireNonNull(source).collect();
    SampleWriter writer = Objects.requireNonNull(samples);
    for (SampledThread thread : threads.all()) {
      writer.bringUpToDate(thread);
      if (thread.gone) {
        threads.remove(thread);
      }
    }
    checkTimers();
    return waitNanos;
  }

  @Override
  public void stop() {
    threads.stop();
    if (obstacle == null) {
      NativeSampler.stopRescue();
    }
    jvmti.close();
  }

  @Override
  public void finish() {
    if (obstacle == null) {
      Objects.requireNonNull(source).collect();
    }
    // Timers have stopped, so a native thread that was never seen is only counted.
    discover(false);
    for (SampledThread thread : threads.all()) {
      thread.readClock();
      Objects.requireNonNull(samples).settle(thread, thread.samplesDue());
    }
  }

  @Override
  public long costNanos() {
    return obstacle == null ? NativeSampler.handlerNanos() : 0;
  }

  private void discover(boolean predatesRecording) {
    long before = Linux.threadCpuNanos(Linux.tid());
    try {
      threads.discover(predatesRecording);
    } catch (IOException e) {
      note(
          "Native threads may be missing: /proc/self/task was unreadable ("
              + e.getMessage()
              + ").");
    }
    long rest = DISCOVERY_REST_FACTOR * (Linux.threadCpuNanos(Linux.tid()) - before);
    nextDiscovery =
        System.nanoTime()
            + Math.min(MAX_DISCOVERY_REST_NANOS, Math.max(MIN_DISCOVERY_REST_NANOS, rest));
  }

  private void checkTimers() {
    if (threads.timerRefused()) {
      note(
          "The kernel refused a timer for some threads, whose time shows as not sampled. Raise"
              + " ulimit -i.");
    }
    if (obstacle == null && !NativeSampler.ownsSignal()) {
      threads.stop();
      if (note("Other code took the timers' signal, so later time shows as not sampled.")) {
        Messages.print("other code took the timers' signal; use cpu=jvmti with this application");
      }
    }
  }

  /** Writes a note once. Returns whether it is new. */
  private boolean note(String sentence) {
    if (notes.contains(sentence)) {
      return false;
    }
    Objects.requireNonNull(samples).writer.note(sentence);
    return notes.add(sentence);
  }
}

package dev.borescope.internal.agent.cpu;

import dev.borescope.internal.recording.FrameKind;
import dev.borescope.internal.recording.Method;
import dev.borescope.internal.recording.bore.RawSamples;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The fallback: watches threads' CPU clocks, and asks JVMTI for the stack of each that is owed a
 * sample. A thread answers at its next safepoint poll, so time goes to the method that holds it.
 */
final class JvmtiStacks implements StackSource {
  private static final int MAX_FRAMES = 2048;
  private static final int MAX_METHODS = 8192;

  /** A round over the clocks waits at least this many times as long as it took. */
  private static final int REST_FACTOR = 20;

  private static final long MAX_WAIT_NANOS = 200_000_000;

  private final Jvmti jvmti;
  private final ThreadTable threads;
  private final SampleWriter samples;
  private final long intervalNanos;
  private final Map<Method, Long> keys = new HashMap<>();
  private final long[] frames = new long[MAX_FRAMES + 1];

  JvmtiStacks(Jvmti jvmti, ThreadTable threads, SampleWriter samples, long intervalNanos) {
    this.jvmti = jvmti;
    this.threads = threads;
    this.samples = samples;
    this.intervalNanos = intervalNanos;
  }

  @Override
  public long collect() {
    long start = System.nanoTime();
    for (SampledThread thread : threads.all()) {
      thread.readClock();
    }
    long restNanos = REST_FACTOR * (System.nanoTime() - start);
    for (SampledThread thread : threads.all()) {
      if (thread.samplesDue() > thread.samplesWritten) {
        sample(thread);
      }
    }
    return Math.min(MAX_WAIT_NANOS, Math.max(intervalNanos, restNanos));
  }

  private void sample(SampledThread thread) {
    long owed = thread.samplesDue() - thread.samplesWritten;
    Thread javaThread = thread.javaThread();
    if (javaThread == null) {
      if (!thread.hasRunJava()) {
        samples.write(System.nanoTime(), thread, StackTable.EMPTY, owed);
      }
      return;
    }
    // The stack of a thread that now waits did not use the time, so the debt stands until it runs.
    if (!KernelThreads.isRunning(thread.tid)) {
      return;
    }
    try {
      List<Location> trace = jvmti.stacks().trace(javaThread, MAX_FRAMES + 1);
      for (int depth = 0; depth < trace.size(); depth++) {
        frames[depth] = depth < MAX_FRAMES ? frameOf(trace.get(depth)) : RawSamples.TOO_DEEP;
      }
      int stack = samples.stacks.stackOf(frames, 0, trace.size());
      samples.write(System.nanoTime(), thread, stack, owed);
    } catch (JvmtiException endedOrUnloaded) {
      // The debt stands, and is written as missed if the thread never runs again.
    }
  }

  private long frameOf(Location location) {
    JvmMethod found = location.method();
    Method method =
        new Method(
            found.declaringClass().getName(),
            found.name(),
            found.descriptor(),
            found.sourceFile().orElse(""));
    Long key = keys.get(method);
    if (key == null) {
      if (keys.size() >= MAX_METHODS) {
        keys.clear();
      }
      key = samples.stacks.describe(method);
      keys.put(method, key);
    }
    return location.bytecodeIndex() < 0
        ? RawSamples.frame(key, 0, FrameKind.NATIVE_METHOD)
        : RawSamples.frame(key, Math.max(0, location.lineNumber()), FrameKind.JAVA);
  }
}

package dev.borescope.internal.agent.cpu;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.StackTable;
import dev.borescope.internal.agent.platform.KernelThreads;
import dev.borescope.jvmti.JvmtiException;

/**
 * The fallback: watches threads' CPU clocks, and asks JVMTI for the stack of each that is owed a
 * sample. A thread answers at its next safepoint poll, so time goes to the method that holds it.
 */
final class ClockWatcher {
  /** A round over the clocks waits at least this many times as long as it took. */
  private static final int REST_FACTOR = 20;

  private final ThreadTable threads;
  private final Output output;
  private final SampleWriter samples;
  private final long intervalNanos;

  ClockWatcher(ThreadTable threads, Output output, SampleWriter samples, long intervalNanos) {
    this.threads = threads;
    this.output = output;
    this.samples = samples;
    this.intervalNanos = intervalNanos;
  }

  /** Returns how many nanoseconds the next round can wait. */
  long takeSamples() {
    long start = System.nanoTime();
    for (SampledThread thread : threads.all()) {
      thread.readClock();
    }
    long restNanos = REST_FACTOR * (System.nanoTime() - start);
    for (SampledThread thread : threads.all()) {
      if (thread.hasTimer()) {
        continue;
      }
      samples.bringUpToDate(thread);
      if (thread.samplesDue() > thread.samplesWritten) {
        sample(thread);
      }
    }
    return Math.max(intervalNanos, restNanos);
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
      samples.writeSeen(thread, javaThread, output.threadStacks().of(javaThread), owed);
    } catch (JvmtiException endedOrUnloaded) {
      // The debt stands, and is written as missed if the thread never runs again.
    }
  }
}

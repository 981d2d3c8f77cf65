package dev.borescope.internal.agent.wall;

import dev.borescope.internal.agent.core.CpuTimers;
import dev.borescope.internal.agent.core.OtherStacks;
import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.platform.PlatformThreads;
import dev.borescope.internal.model.Kind;

/**
 * Gets the stack of a thread that is running Java code. A signal sent now could arrive just as the
 * thread enters a system call, and make that fail. So a timer on the thread's CPU clock sends it at
 * the kernel's next tick. JVMTI serves where that cannot.
 */
final class RunningStacks {
  /** A thread that has used less may well end before a tick finds it. */
  private static final long SHORT_THREAD_NANOS = 20_000_000;

  /**
   * Ten of the longest ticks. A thread that uses this much without answering has lost its signal.
   */
  private static final long OVERDUE_NANOS = 100_000_000;

  /**
   * JVMTI waits until the thread has a CPU. Short threads may take a tenth of our time that way.
   */
  private static final int REST_FACTOR = 10;

  private final Output output;
  private final boolean loopsPoll = OtherStacks.loopsPoll();
  private long restsUntil = System.nanoTime();

  RunningStacks(Output output) {
    this.output = output;
  }

  /** Gives the look its stack, or has it wait for the thread's timer. */
  void sample(WallThread thread, Thread javaThread, long cpuNanos, Look look) {
    long start = System.nanoTime();
    // JVMTI would give a carrier's own frames, and not those of the thread that it runs.
    boolean isShort = cpuNanos < SHORT_THREAD_NANOS && !PlatformThreads.isCarrier(javaThread);
    if (isShort && loopsPoll && start - restsUntil >= 0 && !output.threadStacks().pausesAll()) {
      askJvmti(thread, javaThread, look);
      restsUntil = start + REST_FACTOR * (System.nanoTime() - start);
      return;
    }
    thread.timer = CpuTimers.atNextTick(thread.tid, thread.timer);
    if (thread.timer == CpuTimers.NONE) {
      // This throws if the reason is that the thread has ended.
      askJvmti(thread, javaThread, look);
      output.note(
          Kind.WALL,
          "The kernel refused a timer for some threads, so their stacks in Java code are from"
              + " safepoints. Raise ulimit -i.");
    } else if (hasLostSignal(thread, cpuNanos)) {
      askJvmti(thread, javaThread, look);
      output.note(
          Kind.WALL,
          "Some threads did not answer the sampler's signal, so their stacks in Java code are from"
              + " safepoints. Native code may have blocked it.");
    } else {
      look.awaitsTimer = true;
    }
  }

  /** It takes two looks, since at the first the answer may be waiting in the ring. */
  private static boolean hasLostSignal(WallThread thread, long cpuNanos) {
    if (thread.askedAtCpuNanos == WallThread.NO_READING) {
      thread.askedAtCpuNanos = cpuNanos;
    }
    boolean wasOverdue = thread.overdue;
    thread.overdue = cpuNanos - thread.askedAtCpuNanos > OVERDUE_NANOS;
    return wasOverdue;
  }

  private void askJvmti(WallThread thread, Thread javaThread, Look look) {
    look.stack = output.threadStacks().of(javaThread);
    look.context = output.contextOf(javaThread);
    // It was in Java code until it answered, however long it waited for a CPU.
    thread.knownUntil = output.since(System.nanoTime());
  }
}

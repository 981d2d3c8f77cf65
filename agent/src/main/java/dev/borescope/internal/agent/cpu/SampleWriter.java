package dev.borescope.internal.agent.cpu;

import dev.borescope.internal.agent.stacks.Output;

/** Writes samples under their threads' names, and keeps each thread's account. */
final class SampleWriter {
  private final Output output;

  SampleWriter(Output output) {
    this.output = output;
  }

  void write(long nanoTime, SampledThread thread, int stack, long weight) {
    name(thread, nanoTime);
    int written = (int) Math.min(weight, Integer.MAX_VALUE);
    output.writer.cpuSample(output.since(nanoTime), thread.tid, stack, written);
    thread.samplesWritten += written;
  }

  /** Writes what is certain to be missed, and names a living thread for any rescued samples. */
  void bringUpToDate(SampledThread thread) {
    if (thread.gone) {
      settle(thread, thread.samplesDue());
      return;
    }
    long early = thread.dueBeforeTimer;
    if (early > 0) {
      write(System.nanoTime(), thread, output.stacks.missed(), early);
      thread.dueBeforeTimer = 0;
    } else if (thread.writtenName == null) {
      name(thread, System.nanoTime());
    }
  }

  /** Writes as missed whatever the thread's samples so far fall short of {@code due}. */
  void settle(SampledThread thread, long due) {
    if (due > thread.samplesWritten) {
      write(System.nanoTime(), thread, output.stacks.missed(), due - thread.samplesWritten);
    }
  }

  private void name(SampledThread thread, long nanoTime) {
    String name = thread.nameAt(nanoTime);
    if (!name.equals(thread.writtenName)) {
      output.writer.thread(thread.tid, name);
      thread.writtenName = name;
    }
  }
}

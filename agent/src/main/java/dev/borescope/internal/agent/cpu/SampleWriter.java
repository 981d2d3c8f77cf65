package dev.borescope.internal.agent.cpu;

import dev.borescope.internal.recording.bore.BoreWriter;

/** Writes samples under their threads' names, and keeps each thread's account. */
final class SampleWriter {
  final BoreWriter writer;
  final StackTable stacks;
  private final long startNanoTime;

  SampleWriter(BoreWriter writer, long startNanoTime) {
    this.writer = writer;
    this.stacks = new StackTable(writer);
    this.startNanoTime = startNanoTime;
  }

  void write(long nanoTime, SampledThread thread, int stack, long weight) {
    name(thread, nanoTime);
    int written = (int) Math.min(weight, Integer.MAX_VALUE);
    writer.cpuSample(Math.max(0, nanoTime - startNanoTime), thread.tid, stack, written);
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
      write(System.nanoTime(), thread, stacks.missed(), early);
      thread.dueBeforeTimer = 0;
    } else if (thread.writtenName == null) {
      name(thread, System.nanoTime());
    }
  }

  /** Writes as missed whatever the thread's samples so far fall short of {@code due}. */
  void settle(SampledThread thread, long due) {
    if (due > thread.samplesWritten) {
      write(System.nanoTime(), thread, stacks.missed(), due - thread.samplesWritten);
    }
  }

  private void name(SampledThread thread, long nanoTime) {
    String name = thread.nameAt(nanoTime);
    if (!name.equals(thread.writtenName)) {
      writer.thread(thread.tid, name);
      thread.writtenName = name;
    }
  }
}

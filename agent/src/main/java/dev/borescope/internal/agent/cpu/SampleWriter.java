package dev.borescope.internal.agent.cpu;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Sample;

/** Writes samples under their threads' names, and keeps each thread's account. */
final class SampleWriter implements TickAccount.Sink {
  private final Output output;
  private final long intervalNanos;

  SampleWriter(Output output, long intervalNanos) {
    this.intervalNanos = intervalNanos;
    this.output = output;
  }

  void write(long nanoTime, SampledThread thread, int stack, long weight) {
    write(
        nanoTime, thread, new TickAccount.Owner(thread.identityAt(nanoTime), null), stack, weight);
  }

  /** For a stack that has just been taken from outside. */
  void writeSeen(SampledThread thread, Thread javaThread, int stack, long weight) {
    long now = System.nanoTime();
    write(
        now,
        thread,
        new TickAccount.Owner(thread.identityAt(now), output.contextOf(javaThread)),
        stack,
        weight);
  }

  @Override
  public void write(
      long nanoTime, SampledThread thread, TickAccount.Owner owner, int stack, long weight) {
    output.write(
        new Sample(
            Kind.CPU,
            output.since(nanoTime),
            owner.identity(),
            stack,
            LabelSet.EMPTY,
            weight,
            weight * intervalNanos),
        owner.context());
    thread.samplesWritten += weight;
  }

  /** Writes what a thread's timer gave at the usual interval. */
  void writeSignals(
      long nanoTime, SampledThread thread, TickAccount.Owner owner, int stack, int signals) {
    long weight = signals;
    if (thread.writtenAhead) {
      thread.readClock();
      weight = Math.min(weight, thread.samplesDue() - thread.samplesWritten);
    }
    if (weight > 0) {
      write(nanoTime, thread, owner, stack, weight);
    }
    thread.writtenAhead = false;
  }

  int missed() {
    return output.stacks.missed();
  }

  /** Writes what is certain to be missed, and names a living thread for any rescued samples. */
  void bringUpToDate(SampledThread thread) {
    long early = thread.dueBeforeTimer;
    if (early > 0) {
      write(System.nanoTime(), thread, output.stacks.missed(), early);
      thread.dueBeforeTimer = 0;
    } else if (!thread.isNamed && !thread.gone) {
      output.writer.thread(thread.identityAt(System.nanoTime()));
      thread.isNamed = true;
    }
  }

  /** Writes as missed whatever the thread's samples so far fall short of {@code due}. */
  void settle(SampledThread thread, long due) {
    if (due > thread.samplesWritten) {
      write(System.nanoTime(), thread, output.stacks.missed(), due - thread.samplesWritten);
      thread.writtenAhead = true;
    }
  }
}

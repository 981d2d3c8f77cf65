package dev.borescope.internal.agent.cpu;

import dev.borescope.internal.agent.core.SampleContext;
import dev.borescope.internal.model.ThreadIdentity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * CPU time that clocks have shown, and the stacks that ticks caught meanwhile. Ticks fall evenly on
 * running code, so each stack is worth the same. Time therefore goes to those that have had least.
 */
final class TickAccount {
  /** Enough for their level to be steady. */
  private static final int TICKS_KEPT = 64;

  private static final Comparator<Tick> LEAST_PAID_FIRST =
      new Comparator<>() {
        @Override
        public int compare(Tick one, Tick other) {
          return Long.compare(one.paidNanos, other.paidNanos);
        }
      };

  private final List<Tick> ticks = new ArrayList<>();
  private final long intervalNanos;
  private long owedNanos;

  /** What has been paid beyond whole samples. It starts at a random phase, so rounding is fair. */
  private long carryNanos;

  /** Whom a kernel thread was running, and what for. */
  record Owner(ThreadIdentity identity, @Nullable SampleContext context) {}

  /** Takes whole samples. */
  interface Sink {
    void write(long nanoTime, SampledThread thread, Owner owner, int stack, long weight);
  }

  private static final class Tick implements Comparable<Tick> {
    final long nanoTime;
    final SampledThread thread;
    final Owner owner;
    final int stack;

    /** A stack stands for several if they passed in one system call. */
    final int count;

    /** For each of them. */
    long paidNanos;

    Tick(long nanoTime, SampledThread thread, Owner owner, int stack, int count) {
      this.owner = owner;
      this.count = Math.max(1, count);
      this.nanoTime = nanoTime;
      this.thread = thread;
      this.stack = stack;
    }

    @Override
    public int compareTo(Tick other) {
      return Integer.compare(stack, other.stack);
    }
  }

  TickAccount(long intervalNanos, long phaseNanos) {
    this.intervalNanos = intervalNanos;
    this.carryNanos = phaseNanos;
  }

  void addTick(long nanoTime, SampledThread thread, Owner owner, int stack, int count) {
    ticks.add(new Tick(nanoTime, thread, owner, stack, count));
  }

  void addTime(long nanos) {
    owedNanos += nanos;
  }

  /** Leaves the other account empty. */
  void takeOver(TickAccount other) {
    ticks.addAll(other.ticks);
    other.ticks.clear();
    owedNanos += other.owedNanos;
    other.owedNanos = 0;
  }

  /** Shares out what is owed, but brings no tick above {@code limitNanos}. */
  void pay(long limitNanos, Sink sink) {
    if (owedNanos > 0 && !ticks.isEmpty()) {
      long level = Math.min(limitNanos, level());
      Tick[] byStack = ticks.toArray(new Tick[0]);
      // With equal stacks side by side, rounding moves at most one sample from each.
      Arrays.sort(byStack);
      for (Tick tick : byStack) {
        long nanos = Math.max(0, Math.min(owedNanos, (level - tick.paidNanos) * tick.count));
        spend(nanos, tick, sink);
        tick.paidNanos += nanos / tick.count;
      }
    }
    if (ticks.size() > TICKS_KEPT) {
      ticks.subList(0, ticks.size() - TICKS_KEPT).clear();
    }
  }

  /** Gives what is owed beyond {@code keptNanos} to one stack, which no tick caught. */
  void writeOff(long keptNanos, SampledThread thread, int stack, Sink sink) {
    if (owedNanos > keptNanos) {
      long now = System.nanoTime();
      spend(
          owedNanos - keptNanos,
          new Tick(now, thread, new Owner(thread.identityAt(now), null), stack, 1),
          sink);
    }
  }

  /** For a new file, in which their stacks have no numbers. */
  void forgetTicks() {
    ticks.clear();
  }

  /** Changes nothing if the sink throws. */
  private void spend(long nanos, Tick tick, Sink sink) {
    long weight = (carryNanos + nanos) / intervalNanos;
    if (weight > 0) {
      sink.write(tick.nanoTime, tick.thread, tick.owner, tick.stack, weight);
    }
    carryNanos = (carryNanos + nanos) % intervalNanos;
    owedNanos -= nanos;
  }

  /** The level to which what is owed would raise the ticks that have had least. */
  private long level() {
    Tick[] sorted = ticks.toArray(new Tick[0]);
    Arrays.sort(sorted, LEAST_PAID_FIRST);
    long sum = owedNanos;
    long raised = 0;
    for (Tick tick : sorted) {
      if (raised > 0 && sum / raised <= tick.paidNanos) {
        break;
      }
      sum += tick.paidNanos * tick.count;
      raised += tick.count;
    }
    return (sum + raised - 1) / raised;
  }
}

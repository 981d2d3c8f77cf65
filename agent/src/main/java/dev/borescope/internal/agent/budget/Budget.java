package dev.borescope.internal.agent.budget;

import dev.borescope.internal.agent.core.StartTime;
import dev.borescope.internal.agent.platform.AgentThreads;
import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.memory.Headroom;
import dev.borescope.internal.options.values.Shares;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the probes of one recording within a share of the process's CPU time, by switching off the
 * costliest. It has a thread of its own, which a slow or full disk does not hold up.
 */
public final class Budget implements Runnable {
  private static final long PERIOD_NANOS = 500_000_000;

  /** A process counts as using at least this fraction of a CPU, so an idle one keeps its probes. */
  private static final int IDLE_DIVISOR = 10;

  /** Fewer say too little about a probe's cost. */
  private static final int MIN_SAMPLES = 8;

  private static final double MILLION = 1e6;

  /** The costliest sorts first. */
  private record Spender(Probes owner, Meter.Cost cost) implements Comparable<Spender> {
    @Override
    public int compareTo(Spender other) {
      return Long.compare(other.cost.nanos(), cost.nanos());
    }
  }

  /** Those that are published and not closed. Guarded by itself. */
  private static final List<Budget> RUNNING = new ArrayList<>();

  private final long partsPerMillion;
  private long startNanoTime;
  private final List<Probes> owners = new ArrayList<>();
  private final List<Removals> removals = new ArrayList<>();
  private final Thread thread = AgentThreads.create(this, "borescope budget");
  private final Headroom headroom = new Headroom();
  private volatile boolean closed;

  public Budget(long partsPerMillion) {
    this.partsPerMillion = partsPerMillion;
  }

  /** The smallest share that is being kept to now, or zero if there is none. */
  public static long strictest() {
    long least = 0;
    synchronized (RUNNING) {
      for (Budget budget : RUNNING) {
        least = least == 0 ? budget.partsPerMillion : Math.min(least, budget.partsPerMillion);
      }
    }
    return least;
  }

  /** Comes before {@link #start}. */
  public void add(Probes probes) {
    owners.add(probes);
    removals.add(new Removals(probes));
  }

  public void start(StartTime recordingStart) {
    startNanoTime = recordingStart.nanoTime();
    thread.start();
  }

  /** Makes it one that others in this JVM keep to, unless they have their own. */
  public void publish() {
    synchronized (RUNNING) {
      RUNNING.add(this);
    }
  }

  public void close() {
    synchronized (RUNNING) {
      RUNNING.remove(this);
    }
    closed = true;
    LockSupport.unpark(thread);
  }

  @Override
  public void run() {
    while (!closed) {
      try {
        watchOnePeriod();
      } catch (OutOfMemoryError e) {
        headroom.ranOut();
      } catch (RuntimeException | Error e) {
        closed = true;
        for (Probes owner : owners) {
          owner.note("The budget was no longer kept after an error (" + e + "); please report it.");
        }
      }
    }
  }

  private void watchOnePeriod() {
    long begin = System.nanoTime();
    long cpuBefore = Linux.processCpuNanos();
    long elapsed;
    // Even this loop can allocate: the JIT resolves a class's strings as it compiles for it.
    boolean watches = !headroom.isShort();
    for (int index = 0; watches && index < owners.size(); index++) {
      owners.get(index).meter().clear();
    }
    while ((elapsed = System.nanoTime() - begin) < PERIOD_NANOS && !closed) {
      AgentThreads.pause(PERIOD_NANOS - elapsed);
    }
    if (watches && !closed && !headroom.isShort()) {
      judge(
          harvest(),
          elapsed,
          Math.max(Linux.processCpuNanos() - cpuBefore, elapsed / IDLE_DIVISOR));
    }
  }

  private List<Spender> harvest() {
    List<Spender> spenders = new ArrayList<>();
    for (Probes owner : owners) {
      for (Meter.Cost cost : owner.meter().costs()) {
        spenders.add(new Spender(owner, cost));
      }
    }
    Collections.sort(spenders);
    return spenders;
  }

  /** Probes that must stay are judged apart, or they would drive all the others out. */
  private void judge(List<Spender> spenders, long elapsed, long cpuNanos) {
    long allowed = (long) (cpuNanos * (partsPerMillion / MILLION));
    String budget = Shares.percent(partsPerMillion);
    List<Spender> optional = new ArrayList<>();
    long spent = 0;
    long needed = 0;
    for (Spender spender : spenders) {
      spent += spender.cost.nanos();
      if (!spender.owner.isNeeded(spender.cost.probe())) {
        optional.add(spender);
      } else if ((needed += spender.cost.nanos()) > allowed) {
        spender.owner.note(
            "The probes of triggers and masks cost more than the budget of "
                + budget
                + ", and were left on.");
      }
    }
    List<Spender> losers = new ArrayList<>();
    long left = spent - needed;
    for (Spender spender : optional) {
      if (left > allowed && spender.cost.samples() >= MIN_SAMPLES) {
        losers.add(spender);
        left -= spender.cost.nanos();
      }
    }
    // Estimates can add up to more than there was.
    long whole = Math.max(cpuNanos, spent);
    Probes.Verdict verdict =
        new Probes.Verdict(System.nanoTime() - startNanoTime, shareOf(spent, whole), budget);
    for (int index = 0; index < owners.size(); index++) {
      Probes owner = owners.get(index);
      List<Probes.Cut> cuts = new ArrayList<>();
      for (Spender loser : losers) {
        if (loser.owner == owner) {
          Meter.Cost cost = loser.cost;
          cuts.add(
              new Probes.Cut(
                  cost.probe(),
                  Math.round(cost.calls() * 1e9 / elapsed),
                  shareOf(cost.nanos(), whole)));
        }
      }
      if (!cuts.isEmpty()) {
        removals.get(index).add(owner.switchOff(cuts, verdict));
      }
      removals.get(index).attempt();
    }
  }

  private static long shareOf(long nanos, long whole) {
    return Math.round(MILLION * nanos / whole);
  }
}

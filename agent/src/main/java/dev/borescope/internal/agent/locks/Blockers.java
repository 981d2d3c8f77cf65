package dev.borescope.internal.agent.locks;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.ThreadStacks;
import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.platform.ThreadIds;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Sample;
import dev.borescope.jvmti.Threads;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Looks at platform threads that wait for locks, and follows each to the holder. It needs no event
 * and no probe. For the feed's thread.
 */
public final class Blockers {
  private static final int MAX_CHAIN = 32;

  private final Output output;
  private final Threads jvm;
  private final SplittableRandom random = new SplittableRandom();

  /** The ids of the threads of a cycle that the last look found. */
  private Set<Long> suspected = Set.of();

  private record Link(Thread waiter, String lock, @Nullable Thread holder) {}

  public Blockers(Output output, Threads jvm) {
    this.jvm = jvm;
    this.output = output;
  }

  /** Charges all waiters' time in a period to one, picked at random, so a look's cost is fixed. */
  public void look(List<Thread> threads, long from, long to) {
    List<Thread> waiters = new ArrayList<>();
    for (Thread thread : threads) {
      if (waitsForLock(thread) && !Output.isOwnThread(thread)) {
        waiters.add(thread);
      }
    }
    if (waiters.isEmpty()) {
      return;
    }
    Link link = linkOf(waiters.get(random.nextInt(waiters.size())), threads);
    LabelSet lock = JvmKinds.BLOCKED.labelled(link.lock);
    // A monitor with no holder was changing hands, and its class may be unknown. A lock that
    // readers hold has no holder either, but does count.
    if (link.holder != null || JdkLocks.lockClassOf(LockSupport.getBlocker(link.waiter)) != null) {
      write(JvmKinds.BLOCKED, link.waiter, lock, from, to, waiters.size());
    }
    if (link.holder != null) {
      write(JvmKinds.BLOCKING, link.holder, lock, from, to, waiters.size());
      followToCycle(link, threads, from, to);
    }
  }

  /**
   * The links are not read at one moment, so a cycle counts only when it has been found before. A
   * wait with a time limit ends by itself.
   */
  private void followToCycle(Link first, List<Thread> threads, long from, long to) {
    List<Link> chain = new ArrayList<>();
    List<Long> ids = new ArrayList<>();
    Link link = first;
    while (link.holder != null
        && chain.size() < MAX_CHAIN
        && waitsForLock(link.holder)
        && !jvm.state(link.holder).contains(Threads.State.WAITING_WITH_TIMEOUT)) {
      chain.add(link);
      ids.add(RawAccess.idOf(link.waiter));
      int start = ids.indexOf(RawAccess.idOf(link.holder));
      if (start >= 0) {
        Set<Long> cycle = new HashSet<>(ids.subList(start, ids.size()));
        // A thread that has just got its lock seems to wait for itself.
        if (cycle.size() > 1
            && cycle.equals(suspected)
            && stillHolds(chain.subList(start, chain.size()), threads)) {
          for (Link member : chain.subList(start, chain.size())) {
            LabelSet labels =
                JvmKinds.DEADLOCKS
                    .labelled(member.lock)
                    .with(JvmKinds.HOLDER, ThreadIds.nameOf(Objects.requireNonNull(member.holder)));
            write(JvmKinds.DEADLOCKS, member.waiter, labels, from, to, 1);
          }
        }
        suspected = cycle;
        return;
      }
      link = linkOf(link.holder, threads);
    }
    if (suspected.contains(RawAccess.idOf(first.waiter))) {
      suspected = Set.of();
    }
  }

  private boolean stillHolds(List<Link> cycle, List<Thread> threads) {
    for (Link link : cycle) {
      if (linkOf(link.waiter, threads).holder != link.holder || !waitsForLock(link.waiter)) {
        return false;
      }
    }
    return true;
  }

  private void write(Kind kind, Thread thread, LabelSet labels, long from, long to, int threads) {
    int stack = output.threadStacks().ofResting(thread);
    output.write(
        new Sample(
            kind,
            Math.max(0, output.since(from)),
            to - from,
            ThreadIds.identityOf(thread),
            stack == ThreadStacks.MOVING ? output.stacks.missed() : stack,
            labels,
            null,
            1,
            threads * (to - from)));
  }

  private static Link linkOf(Thread waiter, List<Thread> threads) {
    Object blocker = LockSupport.getBlocker(waiter);
    Class<?> lock = JdkLocks.lockClassOf(blocker);
    return blocker != null && lock != null
        ? new Link(waiter, lock.getName(), JdkLocks.ownerOf(blocker))
        : new Link(
            waiter, BlockedThreads.lockClassOf(waiter), BlockedThreads.holderFor(waiter, threads));
  }

  private boolean waitsForLock(Thread thread) {
    return jvm.state(thread).contains(Threads.State.BLOCKED_ON_MONITOR_ENTER)
        || JdkLocks.lockClassOf(LockSupport.getBlocker(thread)) != null;
  }
}

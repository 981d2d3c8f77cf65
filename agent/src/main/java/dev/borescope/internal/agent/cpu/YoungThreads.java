package dev.borescope.internal.agent.cpu;

import dev.borescope.internal.agent.core.CpuTimers;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Gives stacks to the time of threads that have used little CPU. A sample that falls due waits for
 * the next tick, which a short thread never sees. So a young thread is sampled at every tick, and
 * its clock's time is shared among those stacks. Threads that end after a few ticks or none share
 * an account with others of a like name: those that a tick caught stand for the rest. For the
 * feed's thread alone.
 */
final class YoungThreads {
  /** From here on, the half tick that a thread loses at its end is 2% of its time at most. */
  private static final int YOUTH_TICKS = 25;

  /** A thread that has used less is too short for its own ticks to be a fair sample of it. */
  private static final int SHORT_TICKS = 5;

  /** No stack stands for more of its own thread. Time beyond that is written as missed. */
  private static final int MAX_TICKS_PER_STACK = 4;

  /** The same in a family. On a crowded CPU, short threads tend to run just after a tick. */
  private static final int MAX_TICKS_PER_SHARED_STACK = 16;

  private static final int MAX_FAMILIES = 256;

  private final long tickNanos = CpuTimers.tickNanos();
  private final long ownLimitNanos = MAX_TICKS_PER_STACK * tickNanos;
  private final long sharedLimitNanos = MAX_TICKS_PER_SHARED_STACK * tickNanos;
  private final long intervalNanos;
  private final ThreadTable threads;
  private final SampleWriter samples;

  /** The living threads that a tick has caught. */
  private final Map<SampledThread, TickAccount> accounts = new HashMap<>();

  /** By the first word of their threads' names, the least recently used first. */
  private final Map<String, Family> families = new LinkedHashMap<>(16, 0.75f, true);

  private static final class Family {
    final TickAccount account;
    SampledThread latest;

    Family(TickAccount account, SampledThread latest) {
      this.account = account;
      this.latest = latest;
    }
  }

  YoungThreads(ThreadTable threads, SampleWriter samples, long intervalNanos) {
    this.threads = threads;
    this.samples = samples;
    this.intervalNanos = intervalNanos;
  }

  void addTick(long nanoTime, SampledThread thread, TickAccount.Owner owner, int stack, int count) {
    accountOf(thread).addTick(nanoTime, thread, owner, stack, count);
    thread.hasNewTicks = true;
  }

  /** Writes what a living thread's new ticks are worth, and ends its youth when that is over. */
  void update(SampledThread thread) {
    if (!thread.young || !thread.hasNewTicks) {
      return;
    }
    boolean alive = thread.readClock();
    if (alive && thread.youthNanos() >= YOUTH_TICKS * tickNanos) {
      close(thread);
      threads.endYouth(thread);
    } else {
      // It may yet end and join its family, so its ticks get no more than they are worth on
      // average.
      charged(thread).pay(tickNanos, samples);
    }
    thread.hasNewTicks = false;
  }

  /** Closes the account of a thread that has exited, or whose timer has stopped. */
  void close(SampledThread thread) {
    if (thread.youthNanos() >= SHORT_TICKS * tickNanos) {
      settle(thread);
    } else if (thread.youthNanos() > 0) {
      familyOf(thread).account.takeOver(charged(thread));
    }
    accounts.remove(thread);
  }

  /** Shares out the time of the threads that were closed. A little may wait for the next tick. */
  void payFamilies() {
    for (Family family : families.values()) {
      pay(family, sharedLimitNanos);
    }
  }

  /** Also writes the time of a thread that no tick may have caught. A short one's can wait. */
  void settle(SampledThread thread) {
    if (thread.youthNanos() >= SHORT_TICKS * tickNanos) {
      TickAccount account = charged(thread);
      account.pay(ownLimitNanos, samples);
      account.writeOff(0, thread, samples.missed(), samples);
    }
  }

  /** Writes the time for which there are ticks, and all that of the threads that were closed. */
  void settle() {
    for (SampledThread thread : accounts.keySet()) {
      thread.readClock();
      charged(thread).pay(ownLimitNanos, samples);
    }
    for (Family family : families.values()) {
      pay(family, 0);
    }
  }

  void beginFile() {
    for (TickAccount account : accounts.values()) {
      account.forgetTicks();
    }
    for (Family family : families.values()) {
      family.account.forgetTicks();
    }
  }

  private void pay(Family family, long mayWaitNanos) {
    family.account.pay(sharedLimitNanos, samples);
    family.account.writeOff(mayWaitNanos, family.latest, samples.missed(), samples);
  }

  private TickAccount charged(SampledThread thread) {
    TickAccount account = accountOf(thread);
    long nanos = thread.youthNanos();
    account.addTime(nanos - thread.chargedNanos);
    thread.chargedNanos = nanos;
    return account;
  }

  private TickAccount accountOf(SampledThread thread) {
    TickAccount account = accounts.get(thread);
    if (account == null) {
      account = new TickAccount(intervalNanos, thread.phaseAtTimerStart());
      accounts.put(thread, account);
    }
    return account;
  }

  private Family familyOf(SampledThread thread) {
    String word = firstWord(thread.identityAt(System.nanoTime()).name());
    Family family = families.get(word);
    if (family == null) {
      if (families.size() >= MAX_FAMILIES) {
        Iterator<Family> eldest = families.values().iterator();
        Family dropped = eldest.next();
        pay(dropped, 0);
        eldest.remove();
      }
      family = new Family(new TickAccount(intervalNanos, thread.phaseAtTimerStart()), thread);
      families.put(word, family);
    }
    family.latest = thread;
    return family;
  }

  /** What follows it is often a number or an id. */
  private static String firstWord(String name) {
    int end = 0;
    while (end < name.length() && Character.isLetter(name.charAt(end))) {
      end++;
    }
    return name.substring(0, end);
  }
}

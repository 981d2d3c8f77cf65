package dev.borescope.internal.agent.time;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.instrument.ThreadStateTable;
import dev.borescope.internal.boot.CountProbe;
import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.recording.bore.Bore;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What stands behind the counting probes for one recording. As with {@link Timer}, the code that
 * probes reach takes no lock, and unless the thread is muted it calls only the JDK's intrinsics.
 */
final class CallCounter extends CountProbe.Counter {
  private static final long UNSPENT = RAW.objectFieldOffset(CallCounter.class, "unspentBytes");
  private static final int MIN_SLOTS = 1 << 7;
  private static final int MAX_SLOTS = 1 << 20;

  /** For a call that was not counted. No chain has this number. */
  private static final int NO_CONTEXT = 0;

  private static final int RECENT_SLOTS = 1 << 12;

  /**
   * Threads by the low bits of their ids, in the fewest loads: its place and length are constants
   * to the JIT compiler. An earlier recording's entry has no key with any of this one's methods.
   */
  private static final @Nullable CountedThread[] RECENT = new CountedThread[RECENT_SLOTS];

  static {
    RawAccess.preload(
        Object.class,
        Thread.class,
        VirtualMachineError.class,
        OutOfMemoryError.class,
        FullHeap.class,
        CountProbe.class,
        CallTable.class,
        Chain.class,
        CountedThread.class,
        CountedThread.Entry.class,
        TimedMethod.class,
        TimedMethod[].class,
        Output.class,
        Bore.class);
  }

  final TimedMethods methods;
  final Chains chains;
  final ThreadStateTable<CountedThread.Entry> threads = new ThreadStateTable<>();

  /** Roughly how many calls went uncounted for want of stack or heap. */
  long lostCalls;

  /** What threads' tables may still take. Threads that race may overspend by one table each. */
  private long unspentBytes;

  CallCounter(TimedMethods methods, int depth, long heapBytes) {
    this.methods = methods;
    chains = new Chains(depth, heapBytes);
    unspentBytes = Math.min(128 << 20, heapBytes / 16);
  }

  /** It calls nothing that the JIT compiler might fail to inline, and so repeats some code. */
  @Override
  protected @Nullable CountProbe enterQuickly(int methodId) {
    Thread current = Thread.currentThread();
    CountedThread thread = RECENT[recentSlotOf(current)];
    if (thread == null || thread.thread != current) {
      return null;
    }
    int context = thread.context;
    long[] words = thread.words;
    long key = Chain.keyOf(context, methodId);
    int index = CallTable.homeOf(context, methodId, thread.mask);
    for (; words[index] != key; index = (index + 2) & thread.mask) {
      if (words[index] == 0) {
        return null;
      }
    }
    int calleeContext = (int) (words[index + 1] += CallTable.ONE_CALL) & CallTable.CONTEXT_MASK;
    thread.frame = (long) calleeContext << Integer.SIZE | context;
    thread.context = calleeContext;
    return thread;
  }

  @Override
  protected boolean countQuickly(int methodId) {
    Thread current = Thread.currentThread();
    CountedThread thread = RECENT[recentSlotOf(current)];
    if (thread == null || thread.thread != current) {
      return false;
    }
    long[] words = thread.words;
    long key = Chain.keyOf(thread.context, methodId);
    int index = CallTable.homeOf(thread.context, methodId, thread.mask);
    for (; words[index] != key; index = (index + 2) & thread.mask) {
      if (words[index] == 0) {
        return false;
      }
    }
    words[index + 1] += CallTable.ONE_CALL;
    return true;
  }

  @Override
  protected CountProbe enterSlowly(int methodId, boolean leaf) {
    try {
      try {
        CountedThread thread = threadOf(Thread.currentThread());
        int calleeContext = count(thread, methodId);
        if (thread != null && calleeContext != NO_CONTEXT && !leaf) {
          thread.frame = (long) calleeContext << Integer.SIZE | thread.context;
          thread.context = calleeContext;
          return thread;
        }
      } catch (OutOfMemoryError e) {
        throw FullHeap.met(e);
      }
    } catch (VirtualMachineError fullStackOrHeap) {
      lostCalls++;
    }
    return CountProbe.NOWHERE;
  }

  private static int recentSlotOf(Thread thread) {
    return (int) RawAccess.idOf(thread) & (RECENT_SLOTS - 1);
  }

  /** Lets go of a thread that has ended. */
  void forget(CountedThread.Entry entry) {
    threads.remove(entry);
    RawAccess.replace(RECENT, (int) entry.threadId() & (RECENT_SLOTS - 1), entry.counted, null);
  }

  /** Lets go of every counter's threads. */
  static void forgetAll() {
    Arrays.fill(RECENT, null);
  }

  /** Stops or resumes counting the current thread's calls. Such stretches may nest. */
  void mute(boolean begins) {
    Thread current = Thread.currentThread();
    // One that is new in a full heap has nothing counted anyway.
    CountedThread thread =
        threads.find(current) == null && FullHeap.isFull() ? null : threadOf(current);
    if (thread != null) {
      mute(thread, begins);
    }
  }

  /** Takes back the memory of a table that has been read for the last time. */
  void release(CallTable table) {
    if (table != CallTable.NONE) {
      RAW.getAndAddLong(this, UNSPENT, CallTable.bytesFor(table.slots()));
    }
  }

  /** Returns the context of the method's callees. */
  private int count(@Nullable CountedThread thread, int methodId) {
    if (thread == null) {
      return countRarely(null, chains.tooManyThreads.number, methodId);
    }
    long[] words = thread.words;
    long key = Chain.keyOf(thread.context, methodId);
    int index = CallTable.indexOf(key, words);
    if (words[index] == key) {
      return (int) (words[index + 1] += CallTable.ONE_CALL) & CallTable.CONTEXT_MASK;
    }
    return thread.muted > 0 ? NO_CONTEXT : countRarely(thread, thread.context, methodId);
  }

  private int countRarely(@Nullable CountedThread thread, int context, int methodId) {
    long key = Chain.keyOf(context, methodId);
    Chain chain = chains.find(key);
    if (chain == null) {
      TimedMethod method = methods.withId(methodId);
      Chain caller = chains.withNumber(context);
      if (method == null || caller == null) {
        return NO_CONTEXT;
      }
      chain = chains.ofCall(caller, method);
    }
    if (chain == null) {
      lostCalls++;
      return NO_CONTEXT;
    }
    int calleeContext = chains.calleeContextOf(chain);
    if (thread != null && !thread.virtual && (thread.table.hasRoom() || replaceTable(thread))) {
      thread.table.add(key, chain, calleeContext);
    } else {
      chain.addSharedCall();
    }
    return calleeContext;
  }

  private boolean replaceTable(CountedThread thread) {
    CallTable full = thread.table;
    int slots = full == CallTable.NONE ? MIN_SLOTS : 2 * full.slots();
    slots = slots < MAX_SLOTS ? slots : MAX_SLOTS;
    int bytes = CallTable.bytesFor(slots);
    if (unspentBytes < bytes || FullHeap.isFull()) {
      return false;
    }
    RAW.getAndAddLong(this, UNSPENT, -bytes);
    try {
      CallTable table = new CallTable(slots, full == CallTable.NONE ? null : full);
      thread.table = table;
      thread.words = table.words;
      thread.mask = table.words.length - 2;
      RECENT[recentSlotOf(Thread.currentThread())] = thread;
      return true;
    } catch (OutOfMemoryError e) {
      // The table stays paid for, so that a heap too crowded for large ones is asked ever less.
      FullHeap.met(e);
      return false;
    }
  }

  private @Nullable CountedThread threadOf(Thread thread) {
    CountedThread.Entry known = threads.find(thread);
    return known != null ? known.counted : register(thread);
  }

  private @Nullable CountedThread register(Thread thread) {
    FullHeap.check();
    CountedThread added =
        new CountedThread(thread, RawAccess.isVirtual(thread), chains.whole.number);
    if (!threads.add(new CountedThread.Entry(thread, added))) {
      return null;
    }
    mute(added, true);
    boolean own = false;
    try {
      own = Output.isOwnThread(thread);
    } finally {
      if (!own) {
        mute(added, false);
      }
    }
    return added;
  }

  private void mute(CountedThread thread, boolean begins) {
    if (begins && thread.muted++ == 0) {
      thread.contextBeforeMuting = thread.context;
      thread.context = chains.muted.number;
    } else if (!begins && thread.muted > 0 && --thread.muted == 0) {
      thread.context = thread.contextBeforeMuting;
    }
  }
}

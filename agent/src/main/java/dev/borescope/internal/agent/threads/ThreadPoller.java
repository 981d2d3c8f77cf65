package dev.borescope.internal.agent.threads;

import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;

import dev.borescope.internal.agent.platform.HotSpotThreads;
import dev.borescope.internal.agent.platform.KernelThreads;
import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.agent.platform.ThreadIds;
import dev.borescope.internal.agent.platform.ThreadStatuses;
import dev.borescope.internal.memory.Headroom;
import dev.borescope.internal.model.threads.ThreadPoll.State;
import dev.borescope.internal.recording.control.ThreadPollWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads every thread's state and CPU clock, as often as a command asks. It stops no thread, uses no
 * JVMTI, and keeps no {@link Thread} between polls. In a full heap it reads only the clocks.
 */
public final class ThreadPoller {
  /** Listing costs several times what reading a clock does, and Java threads are found without. */
  private static final int LISTED_PER_POLL = 300;

  /** Each costs some 20 µs. The threads beyond these take turns. */
  private static final int KERNEL_STATES_PER_POLL = 40;

  private final ThreadPollWriter writer;
  private final HotSpotThreads platform = new HotSpotThreads();
  private final ThreadStatuses statuses = new ThreadStatuses();
  private final VirtualCensus census = new VirtualCensus(platform);
  private final Headroom headroom = new Headroom();
  private final Runtime runtime = Runtime.getRuntime();
  private final int processors = runtime.availableProcessors();

  private final List<Entry> entries = new ArrayList<>();
  private final Map<Integer, Entry> byTid = new HashMap<>();
  private final Map<Long, Entry> byId = new HashMap<>();
  private int polls;
  private int nextListing;
  private int turn;

  /** One kernel thread, which may become a Java thread, and stop being one, many times. */
  private static final class Entry {
    // Boxed once, so that forgetting it needs no heap.
    final Integer tid;
    Long id = NOBODY;

    final int foundAt;
    int seenInJavaAt;
    String name = "";
    byte @Nullable [] unsentName;
    long cpuNanos;

    /** What Java says; for a thread with no Java state, {@link State#RUNNING}. */
    State state = State.RUNNING;

    /** The kernel's word, which holds for as long as the clock stands still. */
    boolean isAsleep;

    long askedAtCpuNanos = -1;
    long sentCpuNanos;
    @Nullable State sentState;

    Entry(Integer tid, int foundAt) {
      this.tid = tid;
      this.foundAt = foundAt;
    }

    void rename(String next) {
      unsentName = ThreadPollWriter.encode(next);
      name = next;
    }
  }

  public ThreadPoller(OutputStream out) throws ReflectiveOperationException {
    writer = new ThreadPollWriter(out);
  }

  public void poll() throws IOException {
    polls++;
    boolean hasRoom = !headroom.isShort() && tryToFindThreads();
    // The clocks are read together, so that they add up to the process's.
    long now = System.nanoTime();
    for (int index = 0; index < entries.size(); index++) {
      Entry entry = entries.get(index);
      entry.cpuNanos = Linux.threadCpuNanos(entry.tid);
    }
    long processNanos = Linux.processCpuNanos();
    hasRoom = hasRoom && tryToAskKernel();
    writeThreads();
    census.writeTo(writer);
    long heap = runtime.totalMemory() - runtime.freeMemory();
    writer.end(now, processNanos, processors, heap, runtime.maxMemory(), !hasRoom);
  }

  private boolean tryToFindThreads() {
    try {
      if (polls >= nextListing) {
        nextListing = polls + 1 + listKernelThreads() / LISTED_PER_POLL;
      }
      List<Thread> threads = platform.listNow();
      for (Thread thread : threads) {
        see(thread);
      }
      census.takeIfDue(threads);
      return true;
    } catch (OutOfMemoryError e) {
      headroom.ranOut();
      return false;
    }
  }

  private int listKernelThreads() {
    try {
      int[] tids = Linux.threadIds(entries.size() + 256);
      for (int tid : tids) {
        entryOf(tid);
      }
      return tids.length;
    } catch (IOException noDescriptorLeft) {
      return 0;
    }
  }

  private Entry entryOf(int tid) {
    Entry entry = byTid.get(tid);
    if (entry == null) {
      entry = new Entry(tid, polls);
      entries.add(entry);
      byTid.put(entry.tid, entry);
    }
    return entry;
  }

  private void see(Thread thread) {
    Long id = platform.idOf(thread);
    Entry entry = byId.get(id);
    if (entry == null) {
      int tid = platform.kernelIdOf(thread);
      if (tid == 0 || id == NOBODY) {
        return;
      }
      entry = entryOf(tid);
      byId.remove(entry.id);
      entry.id = id;
      entry.name = "";
      byId.put(id, entry);
    }
    entry.seenInJavaAt = polls;
    String name = ThreadIds.nameOf(thread);
    if (!name.equals(entry.name)) {
      entry.rename(name);
    }
    int status = statuses.of(thread);
    if ((status & ThreadStatuses.RUNNABLE) != 0) {
      entry.state = State.RUNNING;
    } else if ((status & ThreadStatuses.BLOCKED) != 0
        || ((status & ThreadStatuses.PARKED) != 0 && ParkedThreads.isOnLock(thread))) {
      entry.state = State.BLOCKED;
    } else {
      entry.state = (status & ThreadStatuses.SLEEPING) != 0 ? State.SLEEPING : State.WAITING;
    }
  }

  /** Names the threads that Java does not list, and tells those that run from those in a read. */
  private boolean tryToAskKernel() {
    try {
      int left = KERNEL_STATES_PER_POLL;
      int first = turn;
      for (int step = 0; step < entries.size(); step++) {
        int index = (first + step) % entries.size();
        Entry entry = entries.get(index);
        if (entry.cpuNanos == Linux.GONE) {
          continue;
        }
        if (entry.seenInJavaAt != polls) {
          seeNative(entry);
        }
        if (entry.state == State.RUNNING && entry.cpuNanos != entry.askedAtCpuNanos) {
          if (entry.askedAtCpuNanos < 0 || left-- > 0) {
            entry.isAsleep = !KernelThreads.isRunning(entry.tid);
            entry.askedAtCpuNanos = entry.cpuNanos;
            turn = index + 1;
          }
        }
      }
      return true;
    } catch (OutOfMemoryError e) {
      headroom.ranOut();
      return false;
    }
  }

  private void seeNative(Entry entry) {
    entry.state = State.RUNNING;
    if (entry.id != NOBODY) {
      byId.remove(entry.id);
      entry.id = NOBODY;
      entry.rename(entry.name);
    } else if (entry.name.isEmpty() || polls == entry.foundAt + 1) {
      // A new thread bears its parent's name until it sets its own.
      String name = KernelThreads.name(entry.tid);
      entry.rename(name == null ? "thread " + entry.tid : name);
    }
  }

  private void writeThreads() throws IOException {
    int kept = 0;
    for (int index = 0; index < entries.size(); index++) {
      Entry entry = entries.get(index);
      if (entry.cpuNanos == Linux.GONE) {
        writer.gone(entry.tid);
        byTid.remove(entry.tid);
        byId.remove(entry.id);
      } else {
        write(entry);
        entries.set(kept++, entry);
      }
    }
    while (entries.size() > kept) {
      entries.remove(entries.size() - 1);
    }
  }

  private void write(Entry entry) throws IOException {
    if (entry.unsentName != null) {
      writer.name(entry.tid, entry.id, entry.unsentName);
      entry.unsentName = null;
    }
    State state = entry.state;
    if (state == State.RUNNING && entry.isAsleep) {
      state = entry.id == NOBODY ? State.WAITING : State.NATIVE;
    }
    if (state != entry.sentState || entry.cpuNanos != entry.sentCpuNanos) {
      writer.reading(entry.tid, state, entry.cpuNanos);
      entry.sentState = state;
      entry.sentCpuNanos = entry.cpuNanos;
    }
  }
}

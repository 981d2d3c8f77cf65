package dev.borescope.internal.agent.threads;

import dev.borescope.internal.agent.platform.HotSpotThreads;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.threads.ThreadPoll.State;
import dev.borescope.internal.recording.control.ThreadPollWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Counts the virtual threads by pool and state, and names a few of each. The more there are, the
 * longer it rests, so its share of a core does not grow with their number.
 */
@SuppressWarnings("EnumOrdinal") // It counts for each of a million threads.
final class VirtualCensus implements Consumer<Thread> {
  /** About 500 times what a thread costs. */
  private static final long REST_NANOS_PER_THREAD = 100_000;

  private static final int MAX_POOLS = 100;
  private static final String OTHER_POOLS = "(other)";
  private static final int EXAMPLES_PER_STATE = 20;
  private static final State[] STATES = State.values();

  private final HotSpotThreads platform;
  private final @Nullable VirtualThreads threads;
  private final List<Pool> pools = new ArrayList<>();
  private final Map<String, Pool> byName = new HashMap<>();
  private final List<Example> examples = new ArrayList<>();
  private @Nullable Pool latest;
  private long count;
  private long dueAt = System.nanoTime();
  private boolean isUnsent;

  private static final class Pool {
    final String name;
    final byte[] encoded;
    final int[] counts = new int[STATES.length];

    Pool(String name) {
      this.name = name;
      encoded = ThreadPollWriter.encode(name);
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Example(long id, byte[] name, State state) {}

  VirtualCensus(HotSpotThreads platform) {
    this.platform = platform;
    threads = findThreads();
  }

  private static @Nullable VirtualThreads findThreads() {
    try {
      return new VirtualThreads();
    } catch (ReflectiveOperationException thisJdkHasNone) {
      return null;
    }
  }

  void takeIfDue(List<Thread> platformThreads) {
    if (threads != null && System.nanoTime() - dueAt >= 0) {
      pools.clear();
      byName.clear();
      examples.clear();
      latest = null;
      count = 0;
      threads.forEach(platformThreads, this);
      dueAt = System.nanoTime() + REST_NANOS_PER_THREAD * count;
      isUnsent = true;
    }
  }

  @Override
  public void accept(Thread thread) {
    count++;
    State state = stateOf(thread);
    String name = thread.getName();
    if (state != null && poolOf(name).counts[state.ordinal()]++ < EXAMPLES_PER_STATE) {
      examples.add(new Example(platform.idOf(thread), ThreadPollWriter.encode(name), state));
    }
  }

  /** It allocates nothing. */
  void writeTo(ThreadPollWriter writer) throws IOException {
    if (!isUnsent || threads == null) {
      return;
    }
    isUnsent = false;
    writer.census(threads.areAllTracked());
    for (int index = 0; index < pools.size(); index++) {
      Pool pool = pools.get(index);
      for (State state : STATES) {
        if (pool.counts[state.ordinal()] > 0) {
          writer.count(pool.encoded, state, pool.counts[state.ordinal()]);
        }
      }
    }
    for (int index = 0; index < examples.size(); index++) {
      Example example = examples.get(index);
      writer.example(example.id(), example.name(), example.state());
    }
  }

  /** Null if it has ended. The class is final, so none of this is the application's code. */
  private @Nullable State stateOf(Thread thread) {
    Thread.State state = thread.getState();
    if (state == Thread.State.NEW || state == Thread.State.TERMINATED) {
      return null;
    }
    boolean isMounted = threads != null && threads.carrierOf(thread) != null;
    if (state == Thread.State.RUNNABLE) {
      return isMounted ? State.RUNNING : State.QUEUED;
    }
    if (isMounted) {
      // It may have been woken and mounted since its state was read.
      return thread.getState() == state ? State.PINNED : State.RUNNING;
    }
    return state == Thread.State.BLOCKED || ParkedThreads.isOnLock(thread)
        ? State.BLOCKED
        : State.WAITING;
  }

  private Pool poolOf(String threadName) {
    // Most are of the same pool as the last, and then cost no string.
    int length = ThreadIdentity.poolLength(threadName);
    Pool pool = latest;
    if (pool == null || pool.name.length() != length || !threadName.startsWith(pool.name)) {
      String name = ThreadIdentity.poolOf(threadName);
      name = byName.size() < MAX_POOLS || byName.containsKey(name) ? name : OTHER_POOLS;
      pool = byName.get(name);
      if (pool == null) {
        pool = new Pool(name);
        pools.add(pool);
        byName.put(name, pool);
      }
      latest = pool;
    }
    return pool;
  }
}

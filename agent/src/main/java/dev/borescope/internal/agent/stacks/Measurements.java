package dev.borescope.internal.agent.stacks;

import dev.borescope.jvmti.Capability;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * How one recording takes stacks, and the bounded queue by which the application's threads hand it
 * measurements. The agent's own frames are later removed from the top of their stacks.
 */
public final class Measurements {
  /** Each costs about 150 bytes while it waits, and its frames too if JVMTI took them. */
  private static final int MAX_WAITING = 20_000;

  /** Those frames take about 28 bytes each, and together at most 5% of the heap, or 64 MB. */
  private static final long MAX_WAITING_FRAMES =
      Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 20) / 28;

  /** Never reused, so that a stack left in the ring by an earlier recording matches nothing. */
  private static final AtomicLong TICKETS = new AtomicLong();

  private final @Nullable Jvmti jvmti;

  private final @Nullable String obstacle;

  /** Free of monitors, whose contention a thread could be reporting as it comes here. */
  private final Map<Long, Measurement> ticketed = new ConcurrentSkipListMap<>();

  /** Whether some compiled code records its methods and lines only at safepoints. */
  boolean hasImpreciseCode;

  private final Queue<Measurement> traced = new ConcurrentLinkedQueue<>();
  private final AtomicInteger waiting = new AtomicInteger();
  private final AtomicInteger waitingFrames = new AtomicInteger();
  private final AtomicLong lost = new AtomicLong();

  /**
   * Prepares the stack walker, unless the user asked for JVMTI.
   *
   * @param jvmti null only if the walker can be used, and nothing but CPU is recorded
   */
  public Measurements(@Nullable Jvmti jvmti, boolean jvmtiRequested) {
    this.jvmti = jvmti;
    obstacle =
        jvmtiRequested ? "cpu=jvmti was given" : NativeStacks.prepare(Thread.currentThread());
  }

  /** False only for a recording of nothing but CPU. */
  public boolean hasJvmti() {
    return jvmti != null;
  }

  /** The recording's environment, which stays open until every recorder has finished. */
  public Jvmti jvmti() {
    return Objects.requireNonNull(jvmti);
  }

  public void close() {
    if (jvmti != null) {
      jvmti.close();
    }
  }

  /** Whether stacks come from our walker, and so whether {@link NativeStacks} may be used. */
  public boolean usesWalker() {
    return obstacle == null;
  }

  /** Lets the walker see inlined methods at any instruction of the code compiled from now on. */
  public void keepPreciseDebugInfo(boolean applicationHasRun) {
    if (usesWalker() && !NativeStacks.keepsAllDebugInfo()) {
      hasImpreciseCode = applicationHasRun;
      if (jvmti != null) {
        jvmti.addCapabilities(Capability.GENERATE_COMPILED_METHOD_LOAD_EVENTS);
        jvmti.events().keepPreciseDebugInfo();
      }
    }
  }

  /**
   * Hands over a measurement with the calling thread's stack. It never blocks for long. A virtual
   * thread that has been resumed has its older frames in the heap, where only JVMTI finds them.
   */
  public void add(Measurement measurement) {
    boolean virtual = Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread");
    add(measurement, usesWalker() && !virtual);
  }

  private void add(Measurement measurement, boolean walks) {
    if (waiting.incrementAndGet() > MAX_WAITING
        || (!walks && waitingFrames.get() > MAX_WAITING_FRAMES)) {
      drop();
    } else if (walks) {
      Long ticket = TICKETS.incrementAndGet();
      ticketed.put(ticket, measurement);
      if (!NativeStacks.sampleHere(ticket)) {
        ticketed.remove(ticket);
        drop();
      }
    } else {
      try {
        measurement.trace = jvmti().stacks().trace(Thread.currentThread(), JvmtiFrames.TO_ASK_FOR);
        int frames = measurement.trace.size();
        traced.add(measurement);
        waitingFrames.addAndGet(frames);
      } catch (JvmtiException closed) {
        drop();
      }
    }
  }

  /** The time that the application's threads have spent in the walker. */
  public long costNanos() {
    return usesWalker() ? NativeStacks.walkingNanos() : 0;
  }

  /** Why the walker cannot be used, or null if it is. */
  @Nullable String obstacle() {
    return obstacle;
  }

  int waitingCount() {
    return waiting.get();
  }

  long lostCount() {
    return lost.get();
  }

  @Nullable Measurement withTicket(long ticket) {
    return ticketed.get(ticket);
  }

  void ticketWritten(long ticket) {
    ticketed.remove(ticket);
    waiting.decrementAndGet();
  }

  @Nullable Measurement firstTraced() {
    return traced.peek();
  }

  void firstTracedWritten() {
    Measurement written = traced.remove();
    waitingFrames.addAndGet(-written.trace.size());
    written.trace = List.of();
    waiting.decrementAndGet();
  }

  private void drop() {
    waiting.decrementAndGet();
    lost.incrementAndGet();
  }
}

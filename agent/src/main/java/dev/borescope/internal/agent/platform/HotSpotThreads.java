package dev.borescope.internal.agent.platform;

import static dev.borescope.internal.agent.platform.Internals.ABSENT;

import dev.borescope.internal.model.threads.ThreadDump;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The platform threads at one moment, and what HotSpot's structures say of them. It uses no JVMTI,
 * whose first environment slows every virtual thread for the rest of the JVM's life. A thread may
 * end while it is read; the answer is then 0, never a fault.
 */
public final class HotSpotThreads {
  private static final String THREAD = "java.lang.Thread";

  private final Field id = Internals.field(THREAD, "tid");
  private final Field address = Internals.field(THREAD, "eetop");
  private final long osThread = threadOffset("_osthread");
  private final long kernelId = Internals.offsetOf("OSThread", "_thread_id");
  private final long stackBase = threadOffset("_stack_base");
  private final long stackSize = threadOffset("_stack_size");
  private final long pendingMonitor = threadOffset("_current_pending_monitor");
  private final long monitorOwner = Internals.offsetOf("ObjectMonitor", "_owner");
  private final Method list =
      Internals.method(THREAD, Runtime.version().feature() < 19 ? "getThreads" : "getAllThreads");
  private @Nullable List<Thread> all;

  /** The ranges of addresses that can stand for a monitor's owner, by their starts. */
  private final TreeMap<Long, Range> ownerRanges = new TreeMap<>();

  private record Range(long end, long thread) {}

  public HotSpotThreads() throws ReflectiveOperationException {}

  /** Those that there were at the first call. */
  public List<Thread> all() {
    all = all == null ? listNow() : all;
    return all;
  }

  /** Lists them afresh, and keeps none. */
  public List<Thread> listNow() {
    return Arrays.asList((Thread[]) Objects.requireNonNull(Internals.call(list, null)));
  }

  /** Of any thread. A subclass can override {@code getId}, and its code must not run here. */
  public long idOf(Thread thread) {
    return (Long) Internals.require(id, thread);
  }

  public int kernelIdOf(Thread thread) {
    long os = read(thread, osThread);
    int tid = os == 0 || kernelId == ABSENT ? 0 : Internals.intAt(os + kernelId);
    return addressOf(thread) == 0 ? 0 : tid;
  }

  /** The address of the monitor that a platform thread or its virtual thread is blocked on. */
  public long pendingMonitorOf(Thread thread) {
    return read(thread, pendingMonitor);
  }

  /** The platform thread that holds a monitor, or carries its holder. */
  public long ownerOf(long monitor) {
    long owner = monitorOwner == ABSENT ? 0 : Internals.longAt(monitor + monitorOwner);
    if (ownerRanges.isEmpty()) {
      all().forEach(this::addOwnerRanges);
    }
    Map.Entry<Long, Range> below = ownerRanges.floorEntry(owner);
    return below != null && owner < below.getValue().end()
        ? below.getValue().thread()
        : ThreadDump.NOBODY;
  }

  /** Before JDK 24 an owner is a thread's address, or one in its stack if it locked uncontended. */
  private void addOwnerRanges(Thread thread) {
    long start = addressOf(thread);
    long base = read(thread, stackBase);
    long size = read(thread, stackSize);
    if (start != 0 && base != 0 && size != 0) {
      ownerRanges.put(start, new Range(start + 1, idOf(thread)));
      ownerRanges.put(base - size, new Range(base, idOf(thread)));
    }
  }

  /** The address is cleared before the thread is freed, so if it is unchanged the read was true. */
  private long read(Thread thread, long offset) {
    long start = addressOf(thread);
    long value = start == 0 || offset == ABSENT ? 0 : Internals.longAt(start + offset);
    return addressOf(thread) == start ? value : 0;
  }

  /** Of its {@code JavaThread}; 0 once it has ended. */
  public long addressOf(Thread thread) {
    return (Long) Internals.require(address, thread);
  }

  private static long threadOffset(String field) {
    long offset = Internals.offsetOf("JavaThread", field);
    return offset == ABSENT ? Internals.offsetOf("Thread", field) : offset;
  }
}

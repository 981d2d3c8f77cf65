package dev.borescope.internal.agent.platform;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds platform threads without JVMTI, for a recording that must not slow virtual ones. */
public final class PlatformThreads {
  private @Nullable HotSpotThreads threads;
  private Set<Long> known = Set.of();

  /** Whether this JDK has virtual threads. */
  public static boolean hasVirtualThreads() {
    return Runtime.version().feature() >= 21;
  }

  /** Whether virtual threads are in use. A carrier ends after half a minute without work. */
  public static boolean haveCarriers() {
    try {
      return hasVirtualThreads()
          && new HotSpotThreads().all().stream().anyMatch(PlatformThreads::isCarrier);
    } catch (ReflectiveOperationException unknownJdk) {
      return false;
    }
  }

  public static boolean isCarrier(Thread thread) {
    return thread.getClass().getName().equals("jdk.internal.misc.CarrierThread");
  }

  /** The threads that have started since the last call, by the kernel's ids. */
  public Map<Integer, Thread> findNew() {
    try {
      threads = threads == null ? new HotSpotThreads() : threads;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    Map<Integer, Thread> found = new HashMap<>();
    Set<Long> living = new HashSet<>();
    for (Thread thread : threads.listNow()) {
      long id = threads.idOf(thread);
      int tid = known.contains(id) ? 0 : threads.kernelIdOf(thread);
      if (tid != 0) {
        found.put(tid, thread);
      }
      if (tid != 0 || known.contains(id)) {
        living.add(id);
      }
    }
    known = living;
    return found;
  }
}

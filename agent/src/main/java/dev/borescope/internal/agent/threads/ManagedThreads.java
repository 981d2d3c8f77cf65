package dev.borescope.internal.agent.threads;

import dev.borescope.internal.model.stacks.TypeNames;
import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.model.threads.ThreadDump.Held;
import dev.borescope.internal.model.threads.ThreadDump.Lock;
import dev.borescope.internal.model.threads.ThreadDump.Wait;
import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sees all platform threads in one pause, through the module {@code java.management}. JVMTI tells
 * of monitors only to agents that asked at the JVM's start.
 */
final class ManagedThreads {
  private ManagedThreads() {}

  static List<ScannedThread> readAll() {
    // Asking for owned synchronizers as well would walk the whole heap inside the pause.
    return convert(
        ManagementFactory.getThreadMXBean().dumpAllThreads(true, false, ScannedThread.MAX_FRAMES));
  }

  /** Empty if it has ended. */
  static List<ScannedThread> read(long id) {
    ThreadInfo[] found =
        ManagementFactory.getThreadMXBean()
            .getThreadInfo(new long[] {id}, true, false, ScannedThread.MAX_FRAMES);
    return found[0] == null ? List.of() : convert(found);
  }

  private static List<ScannedThread> convert(ThreadInfo[] threads) {
    List<ScannedThread> scanned = new ArrayList<>();
    for (ThreadInfo info : threads) {
      List<Held> monitors = new ArrayList<>();
      for (MonitorInfo monitor : info.getLockedMonitors()) {
        monitors.add(new Held(lockOf(monitor), monitor.getLockedStackDepth()));
      }
      scanned.add(
          new ScannedThread(
              info.getThreadId(),
              info.getThreadName(),
              false,
              info.getThreadState(),
              null,
              Arrays.asList(info.getStackTrace()),
              monitors,
              waitOf(info)));
    }
    return scanned;
  }

  private static @Nullable Wait waitOf(ThreadInfo info) {
    LockInfo lock = info.getLockInfo();
    if (lock == null) {
      return null;
    }
    long holder = Math.max(ThreadDump.NOBODY, info.getLockOwnerId());
    if (info.getThreadState() == Thread.State.BLOCKED) {
      return new Wait(lockOf(lock), Wait.Type.MONITOR, false, holder);
    }
    // An owner is also given for Object.wait and for a carrier, neither of which waits for a lock.
    StackTraceElement[] stack = info.getStackTrace();
    boolean parked = stack.length > 0 && stack[0].getMethodName().equals("park");
    return parked ? Wait.ofParked(info.getThreadState(), lockOf(lock), holder) : null;
  }

  private static Lock lockOf(LockInfo lock) {
    return new Lock(TypeNames.sourceName(lock.getClassName()), lock.getIdentityHashCode());
  }
}

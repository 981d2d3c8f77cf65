package dev.borescope.internal.agent.locks;

import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.codecs.hprof.Names;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks {@code java.management}, if the JVM has it, about a thread whose monitor we do not know.
 * JVMTI tells that only to an agent that asked at start-up. These queries pause no thread.
 */
final class BlockedThreads {
  private static final String UNKNOWN_CLASS = "(unknown monitor)";

  private BlockedThreads() {}

  static String lockClassOf(Thread blocked) {
    try {
      ThreadInfo info = infoOf(blocked);
      return info == null || info.getLockInfo() == null
          ? UNKNOWN_CLASS
          : Names.sourceName(info.getLockInfo().getClassName());
    } catch (LinkageError | SecurityException unavailable) {
      return UNKNOWN_CLASS;
    }
  }

  static @Nullable Thread holderFor(Thread blocked, List<Thread> candidates) {
    try {
      ThreadInfo info = infoOf(blocked);
      for (Thread candidate : candidates) {
        if (info != null && info.getLockOwnerId() == RawAccess.idOf(candidate)) {
          return candidate;
        }
      }
      return null;
    } catch (LinkageError | SecurityException unavailable) {
      return null;
    }
  }

  private static @Nullable ThreadInfo infoOf(Thread thread) {
    long id = RawAccess.idOf(thread);
    // One that JNI is still attaching has no id, and asking about it would throw.
    return id == 0 ? null : ManagementFactory.getThreadMXBean().getThreadInfo(id);
  }
}

package dev.borescope.internal.agent.threads;

import dev.borescope.internal.agent.platform.HotSpotThreads;
import dev.borescope.internal.agent.platform.Internals;
import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.model.threads.ThreadDump.Lock;
import dev.borescope.internal.model.threads.ThreadDump.Wait;
import java.lang.reflect.Field;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Tells a thread that is parked on a lock from one that waits for work. */
final class ParkedThreads {
  private final HotSpotThreads threads;
  private final Field owner =
      Internals.field(AbstractOwnableSynchronizer.class.getName(), "exclusiveOwnerThread");

  ParkedThreads(HotSpotThreads threads) throws ReflectiveOperationException {
    this.threads = threads;
  }

  /** Whether a thread is parked on one of the JDK's locks. It allocates nothing. */
  static boolean isOnLock(Thread thread) {
    Object blocker = LockSupport.getBlocker(thread);
    return blocker != null && Wait.isLock(blocker.getClass().getName(), ThreadDump.NOBODY);
  }

  @Nullable Wait waitOf(Thread.State state, @Nullable Object blocker) {
    if (blocker == null) {
      return null;
    }
    long holder =
        blocker instanceof AbstractOwnableSynchronizer
                && Internals.get(owner, blocker) instanceof Thread thread
            ? threads.idOf(thread)
            : ThreadDump.NOBODY;
    return Wait.isLock(blocker.getClass().getName(), holder)
        ? Wait.ofParked(state, Lock.of(blocker), holder)
        : null;
  }
}

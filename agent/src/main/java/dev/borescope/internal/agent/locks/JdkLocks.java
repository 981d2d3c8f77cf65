package dev.borescope.internal.agent.locks;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import org.jspecify.annotations.Nullable;

/**
 * Tells the locks of {@code java.util.concurrent} from the latches, semaphores and pool workers
 * that are built on the same queue. Waiting for one of those is waiting for work, not contention.
 */
final class JdkLocks {
  private static final Class<?> REENTRANT = syncOf(ReentrantLock.class);
  private static final Class<?> READ_WRITE = syncOf(ReentrantReadWriteLock.class);
  private static final long OWNER =
      RAW.objectFieldOffset(AbstractOwnableSynchronizer.class, "exclusiveOwnerThread");

  private JdkLocks() {}

  /** The public class of the lock that a synchronizer belongs to; null if it is not a lock's. */
  static @Nullable Class<?> lockClassOf(@Nullable Object synchronizer) {
    if (REENTRANT.isInstance(synchronizer)) {
      return ReentrantLock.class;
    }
    if (READ_WRITE.isInstance(synchronizer)) {
      return ReentrantReadWriteLock.class;
    }
    return synchronizer instanceof StampedLock ? StampedLock.class : null;
  }

  /**
   * Null for a lock that is free or held by readers, and for a StampedLock, which keeps no owner.
   */
  static @Nullable Thread ownerOf(Object synchronizer) {
    return synchronizer instanceof AbstractOwnableSynchronizer
        ? (Thread) RAW.getReferenceVolatile(synchronizer, OWNER)
        : null;
  }

  private static Class<?> syncOf(Class<?> lock) {
    try {
      return Class.forName(lock.getName() + "$Sync", false, null);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}

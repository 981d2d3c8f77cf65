package dev.borescope.internal.jvmti;

import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.memory.RawListener;
import dev.borescope.jvmti.Capability;
import dev.borescope.jvmti.DirectEvent.ThreadEnd;
import dev.borescope.jvmti.DirectEvent.ThreadStart;
import dev.borescope.jvmti.DirectEvent.VirtualThreadEnd;
import dev.borescope.jvmti.DirectEvent.VirtualThreadStart;
import dev.borescope.jvmti.DirectEvent.VmDeath;
import dev.borescope.jvmti.DirectEvent.VmInit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Where every direct event enters Java, and the table of open environments that it needs. */
final class Dispatcher {
  /** As in {@code environment.h}. */
  static final int MAX_ENVIRONMENTS = 64;

  private static final long DRAIN_NANOS = 1_000_000_000;

  /** A listener's blocker. Every lock and queue that parks the thread replaces it. */
  private static final Object UNPARKED = new Object();

  /** Made now, since recordings end on it and the heap may be full by then. */
  private static final VmDeath VM_DEATH = new VmDeath();

  /** Set at the JVM's death, when loading a class could wait for memory for ever. */
  static volatile boolean exiting;

  /** By the low half of the handle. An environment is stored before it enables any event. */
  private static volatile @Nullable Environment[] environments = new Environment[MAX_ENVIRONMENTS];

  static {
    // Loads the class now, since an event for its own loading would need it.
    ListenerWatch.tell(ListenerWatch.installed, false);
    Observers.install(null);
    loadPinnedEvent();
    // Binds the gate, which native code then asks about each event.
    FullHeap.isFull();
    Calls.bindDispatcher(
        Dispatcher.class, Dispatcher.class.getClassLoader(), !Environment.isInAgent());
  }

  private Dispatcher() {}

  /**
   * On JDK 21 a listener that parks on a virtual thread needs this class. If it did so in the event
   * for the class's own loading, every later pinned park of the application would fail.
   */
  private static void loadPinnedEvent() {
    try {
      Class.forName("jdk.internal.event.VirtualThreadPinnedEvent", true, null);
    } catch (ClassNotFoundException e) {
      // Other releases have no such class.
    }
  }

  static synchronized void register(long handle, @Nullable Environment environment) {
    if (environment != null) {
      beginCountingMisses(handle, environment.isBuiltIn() ? null : environment.owner());
    }
    @Nullable Environment[] changed = environments.clone();
    changed[(int) handle] = environment;
    environments = changed;
  }

  static void unregister(long handle) {
    register(handle, null);
  }

  static @Nullable Environment environment(long handle) {
    Environment environment = environments[(int) handle];
    return environment != null && environment.handle() == handle ? environment : null;
  }

  static boolean anyEnvironmentHolds(Capability capability) {
    for (Environment environment : environments) {
      if (environment != null && environment.holds(capability)) {
        return true;
      }
    }
    return false;
  }

  /** Whether any environment could run a listener above one of this thread's frames. */
  static boolean mayRunListenerOn(Thread thread) {
    for (Environment environment : environments) {
      for (int event = 0; environment != null && event < EventKind.NUMBER_LIMIT; event++) {
        for (Subscriber subscriber : environment.events().subscribers(event)) {
          boolean here = subscriber.thread == null || subscriber.thread == thread;
          if (here && !subscriber.queued && !subscriber.kind.lifecycle) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /**
   * Called from {@code upcall.c}, which discards anything thrown, with the members of its {@code
   * EventData}. Returns a replacement class file, or null. In a full heap it allocates nothing, so
   * only a {@link RawListener} hears of the event.
   */
  static @Nullable Object dispatch(
      long handle,
      int event,
      Object first,
      Object second,
      Object third,
      long method,
      long location,
      long detail,
      long value,
      boolean heapIsFull,
      boolean isLate) {
    Environment environment = environments[(int) handle];
    if (environment == null || environment.handle != handle) {
      return null;
    }
    ListenerWatch[] watches = ListenerWatch.installed;
    ListenerWatch.tell(watches, true);
    try {
      EventKind kind = EventKind.BY_NUMBER[event];
      Subscriber[] subscribers = environment.events.byEvent[event];
      if (kind == EventKind.VM_DEATH) {
        awaitIdleQueue(handle);
        deliver(subscribers, VM_DEATH);
        return null;
      }
      if (kind.lifecycle) {
        if (deliverRaw(subscribers, Thread.currentThread(), 0) && hasRoom(handle, heapIsFull)) {
          deliver(subscribers, lifecycleEvent(kind));
        }
        return null;
      }
      Thread thread = Thread.currentThread();
      Object blocker = swapBlocker(thread, UNPARKED);
      try {
        if (method == 0) {
          return deliverRaw(subscribers, first, value) && hasRoom(handle, heapIsFull)
              ? DirectEvents.withoutFrame(
                  environment, kind, subscribers, first, second, third, value)
              : null;
        }
        if (heapIsFull) {
          countMiss(handle);
          return null;
        }
        MethodImpl where = environment.methods().get(method);
        if (where.switchesThreads) {
          countSilently(handle);
        } else if (!where.isOwn) {
          FrameImpl frame = FrameImpl.ofEvent(kind, where, (int) location, isLate);
          DirectEvents.inMethod(kind, subscribers, frame, first, second, third, detail, value);
        }
        return null;
      } finally {
        // A thread has one permit. If the application was about to park and a listener parked
        // first, the wake-up meant for it is gone. A permit too many is harmless, since parking may
        // always end early.
        if (swapBlocker(thread, blocker) != UNPARKED) {
          LockSupport.unpark(thread);
        }
      }
    } catch (OutOfMemoryError e) {
      FullHeap.met(e);
      countMiss(handle);
      return null;
    } finally {
      ListenerWatch.tell(watches, false);
    }
  }

  private static @Nullable Object swapBlocker(Thread current, @Nullable Object blocker) {
    Object before = LockSupport.getBlocker(current);
    LockSupport.setCurrentBlocker(blocker);
    return before;
  }

  static void deliver(Subscriber[] subscribers, Object event) {
    for (Subscriber subscriber : subscribers) {
      subscriber.deliver(event);
    }
  }

  /** Returns whether another listener needs the event as an object. */
  private static boolean deliverRaw(Subscriber[] subscribers, Object subject, long value) {
    boolean others = false;
    for (Subscriber subscriber : subscribers) {
      if (subscriber.raw == null) {
        others = true;
      } else {
        subscriber.deliverRaw(subject, value);
      }
    }
    return others;
  }

  private static boolean hasRoom(long handle, boolean heapIsFull) {
    if (heapIsFull) {
      countMiss(handle);
    }
    return !heapIsFull;
  }

  /** Counts a direct event that a listener did not get for want of heap. */
  static native void countMiss(long handle);

  /** Counts one that it missed for any other reason. */
  static native void countSilently(long handle);

  static native long missCount(long handle);

  /** With an agent's name, its first miss gets a line on standard error. */
  private static native void beginCountingMisses(long handle, @Nullable String agent);

  private static Object lifecycleEvent(EventKind kind) {
    Thread thread = Thread.currentThread();
    if (kind == EventKind.THREAD_START) {
      return new ThreadStart(thread);
    } else if (kind == EventKind.THREAD_END) {
      return new ThreadEnd(thread);
    } else if (kind == EventKind.VIRTUAL_THREAD_START) {
      return new VirtualThreadStart(thread);
    } else if (kind == EventKind.VIRTUAL_THREAD_END) {
      return new VirtualThreadEnd(thread);
    }
    return new VmInit(thread);
  }

  private static void awaitIdleQueue(long handle) {
    exiting = true;
    long start = System.nanoTime();
    while (!Calls.isQueueIdle(handle) && System.nanoTime() - start < DRAIN_NANOS) {
      LockSupport.parkNanos(1_000_000);
    }
  }
}

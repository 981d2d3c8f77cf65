package dev.borescope.internal.agent.threads;

import dev.borescope.internal.agent.platform.Internals;
import dev.borescope.internal.jvmti.Environment;
import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.model.threads.ThreadDump.Held;
import dev.borescope.internal.model.threads.ThreadDump.Lock;
import dev.borescope.internal.model.threads.ThreadDump.Wait;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sees one thread with its monitors, as the thread dump of JDK 25 does. */
final class ThreadSnapshots {
  private static final String SNAPSHOT = "jdk.internal.vm.ThreadSnapshot";

  private final Method take = Internals.method(SNAPSHOT, "of", Thread.class);
  private final Method state = Internals.method(SNAPSHOT, "threadState");
  private final Method currentState = Internals.method("java.lang.Thread", "threadState");
  private final Method parkBlocker = Internals.method(SNAPSHOT, "parkBlocker");
  private final Field stack = Internals.field(SNAPSHOT, "stackTrace");
  private final Field carrier = Internals.field(SNAPSHOT, "carrierThread");
  private final Field locks = Internals.field(SNAPSHOT, "locks");
  private final Field blocker = Internals.field(SNAPSHOT, "blocker");
  private final Field blockerObject = Internals.field(SNAPSHOT + "$ThreadBlocker", "obj");
  private final Field lockDepth = Internals.field(SNAPSHOT + "$ThreadLock", "depth");
  private final Method lockObject = Internals.method(SNAPSHOT + "$ThreadLock", "lockObject");
  private final ParkedThreads parked;
  private boolean transitionsAreGuarded;

  ThreadSnapshots(ParkedThreads parked) throws ReflectiveOperationException {
    this.parked = parked;
  }

  /** Unlike {@code getState}, this cannot be overridden by the application. */
  boolean isBlocked(Thread thread) {
    return Internals.call(currentState, thread) == Thread.State.BLOCKED;
  }

  /** Returns null for a thread that has ended. */
  @Nullable ScannedThread read(Thread thread, long id, boolean virtual) {
    if (virtual) {
      guardTransitions();
    }
    Object snapshot = Internals.call(take, null, thread);
    if (snapshot == null) {
      return null;
    }
    Thread.State seen = (Thread.State) Objects.requireNonNull(Internals.call(state, snapshot));
    List<StackTraceElement> frames =
        Arrays.asList((StackTraceElement[]) Internals.require(stack, snapshot));
    Object wrapped = Internals.get(blocker, snapshot);
    Object awaited = wrapped == null ? null : Internals.get(blockerObject, wrapped);
    List<Held> monitors = monitorsOf(snapshot);
    Lock monitor = awaited == null ? null : Lock.of(awaited);
    if (isInObjectWait(frames)) {
      // Its frames still list the monitor that it gave up. If that is not named, it is the latest.
      monitor = monitor == null && !monitors.isEmpty() ? monitors.get(0).lock() : monitor;
      Lock released = monitor;
      monitors.removeIf(held -> held.lock().equals(released));
    }
    Wait wait =
        seen == Thread.State.BLOCKED && monitor != null
            ? new Wait(monitor, Wait.Type.MONITOR, false, ThreadDump.NOBODY)
            : parked.waitOf(seen, Internals.call(parkBlocker, snapshot));
    Thread mountedOn = (Thread) Internals.get(carrier, snapshot);
    return new ScannedThread(
        id, thread.getName(), virtual, seen, mountedOn, frames, monitors, wait);
  }

  /**
   * A snapshot relies on JVMTI to keep its thread from mounting or unmounting meanwhile, and JVMTI
   * hears of those only once some environment has been made.
   */
  private void guardTransitions() {
    if (!transitionsAreGuarded) {
      Environment.open("borescope").close();
      transitionsAreGuarded = true;
    }
  }

  private List<Held> monitorsOf(Object snapshot) {
    List<Held> monitors = new ArrayList<>();
    for (Object lock : (Object[]) Internals.require(locks, snapshot)) {
      // There is no object if the compiler proved that no other thread can see it.
      Object object = Internals.call(lockObject, lock);
      if (object != null) {
        monitors.add(new Held(Lock.of(object), (Integer) Internals.require(lockDepth, lock)));
      }
    }
    return monitors;
  }

  private static boolean isInObjectWait(List<StackTraceElement> frames) {
    return !frames.isEmpty()
        && frames.get(0).getClassName().equals("java.lang.Object")
        && frames.get(0).getMethodName().startsWith("wait");
  }
}

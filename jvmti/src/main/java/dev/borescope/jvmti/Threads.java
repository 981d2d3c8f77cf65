package dev.borescope.jvmti;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Threads, their groups and their monitors. Nothing here runs the application's code, even where it
 * overrides a method of {@link Thread}. Each method works in the live phase, on any thread, and
 * needs no capability unless it says so. Most fail with {@code THREAD_NOT_ALIVE} for a thread that
 * has ended.
 */
public interface Threads {
  /** The flags of a thread's state. One that has not started has none. */
  enum State {
    ALIVE,
    TERMINATED,
    RUNNABLE,
    BLOCKED_ON_MONITOR_ENTER,
    WAITING,
    WAITING_INDEFINITELY,
    WAITING_WITH_TIMEOUT,
    SLEEPING,
    IN_OBJECT_WAIT,
    PARKED,
    SUSPENDED,
    INTERRUPTED,
    IN_NATIVE
  }

  /**
   * A thread's attributes.
   *
   * @param group null once it has ended
   */
  record ThreadInfo(
      String name,
      int priority,
      boolean daemon,
      @Nullable ThreadGroup group,
      @Nullable ClassLoader contextClassLoader) {}

  /** A group's attributes and its direct members, which are live platform threads and groups. */
  record GroupInfo(
      String name,
      int maxPriority,
      @Nullable ThreadGroup parent,
      List<Thread> threads,
      List<ThreadGroup> groups) {}

  /**
   * A monitor that a thread holds.
   *
   * @param depth that of the frame that took it, as {@link Stacks} counts; -1 for JNI or a listener
   */
  record OwnedMonitor(Object monitor, int depth) {}

  /**
   * Who uses an object's monitor. Recent JDKs leave out virtual threads.
   *
   * @param entering the threads blocked on it; before JDK 23, also those in {@code waiting}
   * @param waiting the threads in {@code Object.wait}
   */
  record MonitorUsage(
      @Nullable Thread owner, int entryCount, List<Thread> entering, List<Thread> waiting) {}

  /** The calling thread. */
  Thread current();

  /** The live platform threads, without those that the JVM hides, such as its compilers. */
  List<Thread> all();

  ThreadInfo info(Thread thread);

  Set<State> state(Thread thread);

  /**
   * The kernel's id for a thread, as {@code top -H} shows it; empty if it is virtual or not alive.
   */
  OptionalInt osThreadId(Thread thread);

  /** The groups that have no parent. */
  List<ThreadGroup> topGroups();

  GroupInfo groupInfo(ThreadGroup group);

  /**
   * Suspends a thread, with whatever locks it holds. On the calling thread, it returns once another
   * resumes it. Needs {@link Capability#SUSPEND}.
   *
   * @throws JvmtiException {@code THREAD_SUSPENDED} if it is already
   */
  void suspend(Thread thread);

  /**
   * Suspends threads other than the calling one. Needs {@link Capability#SUSPEND}.
   *
   * @return those that this call suspended: not the ended, nor the already suspended
   */
  List<Thread> suspendAll(Collection<Thread> threads);

  /**
   * Suspends every virtual thread but these and the calling one. Needs JDK 21, {@link
   * Capability#SUSPEND} and {@link Capability#SUPPORT_VIRTUAL_THREADS}.
   */
  void suspendVirtualThreads(Collection<Thread> except);

  /**
   * Lets a suspended thread go on. Needs {@link Capability#SUSPEND}.
   *
   * @throws JvmtiException {@code THREAD_NOT_SUSPENDED}
   */
  void resume(Thread thread);

  /**
   * Lets suspended threads go on. Needs {@link Capability#SUSPEND}.
   *
   * @return those that this call resumed
   */
  List<Thread> resumeAll(Collection<Thread> threads);

  /**
   * Resumes every virtual thread but these. Needs JDK 21, {@link Capability#SUSPEND} and {@link
   * Capability#SUPPORT_VIRTUAL_THREADS}.
   */
  void resumeVirtualThreads(Collection<Thread> except);

  /**
   * Throws an exception in a thread, wherever it is, which can leave the application's data half
   * updated. A virtual thread must be suspended. Needs {@link Capability#SIGNAL_THREAD}.
   */
  void stop(Thread thread, Throwable exception);

  /** Interrupts a thread. Needs {@link Capability#SIGNAL_THREAD}. */
  void interrupt(Thread thread);

  /** The objects whose monitors a thread holds. Needs {@link Capability#GET_OWNED_MONITOR_INFO}. */
  List<Object> ownedMonitors(Thread thread);

  /** The same with their frames. Needs {@link Capability#GET_OWNED_MONITOR_STACK_DEPTH_INFO}. */
  List<OwnedMonitor> ownedMonitorsByFrame(Thread thread);

  /**
   * The object whose monitor a thread is blocked on; before JDK 23, also one that it waits on.
   * Needs {@link Capability#GET_CURRENT_CONTENDED_MONITOR}.
   */
  Optional<Object> contendedMonitor(Thread thread);

  /** Pauses the JVM to see who uses a monitor. Needs {@link Capability#GET_MONITOR_INFO}. */
  MonitorUsage monitorUsage(Object object);

  /** The number that this environment keeps for a thread; 0 until it is set. */
  long storage(Thread thread);

  /** Keeps a number for a thread, outside the Java heap, until the thread ends. */
  void setStorage(Thread thread, long value);

  /**
   * Starts a daemon thread that, like a listener, causes no {@link DirectEvent} but those of
   * classes. If the task throws, a line is printed on standard error.
   */
  Thread startAgentThread(String name, Runnable task);
}

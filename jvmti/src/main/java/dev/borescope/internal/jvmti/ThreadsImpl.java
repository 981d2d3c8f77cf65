package dev.borescope.internal.jvmti;

import static dev.borescope.jvmti.Capability.GET_CURRENT_CONTENDED_MONITOR;
import static dev.borescope.jvmti.Capability.GET_MONITOR_INFO;
import static dev.borescope.jvmti.Capability.GET_OWNED_MONITOR_INFO;
import static dev.borescope.jvmti.Capability.GET_OWNED_MONITOR_STACK_DEPTH_INFO;
import static dev.borescope.jvmti.Capability.SIGNAL_THREAD;
import static dev.borescope.jvmti.Capability.SUPPORT_VIRTUAL_THREADS;
import static dev.borescope.jvmti.Capability.SUSPEND;
import static java.util.Objects.requireNonNull;

import dev.borescope.jvmti.Threads;
import dev.borescope.jvmti.Threads.GroupInfo;
import dev.borescope.jvmti.Threads.MonitorUsage;
import dev.borescope.jvmti.Threads.OwnedMonitor;
import dev.borescope.jvmti.Threads.State;
import dev.borescope.jvmti.Threads.ThreadInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

final class ThreadsImpl implements Threads {
  /** The bit in {@code jvmti.h} of each {@link State}, in their order. */
  private static final int[] STATE_BITS = {0, 1, 2, 10, 7, 4, 5, 6, 8, 9, 20, 21, 22};

  static final int SUSPENDED_BIT = 1 << 20;

  private final Environment environment;

  ThreadsImpl(Environment environment) {
    this.environment = environment;
  }

  static Set<State> states(long jvmtiBits) {
    long ordinals = 0;
    for (int ordinal = 0; ordinal < STATE_BITS.length; ordinal++) {
      ordinals |= (jvmtiBits >>> STATE_BITS[ordinal] & 1) << ordinal;
    }
    return Values.flags(State.class, ordinals);
  }

  /** {@code Thread.isVirtual} is newer than the JDK that this is compiled for. */
  static boolean isVirtual(Thread thread) {
    return thread.getClass().getName().equals("java.lang.VirtualThread");
  }

  @Override
  public Thread current() {
    return (Thread) Calls.GetCurrentThread(environment.handle());
  }

  @Override
  public List<Thread> all() {
    return Values.list(Calls.GetAllThreads(environment.handle()));
  }

  @Override
  public ThreadInfo info(Thread thread) {
    Object[] info = Calls.GetThreadInfo(environment.handle(), requireNonNull(thread));
    long[] numbers = (long[]) info[1];
    return new ThreadInfo(
        (String) info[0],
        (int) numbers[0],
        numbers[1] != 0,
        (ThreadGroup) info[2],
        (ClassLoader) info[3]);
  }

  @Override
  public Set<State> state(Thread thread) {
    return states(Calls.GetThreadState(environment.handle(), requireNonNull(thread)));
  }

  @Override
  public OptionalInt osThreadId(Thread thread) {
    int id =
        isVirtual(thread) ? 0 : Calls.osThreadId(thread == Thread.currentThread() ? null : thread);
    return id == 0 ? OptionalInt.empty() : OptionalInt.of(id);
  }

  @Override
  public List<ThreadGroup> topGroups() {
    return Values.list(Calls.GetTopThreadGroups(environment.handle()));
  }

  @Override
  public GroupInfo groupInfo(ThreadGroup group) {
    Object[] info = Calls.GetThreadGroupInfo(environment.handle(), requireNonNull(group));
    Object[] children = Calls.GetThreadGroupChildren(environment.handle(), group);
    return new GroupInfo(
        Objects.toString(info[0], ""),
        (int) ((long[]) info[1])[0],
        (ThreadGroup) info[2],
        Values.list(children[0]),
        Values.list(children[1]));
  }

  @Override
  public void suspend(Thread thread) {
    long env = environment.handle(SUSPEND);
    noteIfVirtual(thread);
    if (thread == Thread.currentThread()) {
      Calls.SuspendThread(env, thread);
      return;
    }
    synchronized (environment.suspension) {
      Calls.SuspendThread(env, thread);
    }
  }

  @Override
  public List<Thread> suspendAll(Collection<Thread> threads) {
    long env = environment.handle(SUSPEND);
    List<Thread> others = new ArrayList<>();
    for (Thread thread : threads) {
      noteIfVirtual(thread);
      if (thread != Thread.currentThread()) {
        others.add(thread);
      }
    }
    // Whatever follows the call must load no class: a suspended thread may hold the loader's lock.
    Object[] array = Values.array(others, Thread.class);
    synchronized (environment.suspension) {
      return succeeded(array, Calls.SuspendThreadList(env, array));
    }
  }

  @Override
  public void suspendVirtualThreads(Collection<Thread> except) {
    long env = handleForVirtualSuspension();
    List<Thread> spared = new ArrayList<>(except);
    if (isVirtual(Thread.currentThread())) {
      spared.add(Thread.currentThread());
    }
    Object[] array = Values.array(spared, Thread.class);
    environment.noteVirtualSuspension();
    synchronized (environment.suspension) {
      Calls.SuspendAllVirtualThreads(env, array);
    }
  }

  @Override
  public void resume(Thread thread) {
    synchronized (environment.suspension) {
      Calls.ResumeThread(environment.handle(SUSPEND), requireNonNull(thread));
    }
  }

  @Override
  public List<Thread> resumeAll(Collection<Thread> threads) {
    Object[] array = Values.array(threads, Thread.class);
    synchronized (environment.suspension) {
      return succeeded(array, Calls.ResumeThreadList(environment.handle(SUSPEND), array));
    }
  }

  @Override
  public void resumeVirtualThreads(Collection<Thread> except) {
    long env = handleForVirtualSuspension();
    Object[] array = Values.array(except, Thread.class);
    synchronized (environment.suspension) {
      Calls.ResumeAllVirtualThreads(env, array);
    }
  }

  private long handleForVirtualSuspension() {
    environment.handle(SUPPORT_VIRTUAL_THREADS);
    return environment.handle(SUSPEND);
  }

  private void noteIfVirtual(Thread thread) {
    if (isVirtual(thread)) {
      environment.noteVirtualSuspension();
    }
  }

  private static List<Thread> succeeded(Object[] threads, int[] errors) {
    List<Thread> changed = new ArrayList<>();
    for (int index = 0; index < threads.length; index++) {
      if (errors[index] == 0) {
        changed.add((Thread) threads[index]);
      }
    }
    return Collections.unmodifiableList(changed);
  }

  @Override
  public void stop(Thread thread, Throwable exception) {
    Calls.StopThread(
        environment.handle(SIGNAL_THREAD), requireNonNull(thread), requireNonNull(exception));
  }

  @Override
  public void interrupt(Thread thread) {
    Calls.InterruptThread(environment.handle(SIGNAL_THREAD), requireNonNull(thread));
  }

  @Override
  public List<Object> ownedMonitors(Thread thread) {
    return Values.list(
        Calls.GetOwnedMonitorInfo(
            environment.handle(GET_OWNED_MONITOR_INFO), requireNonNull(thread)));
  }

  @Override
  public List<OwnedMonitor> ownedMonitorsByFrame(Thread thread) {
    long env = environment.handle(GET_OWNED_MONITOR_STACK_DEPTH_INFO);
    int hidden = thread == Thread.currentThread() ? Calls.hiddenFrames(env) : 0;
    Object[] rows = Calls.GetOwnedMonitorStackDepthInfo(env, requireNonNull(thread));
    for (int index = 0; index < rows.length; index++) {
      Object[] row = (Object[]) rows[index];
      rows[index] = new OwnedMonitor(row[0], (int) Math.max(-1, ((long[]) row[1])[0] - hidden));
    }
    return Values.list(rows);
  }

  @Override
  public Optional<Object> contendedMonitor(Thread thread) {
    long env = environment.handle(GET_CURRENT_CONTENDED_MONITOR);
    return Optional.ofNullable(Calls.GetCurrentContendedMonitor(env, requireNonNull(thread)));
  }

  @Override
  public MonitorUsage monitorUsage(Object object) {
    Object[] usage =
        Calls.GetObjectMonitorUsage(environment.handle(GET_MONITOR_INFO), requireNonNull(object));
    return new MonitorUsage(
        (Thread) usage[0], (int) ((long[]) usage[1])[0], present(usage[2]), present(usage[3]));
  }

  /** JDK 17 counts more waiters than it lists, and leaves the rest null. */
  private static List<Thread> present(Object threads) {
    List<Thread> listed = new ArrayList<>(Values.<Thread>list(threads));
    listed.removeAll(Collections.singleton(null));
    return Collections.unmodifiableList(listed);
  }

  @Override
  public long storage(Thread thread) {
    return Calls.GetThreadLocalStorage(environment.handle(), requireNonNull(thread));
  }

  @Override
  public void setStorage(Thread thread, long value) {
    Calls.SetThreadLocalStorage(environment.handle(), requireNonNull(thread), value);
  }

  @Override
  public Thread startAgentThread(String name, Runnable task) {
    requireNonNull(task);
    // The JVM does not add it to its group, and on JDK 17 it then counts as unstarted for ever.
    Thread thread = new Thread(topGroups().get(0), null, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(task.getClass().getClassLoader());
    Runnable reporting =
        new Runnable() {
          @Override
          public void run() {
            try {
              task.run();
            } catch (Throwable failure) {
              environment.report("the thread '" + name + "'", failure);
            }
          }
        };
    Calls.RunAgentThread(environment.handle(), thread, reporting);
    return thread;
  }
}

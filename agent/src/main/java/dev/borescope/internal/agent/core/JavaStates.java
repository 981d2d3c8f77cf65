package dev.borescope.internal.agent.core;

import dev.borescope.jvmti.Threads;
import java.util.Set;

/** Reads a thread's state, and runs none of a subclass's code to do so. */
public final class JavaStates {
  private JavaStates() {}

  /** What {@link Thread#getState} returns unless it is overridden. */
  public static Thread.State of(Thread thread, Threads jvm) {
    if (thread.getClass().getClassLoader() == null) {
      return thread.getState();
    }
    Set<Threads.State> state = jvm.state(thread);
    if (!state.contains(Threads.State.ALIVE)) {
      return state.isEmpty() ? Thread.State.NEW : Thread.State.TERMINATED;
    } else if (state.contains(Threads.State.BLOCKED_ON_MONITOR_ENTER)) {
      return Thread.State.BLOCKED;
    } else if (state.contains(Threads.State.WAITING_WITH_TIMEOUT)) {
      return Thread.State.TIMED_WAITING;
    }
    return state.contains(Threads.State.WAITING) ? Thread.State.WAITING : Thread.State.RUNNABLE;
  }
}

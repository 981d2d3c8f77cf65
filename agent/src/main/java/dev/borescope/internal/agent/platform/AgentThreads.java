package dev.borescope.internal.agent.platform;

import java.util.concurrent.locks.LockSupport;

/** The agent's own threads. */
public final class AgentThreads {
  private AgentThreads() {}

  /**
   * A daemon in the JVM's own group, so that the application's count of its threads stays as it
   * was.
   */
  public static Thread create(Runnable task, String name) {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    Thread thread = new Thread(group, task, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    return thread;
  }

  /** For such a thread. It ends early if the thread is unparked or interrupted. */
  public static void pause(long nanos) {
    // Applications do interrupt every thread that they can find.
    Thread.interrupted();
    LockSupport.parkNanos(nanos);
  }
}

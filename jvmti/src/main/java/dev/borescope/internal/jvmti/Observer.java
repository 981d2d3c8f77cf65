package dev.borescope.internal.jvmti;

/** Hears of the traffic between users' agents and the JVM, on the threads that cause it. */
public interface Observer {
  /** A JVMTI function has returned, with zero or the number of an error. */
  void called(String agent, String function, int error);

  /** A listener is about to run. */
  void delivering(String agent, String event);
}

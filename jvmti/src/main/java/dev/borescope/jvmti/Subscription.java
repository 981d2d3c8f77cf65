package dev.borescope.jvmti;

/** Something that stays in force until it, or its environment, is closed. */
public interface Subscription extends AutoCloseable {
  /**
   * Ends it. This works in any phase and on any thread, its own listener's included. It does not
   * wait for listeners that are running. Closing again does nothing.
   */
  @Override
  void close();
}

package dev.borescope.internal.jvmti;

import org.jspecify.annotations.Nullable;

/**
 * Hears when a thread begins and ends delivering a direct event, so that probes in the JDK's
 * methods can tell an agent's calls from the application's. Such stretches may nest.
 */
public abstract class ListenerWatch {
  static volatile @Nullable ListenerWatch installed;

  protected ListenerWatch() {}

  /** Replaces the JVM's one watch, or for null removes it. */
  public static void install(@Nullable ListenerWatch watch) {
    installed = watch;
  }

  protected abstract void delivering(boolean begins);
}

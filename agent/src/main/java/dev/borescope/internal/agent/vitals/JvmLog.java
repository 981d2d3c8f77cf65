package dev.borescope.internal.agent.vitals;

import org.jspecify.annotations.Nullable;

/**
 * The JVM's own log of safepoints, collections and discarded code, and lines of ours for calls that
 * it does not log. Bound in {@code vitals/}. For one thread at a time.
 */
public final class JvmLog {
  static volatile @Nullable LogListener listener;

  private JvmLog() {}

  /** Replaces the listener, from any thread. The first few discards of a method are on request. */
  public static void listen(@Nullable LogListener next, boolean toEveryDiscard) {
    listener = next;
    keepUsualDiscards(toEveryDiscard);
  }

  private static native void keepUsualDiscards(boolean on);

  /** Whether to add a line for each thread that is started. */
  public static native void watchStarts(boolean on);

  /** The same for each call of {@code System.gc()}. */
  static native void watchCollections(boolean on);

  /** Forgets earlier lines, and says whether the walker may take the stacks behind later ones. */
  static native void reset(boolean takesStacks);

  /** Returns false if the JVM cannot be made to log to us. */
  static native boolean open();

  static native void close();

  /** Moves whole lines, as {@link LogLine} reads them, and returns how many bytes they have. */
  static native int take(byte[] into);

  /** How many lines have found no room since the last call. */
  static native long takeDropped();

  /** Runs a command of {@code jcmd} of under 64 characters. Null if the JVM cannot. */
  static native @Nullable String diagnose(String command);
}

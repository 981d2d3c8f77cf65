package dev.borescope.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * A thread, under the name that it had at the time. Either id may be {@link #NO_ID}.
 *
 * @param javaId what {@code Thread.threadId()} returns; in a trace of J9's, its thread's address
 * @param kernelId for a virtual thread, its carrier's
 */
public record ThreadIdentity(String name, long javaId, long kernelId, boolean virtual) {
  public static final long NO_ID = 0;

  /** The kernel's ids stay below this, so those that are made up start here. */
  public static final long KERNEL_ID_LIMIT = 1 << 22;

  /** Virtual threads seldom have a name, nor has one that JNI is still attaching. */
  public static final String UNNAMED = "(unnamed)";

  /** The name for what the JVM does on no thread in particular. */
  public static final String JVM = "(JVM)";

  /** One of which only the name is known, or several that share it. */
  public static ThreadIdentity named(String name) {
    return new ThreadIdentity(name, NO_ID, NO_ID, false);
  }

  /** The same with {@link #UNNAMED} for an empty name. */
  public ThreadIdentity orUnnamed() {
    return name.isEmpty() ? new ThreadIdentity(UNNAMED, javaId, kernelId, virtual) : this;
  }

  /** The name of a thread's pool: its own, without the number at its end. */
  public static String poolOf(String threadName) {
    int end = poolLength(threadName);
    return end == 0 ? UNNAMED : threadName.substring(0, end);
  }

  /** How much of a thread's name is its pool's. */
  public static int poolLength(String threadName) {
    int end = threadName.length();
    while (end > 0 && Character.isDigit(threadName.charAt(end - 1))) {
      end--;
    }
    while (end > 0 && "-_ #".indexOf(threadName.charAt(end - 1)) >= 0) {
      end--;
    }
    return end;
  }

  // A record's own would cost the agent's start an invokedynamic.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ThreadIdentity it
        && javaId == it.javaId
        && kernelId == it.kernelId
        && virtual == it.virtual
        && name.equals(it.name);
  }

  @Override
  public int hashCode() {
    return 31 * (31 * name.hashCode() + Long.hashCode(javaId)) + Long.hashCode(kernelId);
  }
}

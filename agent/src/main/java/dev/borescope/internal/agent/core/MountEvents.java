package dev.borescope.internal.agent.core;

import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.options.Option;

/**
 * Spares virtual threads the reports of each mount that JVMTI demands. Without them no JVMTI
 * function may be given a virtual thread, until another environment is opened. Bound in {@code
 * mount_events.c}.
 */
public final class MountEvents {
  /**
   * From here a thread can unmount while it enters a monitor, and its event then needs the report.
   */
  private static final int FIRST_RELEASE_THAT_UNMOUNTS_AT_MONITORS = 24;

  private MountEvents() {}

  /**
   * For the agent's start, once its environments are open. Beside another agent it does nothing.
   */
  public static void stopUnlessNeeded(AgentOptions options) {
    boolean watchesMonitors =
        options.recordsLocks()
            && Runtime.version().feature() >= FIRST_RELEASE_THAT_UNMOUNTS_AT_MONITORS;
    if (!watchesMonitors
        && !options.has(Option.TIME)
        && options.trace() == null
        && options.agents().isEmpty()) {
      stop();
    }
  }

  private static native void stop();
}

package dev.borescope.jvmti;

import dev.borescope.internal.jvmti.Standalone;
import java.util.Set;

/**
 * One agent's JVMTI environment: its capabilities, subscriptions and tags, apart from every other
 * agent's. Each method works in the live phase, on any thread, and needs no capability.
 */
public interface Jvmti extends AutoCloseable {
  /**
   * Opens an environment in this JVM, for a program or a test that is no agent. The first call
   * loads the native library that is in this jar, through {@code java.io.tmpdir}.
   *
   * <p>HotSpot grants some capabilities, such as those for locals, breakpoints and field watches,
   * only if they were named as it started: {@code -agentpath:libborescope.so=capabilities=all}.
   *
   * @throws JvmtiException {@code NOT_AVAILABLE}, with the reason, for a capability or the library
   */
  static Jvmti open(Capability... capabilities) {
    return Standalone.open(capabilities);
  }

  /** Subscriptions, breakpoints and field watches. */
  Events events();

  /** Threads, their groups and their monitors. */
  Threads threads();

  /** Stack traces, and frames with their locals. */
  Stacks stacks();

  /** Classes, with their methods and fields, and redefinition. */
  Classes classes();

  /** Modules and what they read, export and open. */
  Modules modules();

  /** Objects, tags and heap walks. */
  Heap heap();

  /** CPU and elapsed time. */
  Timers timers();

  /** The JVM as a whole: version, properties, search paths, raw monitors and JNI. */
  VirtualMachine vm();

  /** What this JVM offers beyond the specification. */
  Extensions extensions();

  /** The capabilities that this environment holds. */
  Set<Capability> capabilities();

  /** The capabilities that this environment holds or could add now. */
  Set<Capability> potentialCapabilities();

  /**
   * Adds all of the capabilities, or none.
   *
   * @throws JvmtiException {@code NOT_AVAILABLE}, naming one that cannot be had and the reason
   */
  void addCapabilities(Capability... capabilities);

  /**
   * Gives up capabilities, so that another agent can take those that allow one holder. Resume
   * threads before giving up {@link Capability#SUSPEND}, without which {@link #close} cannot.
   *
   * @throws IllegalStateException if an open subscription needs one of them
   */
  void relinquishCapabilities(Capability... capabilities);

  /**
   * Closes every subscription, resumes the threads that this environment suspended, drops its tags
   * and gives up its capabilities. Later calls fail with {@code INVALID_ENVIRONMENT}. Classes stay
   * as they were redefined. Closing again does nothing.
   */
  @Override
  void close();
}

package dev.borescope.jvmti;

import java.util.List;
import java.util.Optional;

/**
 * What this JVM offers beyond the specification. HotSpot's extension functions are methods here,
 * and its extension events are in {@link QueuedEvent}; others are only listed, since calling one
 * blindly could corrupt the JVM. Each method works in the live phase, on any thread, and needs no
 * capability unless it says so.
 */
public interface Extensions {
  /**
   * An extension as the JVM describes it.
   *
   * @param id such as {@code com.sun.hotspot.events.ClassUnload}
   * @param parameters their names
   */
  record Extension(String id, String description, List<String> parameters) {}

  List<Extension> functions();

  List<Extension> events();

  boolean isClassUnloadingEnabled();

  /**
   * The virtual thread that a platform thread is running. Needs JDK 21 and {@link
   * Capability#SUPPORT_VIRTUAL_THREADS}.
   */
  Optional<Thread> virtualThreadOn(Thread carrier);

  /**
   * The platform thread that is running a virtual one. Needs JDK 21 and {@link
   * Capability#SUPPORT_VIRTUAL_THREADS}.
   *
   * @throws JvmtiException {@code INVALID_THREAD} for a platform thread
   */
  Optional<Thread> carrierOf(Thread virtualThread);
}

package dev.borescope.jvmti;

/**
 * Receives events. A listener may allocate, block and call the API. If it throws, the application
 * never sees the exception: a subscription's first is printed on standard error, and it goes on.
 *
 * <p>Block through the JDK's locks, queues or {@code sleep}. Calling {@code LockSupport.park} with
 * no blocker can swallow a wake-up that was meant for the application.
 *
 * <p>What a listener does causes no {@link DirectEvent}, except that other subscriptions still hear
 * of the classes that it loads.
 */
@FunctionalInterface
public interface Listener<E extends Event> {
  void onEvent(E event) throws Exception;
}

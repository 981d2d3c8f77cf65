package dev.borescope.jvmti;

/**
 * Receives events. A listener may allocate, block and call the API. If it throws, the application
 * never sees the exception: a subscription's first is printed on standard error, and it goes on.
 *
 * <p>What a listener does causes no {@link DirectEvent}, except that other subscriptions still hear
 * of the classes that it loads.
 */
@FunctionalInterface
public interface Listener<E extends Event> {
  void onEvent(E event) throws Exception;
}

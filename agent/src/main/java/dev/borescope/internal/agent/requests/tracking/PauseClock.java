package dev.borescope.internal.agent.requests.tracking;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

/** The time for which the collector has stopped the application. Bound in {@code pause_clock.c}. */
final class PauseClock {
  private final long address = start();

  /** Only differences mean anything. It costs one read. */
  long nanos() {
    return RAW.getLongVolatile(null, address);
  }

  private static native long start();

  static native void stop();
}

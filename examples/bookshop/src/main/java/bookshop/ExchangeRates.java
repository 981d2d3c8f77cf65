package bookshop;

import java.time.Duration;

/** The fault of "convoy": a slow call made while holding the lock that every price needs. */
final class ExchangeRates {
  private static final long FRESH_NANOS = Duration.ofMillis(100).toNanos();

  private double dollarsPerEuro;
  private long fetchedAt = System.nanoTime() - FRESH_NANOS;

  synchronized String inDollars(long cents) throws InterruptedException {
    if (System.nanoTime() - fetchedAt >= FRESH_NANOS) {
      dollarsPerEuro = askTheBank();
      fetchedAt = System.nanoTime();
    }
    return "$" + Math.round(cents * dollarsPerEuro) / 100.0;
  }

  /** Stands in for a call to another service. */
  private static double askTheBank() throws InterruptedException {
    Thread.sleep(400);
    return 1.1;
  }
}

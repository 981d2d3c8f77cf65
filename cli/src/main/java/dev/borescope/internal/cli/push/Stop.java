package dev.borescope.internal.cli.push;

import dev.borescope.internal.cli.launch.SignalTrap;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Turns the first INT, TERM or HUP into a request to stop, so that an answer on its way is noted.
 */
final class Stop implements AutoCloseable {
  private final CountDownLatch asked = new CountDownLatch(1);
  private final List<SignalTrap> traps = SignalTrap.ofEndings(this::ask);

  boolean isAsked() {
    return asked.getCount() == 0;
  }

  /** Returns false if the wait was cut short. */
  boolean sleep(Duration time) throws InterruptedException {
    return !asked.await(time.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    traps.forEach(SignalTrap::close);
  }

  private void ask() {
    if (isAsked()) {
      System.exit(1);
    }
    asked.countDown();
  }
}

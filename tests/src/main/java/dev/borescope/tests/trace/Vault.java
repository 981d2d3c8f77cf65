package dev.borescope.tests.trace;

import dev.borescope.tests.workloads.VirtualThreads;
import dev.borescope.trace.Trace;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.ThreadFactory;

/** Passes secrets along every road that leads to a trace. */
public final class Vault {
  public static final String PASSWORD = "correct-horse";
  public static final long PIN = 0x1122_3344_5566_7788L;
  public static final String KEY = "sk_live_51Hq";
  public static final String CARD = "4111111111111111";
  public static final String STORED = "kept-in-a-field";

  private static final int POINTS =
      Trace.registerApplication("Vault", new String[] {Trace.EVENT + "saw %s and %lld"});

  private Vault() {}

  public static void main(String[] arguments) throws Exception {
    ThreadFactory threads =
        Runtime.version().feature() >= 21 ? VirtualThreads.factory() : Thread::new;
    Thread other = threads.newThread(Vault::visit);
    other.start();
    other.join();
    visit();
  }

  static void visit() {
    // The second round finds the short paths open.
    for (int round = 0; round < 2; round++) {
      log("before", round);
      try {
        attempt();
      } catch (IllegalArgumentException expected) {
        log("refused", round);
      }
      String stored = new Vault().getStored();
      log(stored, round);
      log("dash", stored.lastIndexOf('-'));
      log("Key: " + KEY + round, round);
      log(CARD, round);
      report(new IllegalStateException("bad " + KEY));
    }
  }

  static void attempt() {
    new Vault().login(PASSWORD, PIN);
  }

  void login(String password, long pin) {
    log(password.substring(0, password.length() - 1) + "e!", mix(pin));
    try (InputStream in = new FileInputStream(password)) {
      throw new AssertionError(in);
    } catch (IOException expected) {
      throw new IllegalArgumentException("wrong: " + password);
    }
  }

  String getStored() {
    return STORED;
  }

  static long mix(long pin) {
    return pin;
  }

  static void log(String text, long number) {
    Trace.trace(POINTS, 0, text, number);
  }

  static void report(Exception failure) {}
}

package dev.borescope.tests.trace;

import dev.borescope.trace.Trace;
import java.io.IOException;

/**
 * Calls tiny methods as fast as it can and a rare one now and then, until its input ends. Then it
 * calls each with -1, and prints how often it called the rare one.
 */
public final class Spree {
  private static final int POINTS =
      Trace.registerApplication(
          "Spree", new String[] {Trace.EVENT + "hot %d", Trace.EVENT + "rare %d"});
  private static final long RARE_NANOS = 20_000_000;
  private static volatile boolean stopping;
  static int sink;

  /** No thread stays inside this class, as one does in the outer. */
  static final class Leaf {
    private Leaf() {}

    static int hotTraced(int step) {
      return step + 2;
    }
  }

  private Spree() {}

  public static void main(String[] arguments) {
    new Thread(Spree::awaitEndOfInput).start();
    System.out.println("ready");
    int rounds = 0;
    while (!stopping) {
      for (long start = System.nanoTime(); System.nanoTime() - start < RARE_NANOS; ) {
        for (int step = 0; step < 1000; step++) {
          callHot(step);
        }
      }
      callRare(rounds++);
    }
    callHot(-1);
    callRare(-1);
    System.out.println(rounds + 1);
  }

  private static void callHot(int step) {
    sink += hotTimed(step) + Leaf.hotTraced(step);
    Trace.trace(POINTS, 0, step);
  }

  private static void callRare(int step) {
    sink += rare(step);
    Trace.trace(POINTS, 1, step);
  }

  static int hotTimed(int step) {
    return step + 1;
  }

  static int rare(int step) {
    return step + 3;
  }

  private static void awaitEndOfInput() {
    try {
      stopping = System.in.read() < 0;
    } catch (IOException e) {
      stopping = true;
    }
  }
}

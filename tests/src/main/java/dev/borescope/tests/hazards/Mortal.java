package dev.borescope.tests.hazards;

import dev.borescope.tests.workloads.Books;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps two threads at work until a byte of its input says how to end: {@code e} to exit and {@code
 * h} to halt. It goes on reading, so one ending can interrupt another.
 */
public final class Mortal implements Runnable {
  static final int EXITED = 3;
  static final int HALTED = 4;

  private static final Books BOOKS = new Books();

  private Mortal() {}

  public static void main(String[] args) throws IOException {
    for (int worker = 0; worker < 2; worker++) {
      new Thread(new Mortal()).start();
    }
    System.out.println("ready");
    for (int order; (order = System.in.read()) == 'e' || order == 'h'; ) {
      boolean halts = order == 'h';
      new Thread() {
        @Override
        public void run() {
          if (halts) {
            Runtime.getRuntime().halt(HALTED);
          }
          Runtime.getRuntime().exit(EXITED);
        }
      }.start();
    }
    // Whoever started it has gone.
    Runtime.getRuntime().halt(1);
  }

  @Override
  public void run() {
    while (true) {
      BOOKS.audit();
      LockSupport.parkNanos(20_000_000);
    }
  }
}

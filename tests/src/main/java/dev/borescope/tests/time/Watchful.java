package dev.borescope.tests.time;

import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/**
 * A service to attach to. It prints "ready", and calls {@code serve} until its input ends. For each
 * byte of input it prints whether its own code is the original.
 */
public final class Watchful {
  private Watchful() {}

  public static void main(String[] arguments) throws IOException {
    int original = position();
    Thread worker = new Thread(Watchful::work, "worker");
    worker.setDaemon(true);
    worker.start();
    System.out.println("ready");
    for (int question = 1; System.in.read() >= 0; question++) {
      System.out.println(question + (position() == original ? ": original" : ": changed"));
    }
  }

  private static void work() {
    while (true) {
      serve();
    }
  }

  static void serve() {
    LockSupport.parkNanos(1_000_000);
  }

  /** Where in its bytecode this method is, which a probe in front would move. */
  static int position() {
    return StackWalker.getInstance()
        .walk(frames -> frames.findFirst().orElseThrow().getByteCodeIndex());
  }
}

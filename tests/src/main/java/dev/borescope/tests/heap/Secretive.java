package dev.borescope.tests.heap;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Keeps a secret in each place that a dump has for data, and dumps. */
@SuppressWarnings({"unused", "UnnecessaryStringBuilder"}) // They are there only to be dumped.
public final class Secretive {
  public static final String TEXT = "hunter2-swordfish";
  public static final String WIDE_TEXT = "\u043f\u0430\u0440\u043e\u043b\u044c-secret";
  public static final long LONG = 0x5EC2_E7AB_CDEF_1234L;
  public static final int INT = 0x5EC2_E799;
  public static final double DOUBLE = 1234.56789;
  public static final String THREAD = "worker-\u03bb";
  public static final int ACCOUNTS = 3000;

  private static final List<Object> KEPT = new ArrayList<>();
  private static final Map<String, Account> BY_NAME = new HashMap<>();

  private Secretive() {}

  static final class Account {
    final long card = LONG;
    final int pin = INT;
    final double balance = DOUBLE;
    final byte[] history = new byte[1000];
  }

  /** Its fields have the names of some that stay. */
  static final class Lookalike extends Thread {
    final String name = TEXT;
    final int threadStatus = INT;
  }

  public static void main(String[] arguments) throws IOException {
    for (int each = 0; each < ACCOUNTS; each++) {
      BY_NAME.put(TEXT + each, new Account());
    }
    KEPT.addAll(List.of(TEXT, WIDE_TEXT, TEXT.toCharArray(), new StringBuilder(TEXT), LONG, INT));
    KEPT.addAll(List.of(new long[] {LONG}, new int[] {INT}, new double[] {DOUBLE}));
    KEPT.add(ByteBuffer.allocate(3 << 20).putLong(LONG).putLong((3 << 20) - 8, LONG));
    KEPT.addAll(List.of(new AtomicInteger(INT), new Lookalike(), new Error(TEXT)));
    KEPT.addAll(List.of(new ThreadGroup(TEXT), new ClassLoader(TEXT, null) {}));
    KEPT.addAll(
        List.of(new ArrayDeque<>(List.of(1, 2)), new LinkedBlockingQueue<>(List.of(1, 2, 3))));
    Thread worker =
        new Thread(
            () -> {
              while (true) {
                LockSupport.park();
              }
            },
            THREAD);
    worker.setDaemon(true);
    worker.start();
    Dumps.take(arguments[0]);
  }
}

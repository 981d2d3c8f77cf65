package dev.borescope.tests.workloads;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Opens about 1,000 sessions of 10 kB a second, and keeps the newest. It starts with 2,000.
 *
 * <p>Usage: Sessions KEPT
 */
public final class Sessions {
  private static final Sessions STORE = new Sessions();

  private final Map<Integer, Session> open = new LinkedHashMap<>();
  private int begun;

  /** Its field is the application's too, and must not be named in place of the map's. */
  private static final class Session {
    @SuppressWarnings("unused") // It only takes room.
    final byte[] state;

    Session(byte[] state) {
      this.state = state;
    }
  }

  private Sessions() {}

  public static void main(String[] args) throws InterruptedException {
    int kept = Integer.parseInt(args[0]);
    STORE.begin(2000, kept);
    System.out.println("ready");
    for (int round = 0; round < 3000; round++) {
      STORE.begin(10, kept);
      Thread.sleep(10);
    }
  }

  private void begin(int count, int kept) {
    for (int index = 0; index < count; index++) {
      open.put(begun, new Session(new byte[10_000]));
      open.remove(begun++ - kept);
    }
  }
}

package dev.borescope.tests.heap;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Leaks visits from one method, beside garbage and a large array of the same classes. Arguments are
 * the number of visits; optionally a dump's name; and any third to let them go after the dump.
 */
@SuppressWarnings({"ArrayRecordComponent", "NonFinalStaticField"}) // As applications do.
public final class Growing {
  static final List<Visit> VISITS = new ArrayList<>();
  static byte[] table = {};
  static @Nullable Visit last;

  // A pause lets the agent write some survivors before the heap is full.
  private static final int VISITS_BEFORE_PAUSE = 250_000;
  private static final int AGENT_WAIT_MILLIS = 1000;

  private Growing() {}

  record Visit(
      long first, long second, long third, long fourth, long fifth, long sixth, byte[] page) {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    load();
    for (int each = Integer.parseInt(arguments[0]); each > 0; each--) {
      VISITS.add(leak());
      last = litter();
      if (VISITS.size() == VISITS_BEFORE_PAUSE) {
        System.gc();
        Thread.sleep(AGENT_WAIT_MILLIS);
      }
    }
    if (arguments.length > 1) {
      Dumps.take(arguments[1]);
    }
    if (arguments.length > 2) {
      Thread.sleep(AGENT_WAIT_MILLIS);
      VISITS.clear();
      System.gc();
    }
  }

  private static void load() {
    table = new byte[8_000_000];
  }

  private static Visit leak() {
    return new Visit(1, 2, 3, 4, 5, 6, new byte[200]);
  }

  private static Visit litter() {
    return new Visit(6, 5, 4, 3, 2, 1, new byte[200]);
  }
}

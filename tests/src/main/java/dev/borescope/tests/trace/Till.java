package dev.borescope.tests.trace;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calls with known values. With an argument it then ends in that way, inside {@link #close}. */
public final class Till {
  private static final List<long[]> HOARD = new ArrayList<>();

  enum Tender {
    CASH
  }

  /** Tracing must never run this class's code. */
  static final class Card {
    @Override
    public String toString() {
      throw new AssertionError("toString was called");
    }

    @Override
    public int hashCode() {
      throw new AssertionError("hashCode was called");
    }

    @Override
    public boolean equals(Object other) {
      return this == other;
    }
  }

  /** Its superclass's constructor has no probes, and throws. */
  static final class Drawer extends ArrayList<String> {
    Drawer(int capacity) {
      super(capacity);
    }
  }

  private Till() {}

  public static void main(String[] arguments) throws Exception {
    Till till = new Till();
    for (int item = 1; item <= 5; item++) {
      till.scan("item" + item, item);
    }
    primitives(true, (byte) -2, 'x', (short) 3, 1L << 40, 1.5f, -2.25);
    references(null, new int[0], new Card(), Tender.CASH, 42L, "s3cret-" + "0123456789".repeat(4));
    try {
      till.refund(7);
    } catch (IllegalStateException expected) {
      System.out.println("refused");
    }
    try {
      System.out.println(new Drawer(-1));
    } catch (IllegalArgumentException expected) {
      close(arguments.length == 0 ? "" : arguments[0]);
    }
  }

  int scan(String name, int count) {
    return price(count) + name.length();
  }

  static int price(int count) {
    return 10 * count;
  }

  static double primitives(boolean z, byte b, char c, short s, long j, float f, double d) {
    return d;
  }

  static String references(
      @Nullable Object none, int[] array, Card card, Tender tender, Long boxed, String text) {
    return "done";
  }

  void refund(int count) {
    check(count);
  }

  static void check(int count) {
    if (count > 0) {
      throw new IllegalStateException("no refund of " + count);
    }
  }

  static void close(String how) throws Exception {
    if (how.equals("wait")) {
      System.out.println("waiting");
      while (System.in.read() == '\n') {
        System.out.println("price " + price(9));
      }
    } else if (how.equals("slow")) {
      Thread.sleep(600);
    }
    while (how.equals("oom")) {
      HOARD.add(new long[100_000]);
    }
  }
}

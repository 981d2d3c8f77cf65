package dev.borescope.tests.trace;

/** Overflows its stack again and again inside traced calls, and then makes one more. */
public final class Overflow {
  private Overflow() {}

  public static void main(String[] arguments) {
    int overflows = 0;
    for (int round = 0; round < 100; round++) {
      try {
        descend(0, "text");
      } catch (StackOverflowError expected) {
        overflows++;
      }
    }
    System.out.println(overflows);
    settle(300);
  }

  static int descend(int depth, String text) {
    return depth < 0 ? 0 : descend(depth + 1, text) + 1;
  }

  static void settle(int depth) {
    if (depth == 0) {
      System.exit(0);
    } else {
      settle(depth - 1);
    }
  }
}

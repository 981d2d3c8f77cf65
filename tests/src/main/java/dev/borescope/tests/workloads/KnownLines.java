package dev.borescope.tests.workloads;

/**
 * Spends one part of its time under the first call in {@code split} and three under the second, and
 * prints the two calls' lines as the JVM gives them.
 */
public final class KnownLines {
  private static boolean printing = true;

  private KnownLines() {}

  public static void main(String[] args) {
    split();
    printing = false;
    Burn.repeating(1_500, KnownLines::split);
  }

  static void split() {
    work(500);
    // The gap makes the step between the two lines too long for the line table's short form.
    //
    //
    //
    //
    //
    //
    //
    work(1_500);
  }

  static void work(int rounds) {
    if (printing) {
      System.out.println(new Throwable().getStackTrace()[1].getLineNumber());
    }
    for (int part = 0; part < 20; part++) {
      Burn.sink = Burn.spin(Burn.sink | 1, rounds);
    }
  }
}

package dev.borescope.benchmarks.cpu;

/** The shortest program, whose running time is all start-up and exit. */
public final class Hello {
  private Hello() {}

  public static void main(String[] args) {
    System.out.println("hello");
  }
}

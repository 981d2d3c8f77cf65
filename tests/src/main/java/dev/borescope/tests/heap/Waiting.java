package dev.borescope.tests.heap;

import java.io.IOException;

/** Holds a small {@link LeakyHeap} until its input ends. */
public final class Waiting {
  private Waiting() {}

  public static void main(String[] arguments) throws IOException {
    LeakyHeap.build(Integer.parseInt(arguments[0]));
    System.out.println("ready");
    System.in.transferTo(System.out);
  }
}

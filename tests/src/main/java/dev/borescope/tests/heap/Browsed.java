package dev.borescope.tests.heap;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A small heap to browse, in which some text would take over a terminal. */
public final class Browsed {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Order(int number, String note, byte[] lines) {}

  private static final List<Order> ORDERS = new ArrayList<>();

  private Browsed() {}

  public static void main(String[] arguments) throws IOException {
    for (int number = 0; number < 300; number++) {
      String note = number == 7 ? "\u001b]2;taken\u0007\u001b[2J\n\u6ce8\u6587 no. " : "no. ";
      ORDERS.add(new Order(number, note + number, new byte[number == 7 ? 40_000 : 20_000]));
    }
    Dumps.take(arguments[0]);
  }
}

package dev.borescope.tests.jvmti;

import java.util.ArrayList;
import java.util.List;

/** An application for the example agents to look at. With an argument, it waits to be changed. */
public final class Shop {
  static final List<Order> ORDERS = new ArrayList<>();

  private static int total;

  record Order(int price) {}

  private Shop() {}

  public static void main(String[] arguments) throws InterruptedException {
    for (String price : List.of("3", "oops", "4")) {
      try {
        sell(new Order(Integer.parseInt(price)));
      } catch (NumberFormatException ignored) {
        // What the example is there to find.
      }
    }
    try {
      sell(new Order(Math.toIntExact(Long.MAX_VALUE)));
    } catch (ArithmeticException e) {
      System.out.println(e.getMessage());
    }
    ORDERS.remove(0);
    System.out.println("total " + total + ", " + sign());
    while (arguments.length > 0 && sign().endsWith("open")) {
      Thread.sleep(10);
    }
    System.out.println(sign());
  }

  private static void sell(Order order) {
    int taxed = tax(order.price());
    total += taxed;
    ORDERS.add(order);
  }

  private static int tax(int price) {
    return 10 * price;
  }

  private static String sign() {
    return "we are open";
  }
}

package dev.borescope.examples;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/**
 * A shop that is slower than it should be, for a first profile. It has three faults of the usual
 * kinds, and the profile points at the line of each.
 *
 * <p>Usage: Shop [seconds]
 */
public final class Shop {
  private static final int PRODUCTS = 2_000;

  private final List<Product> catalogue = new ArrayList<>();
  private final Random random = new Random(1);

  private record Product(String code, int cents) {}

  private Shop() {
    for (int number = 0; number < PRODUCTS; number++) {
      catalogue.add(new Product("SKU-" + number, 100 + random.nextInt(9_900)));
    }
  }

  public static void main(String[] args) {
    double seconds = args.length > 0 ? Double.parseDouble(args[0]) : 4;
    Shop shop = new Shop();
    long deadline = System.nanoTime() + (long) (seconds * 1e9);
    long orders = 0;
    long printed = 0;
    for (; System.nanoTime() < deadline; orders++) {
      printed += shop.checkOut(shop.fillCart()).length();
    }
    System.out.println(orders + " orders, " + printed + " characters of receipts");
  }

  private List<Product> fillCart() {
    List<Product> cart = new ArrayList<>();
    for (int item = 0; item < 20; item++) {
      String code = "SKU-" + random.nextInt(PRODUCTS);
      if (isWellFormed(code)) {
        cart.add(find(code));
      }
    }
    return cart;
  }

  /** Compiles its pattern on every call. */
  private static boolean isWellFormed(String code) {
    return code.matches("(?i)(SKU|EAN|ISBN)-[0-9]{1,13}(-[a-z]{2,4})?");
  }

  /** Searches a list where a map would do. */
  private Product find(String code) {
    for (Product product : catalogue) {
      if (product.code().equals(code)) {
        return product;
      }
    }
    throw new IllegalArgumentException(code);
  }

  private String checkOut(List<Product> cart) {
    StringBuilder receipt = new StringBuilder();
    for (Product product : cart) {
      receipt.append(String.format("%-12s %8.2f%n", product.code(), product.cents() / 100.0));
    }
    return receipt.append("You may also like ").append(cheapest().code()).toString();
  }

  /** Sorts the whole catalogue to get one product. */
  private Product cheapest() {
    List<Product> byPrice = new ArrayList<>(catalogue);
    byPrice.sort(Comparator.comparingInt(Product::cents));
    return byPrice.get(0);
  }
}

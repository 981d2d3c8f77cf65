package com.acme.incidents.support;

import java.util.List;
import java.util.stream.IntStream;

/** Products that every program loads once and then keeps: a few megabytes that are not a leak. */
public final class Catalogue {
  public static final int SIZE = 20_000;

  private static final List<String> COLOURS = List.of("red", "green", "blue", "black", "white");
  private static final List<String> GOODS =
      List.of("kettle", "lamp", "chair", "rug", "clock", "mirror", "basket");
  private static final List<Product> PRODUCTS =
      IntStream.range(0, SIZE).mapToObj(Catalogue::load).toList();

  /** Its price is in cents. */
  public record Product(int id, String name, int price) {}

  private Catalogue() {}

  public static List<Product> all() {
    return PRODUCTS;
  }

  public static Product any() {
    return PRODUCTS.get(Program.random(SIZE));
  }

  public static String describe(int id) {
    Product product = PRODUCTS.get(id % SIZE);
    return product.name() + " at " + product.price();
  }

  /** What a customer does between the interesting moments: microseconds of work. */
  public static void browse() {
    Program.use(describe(Program.random(SIZE)));
  }

  private static Product load(int id) {
    String name = COLOURS.get(id % COLOURS.size()) + " " + GOODS.get(id % GOODS.size()) + " " + id;
    return new Product(id, name, 100 + id * 7919 % 9900);
  }
}

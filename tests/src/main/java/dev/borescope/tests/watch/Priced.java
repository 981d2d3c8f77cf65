package dev.borescope.tests.watch;

/** Has a method that {@link Checkout} inherits, and one that it implements. */
public interface Priced {
  long cents();

  default long withTax() {
    return cents() * 115 / 100;
  }
}

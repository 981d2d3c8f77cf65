package dev.borescope.internal.formats.text;

/** Numbers as a JVM prints them, with the decimal mark of its locale. */
public final class Decimals {
  private Decimals() {}

  /** The number times a unit, rounded. The caller's pattern must have checked the text. */
  public static long scaled(String number, long unit) {
    return Math.round(Double.parseDouble(number.replace(',', '.')) * unit);
  }
}

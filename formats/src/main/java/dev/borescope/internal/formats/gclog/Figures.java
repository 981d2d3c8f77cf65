package dev.borescope.internal.formats.gclog;

import dev.borescope.internal.formats.text.Decimals;

/** Numbers as a GC log prints them, with the decimal mark of the JVM's locale. */
final class Figures {
  static final long UNKNOWN = -1;

  /** No more digits than a sum of nanoseconds can bear. */
  static final String NUMBER = "\\d{1,9}+(?:[.,]\\d{1,9}+)?+";

  static final String SIZE = "\\d{1,13}+(?:[.,]\\d{1,3}+)?+ ?[BKMG]";

  /** A petabyte, which leaves room for arithmetic. */
  private static final long MAX_BYTES = 1L << 50;

  private Figures() {}

  static long seconds(String number) {
    return Decimals.scaled(number, 1_000_000_000);
  }

  /** Takes a {@link #SIZE}. */
  static long bytes(String size) {
    int last = size.length() - 1;
    long unit = 1L << (10 * "BKMG".indexOf(size.charAt(last)));
    return Math.min(MAX_BYTES, Decimals.scaled(size.substring(0, last), unit));
  }
}

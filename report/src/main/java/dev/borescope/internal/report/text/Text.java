package dev.borescope.internal.report.text;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.stacks.DisplayNames;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** Writes names and numbers for people, the same in every locale. */
public final class Text {
  private static final MathContext THREE_DIGITS = new MathContext(3);
  private static final List<String> TIME_UNITS = List.of("ns", "us", "ms", "s");
  private static final List<String> SIZE_UNITS = List.of("B", "kB", "MB", "GB", "TB", "PB");

  private Text() {}

  /**
   * Spells out as Java escapes the characters that could move the cursor, reorder a line or hide in
   * it. Text from a target passes through here before anybody sees it.
   */
  public static String printable(String text) {
    return DisplayNames.escaped(text);
  }

  /** A share with one decimal. Only nothing is 0.0%. */
  public static String percent(long part, long whole) {
    double percent = whole == 0 ? 0 : 100.0 * part / whole;
    return percent > 0 && percent < 0.05 ? "<0.1%" : String.format(Locale.ROOT, "%.1f%%", percent);
  }

  /** A length of time to three digits, or to the second if it is longer. */
  public static String duration(long nanos) {
    if (nanos >= 100_000_000_000L) {
      return String.format(Locale.ROOT, "%,d s", Math.round(nanos / 1e9));
    }
    if (nanos == 0) {
      return "0 ms";
    }
    int power = nanos >= 999_500_000 ? 3 : nanos >= 999_500 ? 2 : nanos >= 1000 ? 1 : 0;
    BigDecimal value = BigDecimal.valueOf(nanos, 3 * power).round(THREE_DIGITS);
    return value.stripTrailingZeros().toPlainString() + " " + TIME_UNITS.get(power);
  }

  /** A size to three digits, in decimal units. */
  public static String size(long bytes) {
    BigDecimal value = BigDecimal.valueOf(bytes).round(THREE_DIGITS);
    int power = Math.min((value.precision() - value.scale() - 1) / 3, SIZE_UNITS.size() - 1);
    String number = value.movePointLeft(3 * power).stripTrailingZeros().toPlainString();
    return number + " " + SIZE_UNITS.get(power);
  }

  /** With commas between thousands. */
  public static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  /** To two digits, or whole, as for a rate. */
  public static String rounded(double value) {
    return value >= 10
        ? String.format(Locale.ROOT, "%,.0f", value)
        : new BigDecimal(value).round(new MathContext(2)).stripTrailingZeros().toPlainString();
  }

  /** A value of a profile. */
  public static String amount(Kind kind, long value) {
    return switch (kind.unit()) {
      case NANOS -> duration(value);
      case BYTES -> size(value);
      case COUNT -> number(value);
    };
  }

  /** The same for a sentence, where a bare count needs its noun. */
  public static String amountInWords(Kind kind, long value) {
    return kind.unit() == Kind.Unit.COUNT ? count(value, kind.counted()) : amount(kind, value);
  }

  /** A number and a noun whose plural ends in s. */
  public static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}

package dev.borescope.internal.formats.collapsed;

import java.math.BigDecimal;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads one file's numbers. Whether {@code 1.200} is a fraction or over a thousand is known only
 * from another of them, such as {@code 2.5} or {@code 1.200.000}.
 */
final class Numbers {
  private static final Pattern AMBIGUOUS = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");
  private static final Pattern GROUPED =
      Pattern.compile("([1-9]\\d{0,2}([.,'’_])\\d{3}(?:\\2\\d{3})*)(?:(?!\\2)[.,](\\d+))?");

  /** Zero until a number shows it. */
  private char decimalMark;

  /** Null if it is ambiguous so far. Throws {@link NumberFormatException} if it is no number. */
  @Nullable BigDecimal read(String text) {
    if (text.chars().allMatch(Character::isDigit)) {
      return new BigDecimal(text);
    }
    if (AMBIGUOUS.matcher(text).matches()) {
      char mark = text.charAt(text.length() - 4);
      return decimalMark == 0
          ? null
          : new BigDecimal(text.replace(String.valueOf(mark), mark == decimalMark ? "." : ""));
    }
    Matcher grouped = GROUPED.matcher(text);
    if (grouped.matches()) {
      String mark = grouped.group(2);
      decimalMark = mark.equals(".") ? ',' : mark.equals(",") ? '.' : decimalMark;
      return new BigDecimal(
          grouped.group(1).replace(mark, "")
              + "."
              + Objects.requireNonNullElse(grouped.group(3), "0"));
    }
    decimalMark = text.contains(",") ? ',' : text.contains(".") ? '.' : decimalMark;
    return new BigDecimal(text.replace(',', '.'));
  }
}

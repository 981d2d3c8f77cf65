package dev.borescope.internal.model;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The part of a distributed trace that a sample belongs to, as W3C Trace Context numbers it. All
 * zeros are no span.
 */
public record Span(long traceHigh, long traceLow, long spanId) {
  /** The keys under which its ids can be asked for, as if they were labels. */
  public static final String TRACE = "trace";

  public static final String SPAN = "span";

  /** Null if all are zero. */
  public static @Nullable Span of(long traceHigh, long traceLow, long spanId) {
    return (traceHigh | traceLow | spanId) == 0 ? null : new Span(traceHigh, traceLow, spanId);
  }

  /** Returns null unless both are hexadecimal, of 32 and 16 digits. */
  public static @Nullable Span parse(String trace, String span) {
    String digits = trace + span;
    if (trace.length() != 32
        || span.length() != 16
        || !digits.chars().allMatch(HexFormat::isHexDigit)) {
      return null;
    }
    return new Span(
        HexFormat.fromHexDigitsToLong(digits, 0, 16),
        HexFormat.fromHexDigitsToLong(digits, 16, 32),
        HexFormat.fromHexDigitsToLong(span));
  }

  public String traceText() {
    return HexFormat.of().toHexDigits(traceHigh) + HexFormat.of().toHexDigits(traceLow);
  }

  public String spanText() {
    return HexFormat.of().toHexDigits(spanId);
  }
}

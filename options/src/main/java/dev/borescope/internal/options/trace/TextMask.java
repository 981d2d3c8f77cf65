package dev.borescope.internal.options.trace;

/**
 * One member of {@code masktext=}: what a string must contain to be masked. A '*' stands for any
 * characters and a '#' for a digit, and ASCII letters match in either case. It runs behind probes.
 */
public final class TextMask {
  /** Bounds a probe's work. It is four times the most that a record keeps of a string. */
  public static final int SEARCHED_CHARS = 1024;

  /** How many may be in force together. */
  public static final int MAX_COUNT = 64;

  private static final int MAX_CHARS = 256;

  private final char[] pattern;

  /** Its messages leave the text out, since that may be the secret. */
  public TextMask(String text) {
    if (text.isEmpty() || text.length() > MAX_CHARS) {
      throw Syntax.wrong(
          "masktext",
          "has a member that is empty or over " + MAX_CHARS + " characters",
          "give a list such as {password,sk_live_}");
    }
    pattern = text.toCharArray();
  }

  /** The earliest place for each piece leaves the most room for the rest, so none is retried. */
  public boolean isIn(String text) {
    int limit = Math.min(text.length(), SEARCHED_CHARS);
    int at = 0;
    for (int from = 0, to; from < pattern.length; from = to + 1) {
      to = from;
      while (to < pattern.length && pattern[to] != '*') {
        to++;
      }
      while (at + to - from <= limit && !fits(from, to, text, at)) {
        at++;
      }
      at += to - from;
      if (at > limit) {
        return false;
      }
    }
    return true;
  }

  private boolean fits(int from, int to, String text, int start) {
    for (int index = from; index < to; index++) {
      char c = text.charAt(start + index - from);
      if (folded(c) != folded(pattern[index]) && !(pattern[index] == '#' && c >= '0' && c <= '9')) {
        return false;
      }
    }
    return true;
  }

  private static int folded(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
  }
}

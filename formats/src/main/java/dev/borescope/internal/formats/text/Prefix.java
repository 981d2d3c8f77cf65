package dev.borescope.internal.formats.text;

/**
 * What a log puts before each line, known from one example. Another line has it if it differs only
 * in its spaces, and in words with digits, such as times and serial numbers.
 */
public record Prefix(String example) {
  public static final Prefix NONE = new Prefix("");

  /**
   * A line without it stays whole, since a logger marks only the first line of a message. So does
   * another program's line, which then looks like nothing that a reader knows.
   */
  public String strip(String line) {
    int at = 0;
    for (int from = afterSpaces(example, 0);
        from < example.length();
        from = afterSpaces(example, afterWord(example, from))) {
      int start = afterSpaces(line, at);
      if (start == line.length()) {
        return line;
      }
      int length = afterWord(example, from) - from;
      at = afterWord(line, start);
      boolean varies = hasDigit(example, from, from + length) && hasDigit(line, start, at);
      if (!varies && (at - start != length || !line.regionMatches(start, example, from, length))) {
        return line;
      }
    }
    return line.substring(at);
  }

  private static int afterSpaces(String text, int from) {
    int at = from;
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    return at;
  }

  /** A word is a run of letters and digits, or any one other character. */
  private static int afterWord(String text, int from) {
    int at = from;
    while (at < text.length() && Character.isLetterOrDigit(text.charAt(at))) {
      at++;
    }
    return Math.max(at, from + 1);
  }

  private static boolean hasDigit(String text, int from, int to) {
    for (int at = from; at < to; at++) {
      if (Character.isDigit(text.charAt(at))) {
        return true;
      }
    }
    return false;
  }
}

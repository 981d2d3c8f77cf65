package dev.borescope.internal.cli.top;

import java.util.regex.Pattern;
import org.jline.utils.AttributedString;

/** Fits printable text to a terminal's columns, of which some characters take two. */
final class Shortener {
  static final int LEAST_WIDTH = 4;

  private static final String CUT = "..";
  private static final Pattern PACKAGE =
      Pattern.compile("(?<![^ ])([a-z][a-z0-9_]{0,60}\\.){1,20}(?=[A-Z])");

  private Shortener() {}

  static int widthOf(String text) {
    return new AttributedString(text).columnLength();
  }

  /**
   * A package goes first, and then the middle: the end has a method, a line or a thread's number.
   */
  static String shorten(String text, int width) {
    if (widthOf(text) <= width || width < LEAST_WIDTH) {
      return text;
    }
    AttributedString plain = new AttributedString(PACKAGE.matcher(text).replaceFirst(""));
    int length = plain.columnLength();
    if (length <= width) {
      return plain.toString();
    }
    String head = plain.columnSubSequence(0, (width - CUT.length()) / 3) + CUT;
    int from = length - (width - widthOf(head));
    String cut = head + plain.columnSubSequence(from, length);
    // The cut may have fallen inside a wide character.
    return widthOf(cut) <= width ? cut : head + plain.columnSubSequence(from + 1, length);
  }
}

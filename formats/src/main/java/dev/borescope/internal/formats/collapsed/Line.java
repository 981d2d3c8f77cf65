package dev.borescope.internal.formats.collapsed;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A line of collapsed stacks, split at its last blank.
 *
 * @param number as it is written; empty if the line ends in none
 */
record Line(String names, String number) {
  private static final int MAX_NUMBER_LENGTH = 40;
  private static final Pattern NUMBER =
      Pattern.compile("\\d+(?:[.,'’_]\\d+)*(?:[eE][+-]?\\d\\d?)?");

  /** Null for a blank line or a comment. */
  static @Nullable Line of(String raw) {
    // Files that were joined have a byte order mark each.
    String text = raw.replace("\uFEFF", "").replace('\u00A0', ' ').strip();
    // A spreadsheet fills short rows with separators, and quotes a cell that has one.
    int end = text.length();
    while (end > 0 && (text.charAt(end - 1) == ';' || text.charAt(end - 1) == ',')) {
      end--;
    }
    boolean isQuoted = end > 1 && text.charAt(0) == '"' && text.charAt(end - 1) == '"';
    text = (isQuoted ? text.substring(1, end - 1) : text.substring(0, end)).strip();
    return text.isEmpty() || text.startsWith("#") ? null : split(text);
  }

  private static Line split(String text) {
    int blank = Math.max(text.lastIndexOf(' '), text.lastIndexOf('\t'));
    String last = text.substring(blank + 1);
    return blank > 0 && last.length() <= MAX_NUMBER_LENGTH && NUMBER.matcher(last).matches()
        ? new Line(text.substring(0, blank).strip(), last)
        : new Line(text, "");
  }

  /** Whether its names are frames, as against a sentence that happens to end in a number. */
  boolean looksLikeStack() {
    if (number.isEmpty() || names.endsWith(":") || names.indexOf('\0') >= 0) {
      return false;
    }
    int semicolon = names.indexOf(';');
    return (semicolon > 0 && !names.startsWith("; ", semicolon))
        || (semicolon > 0 && names.lastIndexOf(' ', semicolon) < 0)
        || names.chars().noneMatch(Character::isWhitespace)
        || names.contains("::")
        || names.endsWith(")")
        || names.endsWith("]");
  }

  /** The same without its last number. */
  Line shortened() {
    return split(names);
  }
}

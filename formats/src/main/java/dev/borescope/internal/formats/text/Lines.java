package dev.borescope.internal.formats.text;

import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The lines of a text that are not blank, without the space around them. */
public final class Lines {
  private static final int MAX_LENGTH = 1 << 20;

  private final Reader in;
  private char[] chars = new char[64 << 10];
  private int start;
  private int end;
  private int limit;
  private long number = 1;
  private boolean partial;
  private boolean splits;

  public Lines(Reader in) {
    this.in = in;
  }

  /** Throws {@link IllegalArgumentException} at a line of more than a million characters. */
  public @Nullable String next() throws IOException {
    while (advance()) {
      String line = current();
      if (!line.isEmpty()) {
        return line;
      }
    }
    return null;
  }

  /** The next line that is not empty, as it stands. One that is too long comes in pieces. */
  @Nullable String nextPiece() throws IOException {
    splits = true;
    while (advance()) {
      if (end > start) {
        return new String(chars, start, end - start);
      }
    }
    return null;
  }

  /** Passes the line that is this text, making no string of those that start otherwise. */
  public boolean skipPast(String text) throws IOException {
    while (advance()) {
      int first = start;
      while (first < end && chars[first] == ' ') {
        first++;
      }
      if (first < end && chars[first] == text.charAt(0) && current().equals(text)) {
        return true;
      }
    }
    return false;
  }

  /** The number of the last line given, from 1. */
  public long number() {
    return number;
  }

  /** Whether the text ended in the last line given, which may so have been cut. */
  public boolean isPartial() {
    return partial;
  }

  private String current() {
    return new String(chars, start, end - start).trim();
  }

  private boolean advance() throws IOException {
    if (partial) {
      return false;
    }
    if (end < limit) {
      number += chars[end++] == '\n' ? 1 : 0;
    }
    start = end;
    while (true) {
      char[] text = chars;
      int at = end;
      for (int stop = limit; at < stop && text[at] != '\n' && text[at] != '\r'; ) {
        at++;
      }
      end = at;
      if (end < limit || (splits && end - start == MAX_LENGTH)) {
        return true;
      }
      if (!fill()) {
        partial = true;
        return end > start;
      }
    }
  }

  private boolean fill() throws IOException {
    limit -= start;
    end -= start;
    System.arraycopy(chars, start, chars, 0, limit);
    start = 0;
    if (limit == MAX_LENGTH) {
      throw new IllegalArgumentException("it has over " + MAX_LENGTH + " characters");
    }
    if (limit == chars.length) {
      chars = Arrays.copyOf(chars, 2 * limit);
    }
    int count = in.read(chars, limit, chars.length - limit);
    limit += Math.max(0, count);
    return count > 0;
  }
}

package dev.borescope.internal.agent.vitals;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Finds numbers in what the JVM and the kernel print. */
final class Figures {
  static final long ABSENT = -1;

  private static final int MAX_DIGITS = 18;

  private Figures() {}

  /** The whole number that follows a key and any blanks. One too large for a limit is absent. */
  static long after(String text, String key) {
    int from = text.indexOf(key);
    if (from < 0) {
      return ABSENT;
    }
    from += key.length();
    while (from < text.length() && Character.isWhitespace(text.charAt(from))) {
      from++;
    }
    int to = from;
    while (to < text.length() && text.charAt(to) >= '0' && text.charAt(to) <= '9') {
      to++;
    }
    return to == from || to - from > MAX_DIGITS ? ABSENT : Long.parseLong(text, from, to, 10);
  }

  /** A file of the kernel's; empty if it cannot be read. */
  static String read(String path) {
    try (InputStream in = new FileInputStream(path)) {
      return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
    } catch (IOException | SecurityException unreadable) {
      return "";
    }
  }
}

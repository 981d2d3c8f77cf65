package dev.borescope.internal.agent.vitals;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Finds numbers in what the JVM and the kernel print. */
final class Figures {
  static final long ABSENT = -1;

  private static final int MAX_DIGITS = 18;
  private static final byte[] BUFFER = new byte[8192];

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

  /** The start of a file of the kernel's; empty if it cannot be read. */
  static synchronized String read(String path) {
    try (InputStream in = new FileInputStream(path)) {
      return new String(
          BUFFER, 0, in.readNBytes(BUFFER, 0, BUFFER.length), StandardCharsets.ISO_8859_1);
    } catch (IOException | SecurityException unreadable) {
      return "";
    }
  }
}

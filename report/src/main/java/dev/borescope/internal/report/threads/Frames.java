package dev.borescope.internal.report.threads;

import java.util.List;
import java.util.Optional;

/** Tells the application's frames from the JDK's. */
final class Frames {
  private Frames() {}

  static boolean isJdk(String frame) {
    return frame.startsWith("java.")
        || frame.startsWith("javax.")
        || frame.startsWith("jdk.")
        || frame.startsWith("sun.");
  }

  /** The depth of the JDK's method that the application called, or 0 if there is none. */
  static int entryIntoJdk(List<String> stack) {
    int inJdk = (int) stack.stream().takeWhile(Frames::isJdk).count();
    return inJdk == stack.size() ? 0 : Math.max(0, inJdk - 1);
  }

  /** The innermost frame of the application or, failing that, of the stack. */
  static Optional<String> mostTelling(List<String> stack) {
    return stack.stream()
        .filter(frame -> !isJdk(frame))
        .findFirst()
        .or(() -> stack.stream().findFirst());
  }
}

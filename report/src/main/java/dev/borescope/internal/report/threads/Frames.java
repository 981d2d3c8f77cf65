package dev.borescope.internal.report.threads;

import java.util.List;
import java.util.Optional;

/** Tells the application's frames from the JDK's. */
final class Frames {
  private static final String POOL = "java.util.concurrent.ThreadPoolExecutor.getTask(";

  private Frames() {}

  static boolean isJdk(String frame) {
    return frame.startsWith("java.")
        || frame.startsWith("javax.")
        || frame.startsWith("jdk.")
        || frame.startsWith("sun.");
  }

  /**
   * The depth of the JDK's method that the application called, or 0 if there is none. A pool counts
   * as the application, since a server may wrap its threads in a frame of its own.
   */
  static int entryIntoJdk(List<String> stack) {
    int inJdk =
        (int) stack.stream().takeWhile(frame -> isJdk(frame) && !frame.startsWith(POOL)).count();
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

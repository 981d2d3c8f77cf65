package dev.borescope.internal.heap.dump;

/**
 * A frame of a trace in a dump.
 *
 * @param line positive if it is known
 */
public record StackFrame(String className, String method, String file, int line) {
  private static final int NATIVE = -3;

  /** As in a Java stack trace. */
  @Override
  public String toString() {
    String source = file.isEmpty() ? "Unknown Source" : line > 0 ? file + ":" + line : file;
    return className + "." + method + "(" + (line == NATIVE ? "Native Method" : source) + ")";
  }
}

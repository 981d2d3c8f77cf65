package dev.borescope.internal.model.stacks;

/**
 * One level of a stack.
 *
 * @param line the source line, or {@link #NO_LINE}
 */
public record Frame(Method method, int line, FrameKind kind) {
  public static final int NO_LINE = 0;

  /** The whole stack of CPU time that no sample caught, under its thread's marker. */
  public static final Frame MISSED = marker("[not sampled]", FrameKind.MISSED);

  /** The root of a stack whose walk failed or was cut. */
  public static Frame broken(String reason) {
    return marker("[broken: " + reason + "]", FrameKind.BROKEN);
  }

  /** The root of a stack with no Java frame. */
  public static Frame thread(String name) {
    return marker("[" + name + "]", FrameKind.THREAD);
  }

  // By hand, as in Method.
  @Override
  public boolean equals(Object other) {
    return other instanceof Frame that
        && line == that.line
        && kind == that.kind
        && method.equals(that.method);
  }

  @Override
  public int hashCode() {
    return (method.hashCode() * 31 + line) * 31 + kind.hashCode();
  }

  private static Frame marker(String name, FrameKind kind) {
    return new Frame(new Method("", name, "", ""), NO_LINE, kind);
  }
}

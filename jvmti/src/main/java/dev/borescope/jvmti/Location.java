package dev.borescope.jvmti;

/**
 * A place in a method's code.
 *
 * @param bytecodeIndex -1 in a native method
 */
public record Location(JvmMethod method, int bytecodeIndex) {
  /** The line in the source, or -1 if the class has none. Each call reads the line table. */
  public int lineNumber() {
    int nearest = -1;
    int number = -1;
    for (JvmMethod.Line line : method.lines()) {
      if (line.startIndex() <= bytecodeIndex && line.startIndex() > nearest) {
        nearest = line.startIndex();
        number = line.number();
      }
    }
    return number;
  }

  /** As a stack trace has it: {@code com.shop.Cart.add(Cart.java:42)}. */
  @Override
  public String toString() {
    String name = method.declaringClass().getName() + "." + method.name();
    if (bytecodeIndex < 0) {
      return name + "(Native Method)";
    }
    try {
      int line = lineNumber();
      String file = method.sourceFile().orElse("Unknown Source");
      return name + "(" + file + (line < 0 ? "" : ":" + line) + ")";
    } catch (JvmtiException closed) {
      return name + "(bytecode " + bytecodeIndex + ")";
    }
  }
}

package dev.borescope.jvmti;

import java.util.List;
import java.util.Optional;

/**
 * A method, constructor or static initialiser. After its class is redefined it describes the new
 * code. Each method works in the live phase, on any thread, and needs no capability unless it says
 * so.
 */
public interface JvmMethod extends JvmMember {
  /** Says that the bytecode from an index onwards came from a line. */
  record Line(int startIndex, int number) {}

  /**
   * A variable and the bytecode over which it has a value.
   *
   * @param genericSignature its type with generics, if it has any
   */
  record LocalVariable(
      String name,
      String descriptor,
      Optional<String> genericSignature,
      int slot,
      int startIndex,
      int length) {
    public boolean isVisibleAt(int bytecodeIndex) {
      return bytecodeIndex >= startIndex && bytecodeIndex - startIndex < length;
    }
  }

  boolean isNative();

  /** Whether this is the old code of a redefined method, which some frame may still be running. */
  boolean isObsolete();

  /** The name of its class's source file. Needs {@link Capability#GET_SOURCE_FILE_NAME}. */
  Optional<String> sourceFile();

  /** The line table; empty if it has none. Needs {@link Capability#GET_LINE_NUMBERS}. */
  List<Line> lines();

  /**
   * Where a line's code begins, if this method has any. Needs {@link Capability#GET_LINE_NUMBERS}.
   */
  Optional<Location> locationOfLine(int line);

  /**
   * Its first instruction.
   *
   * @throws JvmtiException {@code NATIVE_METHOD}, or {@code ABSENT_INFORMATION} if it is abstract
   */
  Location start();

  /**
   * Its parameters and locals; empty unless it was compiled with {@code javac -g}, as Maven and
   * Gradle do. Needs {@link Capability#ACCESS_LOCAL_VARIABLES}.
   */
  List<LocalVariable> localVariables();

  /**
   * The slots that its parameters take, {@code this} included; a long or a double takes two.
   *
   * @throws JvmtiException {@code NATIVE_METHOD}
   */
  int parameterSlots();

  /**
   * The slots that its parameters and locals take.
   *
   * @throws JvmtiException {@code NATIVE_METHOD}
   */
  int localSlots();

  /**
   * A copy of its code, without breakpoints. Needs {@link Capability#GET_BYTECODES}.
   *
   * @throws JvmtiException {@code NATIVE_METHOD}
   */
  byte[] bytecode();
}

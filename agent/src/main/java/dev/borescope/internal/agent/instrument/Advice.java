package dev.borescope.internal.agent.instrument;

import dev.borescope.jvmti.DirectEvent.ClassFileLoad;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Which methods get probes, and the code of those probes. It is called on whichever thread loads a
 * class, so it must be thread-safe, use no lambda, and give the same code each time that it is
 * asked about a method. Its code has no branch, and uses at most {@link #MAX_STACK} slots of the
 * stack.
 */
public interface Advice {
  int MAX_STACK = 4;

  /** The class in the boot loader that the code calls. */
  Class<?> probe();

  /** Whether any method of a class could be wanted. Names have dots. */
  boolean wantsClass(String className);

  /** The same for one that is loaded, where its name may not tell. */
  default boolean wantsClass(Class<?> type) {
    return wantsClass(type.getName());
  }

  /** The same for one whose file the JVM is reading. */
  default boolean wantsClass(String className, ClassFileLoad file) {
    return wantsClass(className);
  }

  boolean wantsMethod(MethodName method);

  /** How many slots of the stack its code uses, if more than {@link #MAX_STACK}. */
  default int maxStack() {
    return MAX_STACK;
  }

  /**
   * The types of the values that {@link #enter} leaves for the other probes, as in a stack map
   * frame: names of classes, or {@link Opcodes#LONG}.
   */
  default List<Object> token() {
    return List.of("java/lang/Object");
  }

  /** Writes what runs first. It pushes the token. */
  default void enter(MethodName method, MethodVisitor code) {
    code.visitInsn(Opcodes.ACONST_NULL);
  }

  /** The same, for an advice that reads the method's arguments. */
  default void enter(MethodName method, boolean isStatic, MethodVisitor code) {
    enter(method, code);
  }

  /** May write the only probe of a method that calls no other. Returns whether it did. */
  default boolean enterLeaf(MethodName method, MethodVisitor code) {
    return false;
  }

  /** May write what runs as the method catches an exception, popping the token. Returns whether. */
  default boolean caught(MethodVisitor code) {
    return false;
  }

  /** Writes what runs just before {@link #exit}'s token is pushed. It may push what that pops. */
  default void beforeExit(MethodName method, boolean thrown, MethodVisitor code) {}

  /** Writes what runs at a return, or as an exception leaves. It pops the token. */
  default void exit(boolean thrown, MethodVisitor code) {
    code.visitInsn(Opcodes.POP);
  }

  /** The same, for an advice that reads the result or exception, which lies under the token. */
  default void exit(MethodName method, boolean thrown, MethodVisitor code) {
    exit(thrown, code);
  }

  /** Whether the next two are wanted. */
  default boolean marksDelegation() {
    return true;
  }

  /**
   * Writes what runs just before a constructor's {@code super()} or {@code this()}. The JVM allows
   * no handler around that call, so if it throws, no exit runs. It pops the token.
   */
  default void beforeDelegation(MethodName target, MethodVisitor code) {
    code.visitInsn(Opcodes.POP);
  }

  /** Writes what runs when that call has returned. It pops the token. */
  default void afterDelegation(MethodVisitor code) {
    code.visitInsn(Opcodes.POP);
  }

  /**
   * Whether a method whose class is held gets probes in its callers. The token must then be one
   * object.
   */
  default boolean probesCallers() {
    return false;
  }

  /** Writes what runs just before such a call. It pushes the token, and leaves the arguments. */
  default void enterAtCaller(MethodName method, MethodVisitor code) {
    code.visitInsn(Opcodes.ACONST_NULL);
  }

  /**
   * The same for a call that an override may take. It pops an object and a class first, and the
   * call counts only if the object is of just that class.
   */
  default void enterAtCallerIfExact(MethodName method, MethodVisitor code) {
    code.visitInsn(Opcodes.POP2);
    code.visitInsn(Opcodes.ACONST_NULL);
  }

  /** Hears which those methods are now. The callers' probes of any other must do nothing. */
  default void callersHaveProbes(Set<MethodName> methods) {}

  /** Hears that a class is held, and so keeps probes that it should have lost. */
  default void keepsProbes(String className, SkipReason reason) {}

  /** Hears that a method has its probes. The source file is empty if the class names none. */
  default void instrumented(MethodName method, String sourceFile) {}

  /** Hears of a wanted method that has no bytecode, and whose calls do reach its native code. */
  default void foundNative(MethodName method, boolean isStatic) {
    skipped(method, SkipReason.NATIVE);
  }

  /** Hears that a wanted class has all the probes that it will get. */
  default void examined(String className) {}

  /** Hears that a wanted method runs without probes. The name is "*" for all of a class's. */
  default void skipped(MethodName method, SkipReason reason) {}

  /** Hears that this thread begins or ends work that is the agent's and not the application's. */
  default void working(boolean begins) {}

  /**
   * Pushes an id, or -1. It avoids the constant pool, which the JVM would let grow with every
   * recording.
   */
  static void push(int id, MethodVisitor code) {
    code.visitIntInsn(Opcodes.SIPUSH, id < 0 ? id : id & Short.MAX_VALUE);
    if (id > Short.MAX_VALUE) {
      code.visitIntInsn(Opcodes.SIPUSH, (short) (id >> 15));
      code.visitIntInsn(Opcodes.BIPUSH, 15);
      code.visitInsn(Opcodes.ISHL);
      code.visitInsn(Opcodes.IOR);
    }
  }
}

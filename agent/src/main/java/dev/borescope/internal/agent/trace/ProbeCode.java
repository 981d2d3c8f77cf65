package dev.borescope.internal.agent.trace;

import dev.borescope.internal.agent.instrument.Advice;
import dev.borescope.internal.boot.TraceProbe;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes calls of {@link TraceProbe}, for the advices of a trace and of a watch. */
public final class ProbeCode {
  private static final String PROBE = Type.getInternalName(TraceProbe.class);
  private static final String OBJECT = "Ljava/lang/Object;";

  private ProbeCode() {}

  /** Takes a method's id and its receiver. */
  static void begin(MethodVisitor code) {
    call("begin", "(I" + OBJECT + ')' + OBJECT, code);
  }

  /** Takes the token, and leaves it. */
  static void watched(boolean masked, MethodVisitor code) {
    code.visitInsn(masked ? Opcodes.ICONST_1 : Opcodes.ICONST_0);
    call("watched", '(' + OBJECT + "Z)" + OBJECT, code);
  }

  static void point(int tracepoint, MethodVisitor code) {
    Advice.push(tracepoint, code);
    call("point", "(I)" + OBJECT, code);
  }

  /** Takes the token and a value, and leaves the token. */
  public static void value(Type type, MethodVisitor code) {
    call("value", '(' + OBJECT + widen(type, false, code) + ')' + OBJECT, code);
  }

  public static void commit(MethodVisitor code) {
    call("commit", '(' + OBJECT + ')' + OBJECT, code);
  }

  /** Takes the token, and passes on a copy of the result that lies under it, unless it is void. */
  public static void exit(Type result, MethodVisitor code) {
    if (result.getSize() == 2) {
      code.visitInsn(Opcodes.DUP_X2);
      code.visitInsn(Opcodes.POP);
      code.visitInsn(Opcodes.DUP2_X1);
    } else if (result.getSize() == 1) {
      copyUnderToken(code);
    }
    call(
        "exit",
        '(' + OBJECT + (result.getSize() == 0 ? "" : widen(result, true, code)) + ")V",
        code);
  }

  public static void thrown(MethodVisitor code) {
    copyUnderToken(code);
    call("thrown", '(' + OBJECT + OBJECT + ")V", code);
  }

  static void delegate(int constructor, MethodVisitor code) {
    Advice.push(constructor, code);
    call("delegate", '(' + OBJECT + "I)V", code);
  }

  static void created(MethodVisitor code) {
    call("created", "(Ljava/lang/Throwable;)V", code);
  }

  private static void copyUnderToken(MethodVisitor code) {
    code.visitInsn(Opcodes.SWAP);
    code.visitInsn(Opcodes.DUP_X1);
  }

  /** Converts the top of the stack to a type that the probe takes, and returns that. */
  public static String widen(Type type, boolean toLong, MethodVisitor code) {
    int sort = type.getSort();
    if (sort == Type.FLOAT) {
      code.visitInsn(Opcodes.F2D);
    } else if (sort <= Type.INT && toLong) {
      code.visitInsn(Opcodes.I2L);
    }
    if (sort >= Type.ARRAY) {
      return OBJECT;
    }
    return sort == Type.FLOAT || sort == Type.DOUBLE
        ? "D"
        : sort == Type.LONG || toLong ? "J" : "I";
  }

  private static void call(String name, String descriptor, MethodVisitor code) {
    code.visitMethodInsn(Opcodes.INVOKESTATIC, PROBE, name, descriptor, false);
  }
}

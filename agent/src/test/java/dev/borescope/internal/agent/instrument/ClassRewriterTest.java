package dev.borescope.internal.agent.instrument;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.JSR;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.RET;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;
import static org.objectweb.asm.Opcodes.V1_4;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Class files that {@code javac} does not write, rewritten and then run. */
public class ClassRewriterTest implements Advice {
  private static final List<String> events = new ArrayList<>();

  private final Map<String, SkipReason> skipped = new HashMap<>();
  private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);

  @BeforeEach
  void forgetEvents() {
    events.clear();
  }

  @Test
  void methodsNearALimitAreSkippedAndTheOthersAreNot() throws ReflectiveOperationException {
    begin(writer, V17);
    for (int length : new int[] {34, 7995, 9000, 65_530}) {
      method(
          writer,
          "of" + length,
          code -> {
            for (int count = 1; count < length; count++) {
              code.visitInsn(NOP);
            }
            code.visitInsn(RETURN);
          });
    }
    Class<?> type = rewritten(writer);
    for (String name : List.of("of34", "of7995", "of9000", "of65530")) {
      type.getMethod(name).invoke(null);
    }
    assertThat(events).containsExactly("of34", "exit", "of9000", "exit");
    assertThat(skipped)
        .isEqualTo(
            Map.of("of7995", SkipReason.TOO_LARGE_TO_COMPILE, "of65530", SkipReason.TOO_LARGE));
  }

  @Test
  void aFullConstantPoolLeavesTheClassAlone() {
    begin(writer, V17);
    method(writer, "run", code -> code.visitInsn(RETURN));
    for (int number = 0; writer.newConst(number) < 65_530; ) {
      number++;
    }
    ClassRewriter rewriter = new ClassRewriter(writer.toByteArray(), this);
    assertThat(rewriter.rewrite()).isNull();
    rewriter.report();
    assertThat(skipped).isEqualTo(Map.of("run", SkipReason.TOO_LARGE));
  }

  @ParameterizedTest
  @ValueSource(ints = {V1_4, V17})
  void aConstructorMayCallSuperInOneBranchAndThrowInAnother(int version)
      throws ReflectiveOperationException {
    ClassWriter file = version == V17 ? writer : new ClassWriter(ClassWriter.COMPUTE_MAXS);
    begin(file, version);
    method(
        file,
        "<init>",
        code -> {
          Label fails = new Label();
          code.visitVarInsn(ILOAD, 1);
          code.visitJumpInsn(IFEQ, fails);
          code.visitVarInsn(ALOAD, 0);
          callSuperAndReturn(code);
          code.visitLabel(fails);
          code.visitInsn(ACONST_NULL);
          code.visitInsn(ATHROW);
        });
    var constructor = rewritten(file).getConstructor(boolean.class);
    constructor.newInstance(true);
    assertThatThrownBy(() -> constructor.newInstance(false))
        .hasCauseInstanceOf(NullPointerException.class);
    assertThat(events).containsExactly("<init>", "exit", "<init>", "thrown");
  }

  @Test
  void aConstructorThatOverwritesThisIsSkipped() throws ReflectiveOperationException {
    begin(writer, V17);
    method(writer, "run", code -> code.visitInsn(RETURN));
    method(
        writer,
        "<init>",
        code -> {
          code.visitVarInsn(ALOAD, 0);
          code.visitInsn(ACONST_NULL);
          code.visitVarInsn(ASTORE, 0);
          callSuperAndReturn(code);
        });
    rewritten(writer).getConstructor(boolean.class).newInstance(true);
    assertThat(skipped).isEqualTo(Map.of("<init>", SkipReason.ODD_CONSTRUCTOR));
  }

  @Test
  void anOldClassMayUseSubroutines() throws ReflectiveOperationException {
    ClassWriter file = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    begin(file, V1_4);
    method(
        file,
        "run",
        code -> {
          Label subroutine = new Label();
          code.visitJumpInsn(JSR, subroutine);
          code.visitInsn(RETURN);
          code.visitLabel(subroutine);
          code.visitVarInsn(ASTORE, 0);
          code.visitVarInsn(RET, 0);
        });
    rewritten(file).getMethod("run").invoke(null);
    assertThat(events).containsExactly("run", "exit");
  }

  private static void begin(ClassWriter file, int version) {
    file.visit(version, ACC_PUBLIC, "Sample", null, "java/lang/Object", null);
  }

  private static void method(ClassWriter file, String name, Consumer<MethodVisitor> body) {
    MethodVisitor code =
        name.equals("<init>")
            ? file.visitMethod(ACC_PUBLIC, name, "(Z)V", null, null)
            : file.visitMethod(ACC_PUBLIC | ACC_STATIC, name, "()V", null, null);
    body.accept(code);
    code.visitMaxs(0, 0);
  }

  private static void callSuperAndReturn(MethodVisitor code) {
    code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    code.visitInsn(RETURN);
  }

  private Class<?> rewritten(ClassWriter file) {
    ClassRewriter rewriter = new ClassRewriter(file.toByteArray(), this);
    byte[] bytes = rewriter.rewrite();
    rewriter.report();
    return new ClassLoader(getClass().getClassLoader()) {
      Class<?> define() {
        return defineClass("Sample", bytes, 0, bytes.length);
      }
    }.define();
  }

  /** The probe. */
  public static Object log(Object token, String event) {
    events.add(event);
    return token;
  }

  private static void callLog(String event, MethodVisitor code) {
    code.visitLdcInsn(event);
    String descriptor = "(Ljava/lang/Object;Ljava/lang/String;)Ljava/lang/Object;";
    String owner = Type.getInternalName(ClassRewriterTest.class);
    code.visitMethodInsn(INVOKESTATIC, owner, "log", descriptor, false);
  }

  @Override
  public Class<?> probe() {
    return ClassRewriterTest.class;
  }

  @Override
  public boolean wantsClass(String className) {
    return true;
  }

  @Override
  public boolean wantsMethod(MethodName method) {
    return true;
  }

  @Override
  public void enter(MethodName method, MethodVisitor code) {
    code.visitInsn(ACONST_NULL);
    callLog(method.name(), code);
  }

  @Override
  public void exit(boolean thrown, MethodVisitor code) {
    callLog(thrown ? "thrown" : "exit", code);
    code.visitInsn(POP);
  }

  @Override
  public void skipped(MethodName method, SkipReason reason) {
    skipped.put(method.name(), reason);
  }
}

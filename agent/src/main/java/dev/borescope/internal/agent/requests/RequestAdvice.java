package dev.borescope.internal.agent.requests;

import dev.borescope.internal.agent.instrument.Advice;
import dev.borescope.internal.agent.instrument.MethodName;
import dev.borescope.internal.agent.instrument.SkipReason;
import dev.borescope.internal.agent.requests.libraries.Library;
import dev.borescope.internal.agent.requests.libraries.Point;
import dev.borescope.internal.boot.RequestProbe;
import dev.borescope.jvmti.DirectEvent.ClassFileLoad;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Puts the libraries' hooks into their classes, and skips a library whose classes are not as its
 * hooks expect. A method keeps its object and its hook's state for the exit.
 */
final class RequestAdvice implements Advice {
  private static final String PROBE = Type.getInternalName(RequestProbe.class);
  private static final String OBJECT = "Ljava/lang/Object;";

  /** Sentences for the report. */
  final Set<String> notes = new ConcurrentSkipListSet<>();

  private final List<Point> points;

  /** Their numbers, by the simple names of their classes. */
  private final Map<String, List<Integer>> byClass = new HashMap<>();

  private final List<Library> claimers = new ArrayList<>();
  private final Set<String> claimed = new ConcurrentSkipListSet<>();

  /** A class's name, a space and a point's number, for each method that a point has matched. */
  private final Set<String> matched = new ConcurrentSkipListSet<>();

  RequestAdvice(List<Point> points) {
    this.points = points;
    for (int id = 0; id < points.size(); id++) {
      Point point = points.get(id);
      byClass.putIfAbsent(simpleNameOf(point.className()), new ArrayList<>());
      candidates(point.className()).add(id);
      if (point.className().isEmpty() && !claimers.contains(point.library())) {
        claimers.add(point.library());
      }
    }
    // The class hook must not be the first to need the classes that this uses.
    ClassWriter sample = new ClassWriter(0);
    sample.visit(Opcodes.V17, 0, "java/sql/Sample", null, "java/lang/Object", null);
    sample.visitMethod(Opcodes.ACC_NATIVE, "run", "()V", null, null).visitEnd();
    sample.visitField(0, "field", "I", null, null).visitEnd();
    claims(sample.toByteArray());
  }

  @Override
  public Class<?> probe() {
    return RequestProbe.class;
  }

  @Override
  public boolean wantsClass(String className) {
    for (int id : candidates(className)) {
      if (!className.isEmpty() && points.get(id).isIn(className)) {
        return true;
      }
    }
    return claimed.contains(className);
  }

  @Override
  public boolean wantsClass(Class<?> type) {
    for (int index = 0; type.getClassLoader() != null && index < claimers.size(); index++) {
      if (claimers.get(index).claims(type)) {
        claimed.add(type.getName());
      }
    }
    return wantsClass(type.getName());
  }

  @Override
  public boolean wantsClass(String className, ClassFileLoad file) {
    Class<?> redefined = file.redefined();
    if (redefined != null) {
      return wantsClass(redefined);
    }
    if (file.loader() != null
        && file.loader() != RequestAdvice.class.getClassLoader()
        && claims(file.bytes())) {
      claimed.add(className);
    }
    return wantsClass(className);
  }

  @Override
  public boolean wantsMethod(MethodName method) {
    int id = idOf(method);
    if (id >= 0 && points.get(id).isRequired()) {
      matched.add(method.className() + ' ' + id);
    }
    return id >= 0;
  }

  @Override
  public void examined(String className) {
    for (int id : candidates(className)) {
      Point point = points.get(id);
      if (point.isRequired() && point.isIn(className) && !matched.contains(className + ' ' + id)) {
        String method = point.method();
        point
            .library()
            .skip(className + " lacks the method " + method.substring(0, method.indexOf('(')));
      }
    }
  }

  @Override
  public void skipped(MethodName method, SkipReason reason) {
    if (reason != SkipReason.ABSTRACT && reason != SkipReason.NATIVE) {
      String which = reason.isPast() ? "Some calls of " : "Calls of ";
      notes.add(which + method.className() + " are missing: " + reason.text() + '.');
    }
  }

  @Override
  public void keepsProbes(String className, SkipReason reason) {
    notes.add(reason.keptIn(className));
  }

  @Override
  public List<Object> token() {
    return List.of("java/lang/Object", "java/lang/Object");
  }

  @Override
  public int maxStack() {
    return 7;
  }

  @Override
  public boolean marksDelegation() {
    return false;
  }

  @Override
  public void enter(MethodName method, boolean isStatic, MethodVisitor code) {
    if (isStatic || method.isConstructor()) {
      code.visitInsn(Opcodes.ACONST_NULL);
    } else {
      code.visitVarInsn(Opcodes.ALOAD, 0);
    }
    code.visitInsn(Opcodes.DUP);
    int objects = 0;
    int slot = isStatic ? 0 : 1;
    int numberSlot = -1;
    Type numberType = Type.LONG_TYPE;
    for (Type argument : Type.getArgumentTypes(method.descriptor())) {
      if (argument.getSort() >= Type.ARRAY && objects++ < 2) {
        code.visitVarInsn(Opcodes.ALOAD, slot);
      } else if (isNumber(argument)) {
        numberSlot = slot;
        numberType = argument;
      }
      slot += argument.getSize();
    }
    for (; objects < 2; objects++) {
      code.visitInsn(Opcodes.ACONST_NULL);
    }
    if (numberSlot < 0) {
      code.visitInsn(Opcodes.LCONST_0);
    } else {
      code.visitVarInsn(numberType.getOpcode(Opcodes.ILOAD), numberSlot);
      widen(numberType, code);
    }
    call("enter", "(" + OBJECT.repeat(3) + "JI)" + OBJECT, method, code);
  }

  @Override
  public void beforeExit(MethodName method, boolean thrown, MethodVisitor code) {
    Type result = Type.getReturnType(method.descriptor());
    if (thrown) {
      return;
    }
    if (isNumber(result)) {
      code.visitInsn(result.getSize() == 2 ? Opcodes.DUP2 : Opcodes.DUP);
      widen(result, code);
    } else {
      code.visitInsn(result.getSort() >= Type.ARRAY ? Opcodes.DUP : Opcodes.ACONST_NULL);
    }
  }

  @Override
  public void exit(MethodName method, boolean thrown, MethodVisitor code) {
    if (method.isConstructor() && !thrown) {
      // Only now can the object be passed on.
      code.visitInsn(Opcodes.POP2);
      code.visitVarInsn(Opcodes.ALOAD, 0);
      code.visitInsn(Opcodes.ACONST_NULL);
    }
    String result = thrown ? "" : isNumber(Type.getReturnType(method.descriptor())) ? "J" : OBJECT;
    call(thrown ? "thrown" : "exit", "(" + result + OBJECT + OBJECT + "I)V", method, code);
  }

  private void call(String name, String descriptor, MethodName method, MethodVisitor code) {
    Advice.push(idOf(method), code);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, PROBE, name, descriptor, false);
  }

  private boolean claims(byte[] classFile) {
    try {
      for (Library library : claimers) {
        if (library.claims(classFile)) {
          return true;
        }
      }
      return false;
    } catch (RuntimeException malformed) {
      return false;
    }
  }

  /** The first point that has the method, or -1. */
  private int idOf(MethodName method) {
    for (int id : candidates(method.className())) {
      if (points.get(id).isIn(method.className()) && points.get(id).matches(method)) {
        return id;
      }
    }
    for (int id : claimed.contains(method.className()) ? candidates("") : List.<Integer>of()) {
      if (points.get(id).matches(method)) {
        return id;
      }
    }
    return -1;
  }

  private List<Integer> candidates(String className) {
    return byClass.getOrDefault(simpleNameOf(className), List.of());
  }

  private static boolean isNumber(Type type) {
    return type.getSort() == Type.INT || type.getSort() == Type.LONG;
  }

  private static void widen(Type number, MethodVisitor code) {
    if (number.getSort() == Type.INT) {
      code.visitInsn(Opcodes.I2L);
    }
  }

  private static String simpleNameOf(String className) {
    return className.substring(className.lastIndexOf('.') + 1);
  }
}

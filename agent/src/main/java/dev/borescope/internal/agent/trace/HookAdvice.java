package dev.borescope.internal.agent.trace;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.agent.instrument.Advice;
import dev.borescope.internal.agent.instrument.MethodName;
import dev.borescope.internal.agent.instrument.SkipReason;
import dev.borescope.internal.boot.NativeProbe;
import dev.borescope.internal.boot.TraceProbe;
import dev.borescope.internal.options.trace.Tracepoints;
import dev.borescope.internal.recording.box.Box;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Puts probes into the {@linkplain Hook methods of the JDK} whose tracepoints are on. */
final class HookAdvice implements Advice {
  private static final Type OBJECT = Type.getType(Object.class);

  private final Engine engine;
  private final NativeMethods natives;
  private final List<Hook> all = Hook.all();

  /** Only ever grows: a probe that is off is cheap, and changing classes is not. */
  private volatile Hook[] wanted = {};

  HookAdvice(Engine engine, NativeMethods natives) {
    this.natives = natives;
    this.engine = engine;
  }

  /** Returns whether classes must be rewritten. */
  boolean follow(Plan plan) {
    List<Hook> next = new ArrayList<>(Arrays.asList(wanted));
    for (Hook hook : all) {
      boolean needed =
          plan.wants(hook.tracepoint())
              || (hook.tracepoint() == Tracepoints.THROWABLE && plan.hasThrowTriggers);
      if (needed && find(hook.className(), hook.signature()) == null) {
        next.add(hook);
      }
    }
    boolean changed = next.size() > wanted.length;
    wanted = next.toArray(new Hook[0]);
    return changed;
  }

  @Override
  public Class<?> probe() {
    return TraceProbe.class;
  }

  @Override
  public boolean wantsClass(String className) {
    for (Hook hook : wanted) {
      if (hook.className().equals(className)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean wantsMethod(MethodName method) {
    return find(method.className(), method.name() + method.descriptor()) != null;
  }

  @Override
  public void enter(MethodName method, boolean isStatic, MethodVisitor code) {
    Hook hook = hookOf(method);
    if (method.isConstructor()) {
      code.visitInsn(Opcodes.ACONST_NULL);
      return;
    }
    ProbeCode.point(hook.tracepoint(), code);
    for (char value : hook.values().toCharArray()) {
      ProbeCode.value(load(value, method, isStatic, code), code);
    }
    ProbeCode.commit(code);
  }

  @Override
  public void exit(MethodName method, boolean thrown, MethodVisitor code) {
    if (thrown) {
      ProbeCode.thrown(code);
    } else if (method.isConstructor()) {
      code.visitInsn(Opcodes.POP);
      code.visitVarInsn(Opcodes.ALOAD, 0);
      ProbeCode.created(code);
    } else {
      ProbeCode.exit(
          hookOf(method).hasResult() ? Type.getReturnType(method.descriptor()) : Type.VOID_TYPE,
          code);
    }
  }

  @Override
  public void foundNative(MethodName method, boolean isStatic) {
    if (!natives.probe(method, NativeProbe.POINT, hookOf(method).tracepoint())) {
      skipped(method, SkipReason.TOO_MANY_NATIVES);
    }
  }

  @Override
  public void skipped(MethodName method, SkipReason reason) {
    engine.names.note(
        method.className()
            + '.'
            + method.name()
            + (reason.isPast() ? " fired its tracepoint late: " : " fires no tracepoint: ")
            + reason.text()
            + '.');
  }

  @Override
  public void keepsProbes(String className, SkipReason reason) {
    // The box may be closed by now.
    engine.names.late.add(new NameTable.Late(Box.NOTE, 0, reason.keptIn(className)));
  }

  @Override
  public void working(boolean begins) {
    engine.mute(begins);
  }

  private static Type load(char value, MethodName method, boolean isStatic, MethodVisitor code) {
    if (value == 'n') {
      code.visitInsn(Opcodes.ACONST_NULL);
    } else if (value == 't' || value == 'p') {
      code.visitVarInsn(Opcodes.ALOAD, 0);
      if (value == 'p') {
        code.visitFieldInsn(
            Opcodes.GETFIELD, method.className().replace('.', '/'), "path", "Ljava/lang/String;");
      }
    } else {
      Type[] types = Type.getArgumentTypes(method.descriptor());
      int slot = isStatic ? 0 : 1;
      for (int index = 0; index < value - '0'; index++) {
        slot += types[index].getSize();
      }
      code.visitVarInsn(types[value - '0'].getOpcode(Opcodes.ILOAD), slot);
      return types[value - '0'];
    }
    return OBJECT;
  }

  private Hook hookOf(MethodName method) {
    return requireNonNull(find(method.className(), method.name() + method.descriptor()));
  }

  private @Nullable Hook find(String className, String signature) {
    for (Hook hook : wanted) {
      if (hook.className().equals(className) && signature.startsWith(hook.signature())) {
        return hook;
      }
    }
    return null;
  }
}

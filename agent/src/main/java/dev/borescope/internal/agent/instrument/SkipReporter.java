package dev.borescope.internal.agent.instrument;

import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;

/** Tells an advice why the methods of a loaded class lack probes, without its class file. */
final class SkipReporter {
  private final Jvmti jvmti;
  private final Advice advice;

  SkipReporter(Jvmti jvmti, Advice advice) {
    this.jvmti = jvmti;
    this.advice = advice;
  }

  /** Empty for a class that is not linked, none of whose code has run. */
  List<JvmMethod> wantedMethods(Class<?> type) {
    List<JvmMethod> wanted = new ArrayList<>();
    try {
      if (advice.wantsClass(type)) {
        for (JvmMethod method : jvmti.classes().methods(type)) {
          if ((method.modifiers() & Opcodes.ACC_BRIDGE) == 0
              && advice.wantsMethod(nameOf(method))) {
            wanted.add(method);
          }
        }
      }
      return wanted;
    } catch (JvmtiException notPrepared) {
      return wanted;
    }
  }

  void skip(Class<?> type, SkipReason reason) {
    for (JvmMethod method : wantedMethods(type)) {
      skip(method, reason);
    }
  }

  /** Only its class file tells whether one of the JDK's native methods is an intrinsic. */
  void skip(JvmMethod method, SkipReason reason) {
    SkipReason noBytecode = Untouchable.reasonByModifiers(method.modifiers());
    if (noBytecode == SkipReason.NATIVE && method.declaringClass().getClassLoader() != null) {
      advice.foundNative(nameOf(method), (method.modifiers() & Opcodes.ACC_STATIC) != 0);
    } else {
      advice.skipped(nameOf(method), noBytecode != null ? noBytecode : reason);
    }
  }

  /** The same for a held class. Returns its {@linkplain CallTargets targets}. */
  Map<MethodName, Boolean> hold(Class<?> type, SkipReason reason) {
    Map<MethodName, Boolean> targets = new HashMap<>();
    for (JvmMethod method : wantedMethods(type)) {
      if (Untouchable.reasonByModifiers(method.modifiers()) == null
          && advice.probesCallers()
          && CallTargets.suits(method)) {
        targets.put(nameOf(method), CallTargets.isOverridable(method));
        advice.skipped(nameOf(method), reason.atCallers());
      } else {
        skip(method, reason);
      }
    }
    return targets;
  }

  void skipWhole(String className, SkipReason reason) {
    advice.skipped(new MethodName(className, "*", ""), reason);
  }

  static MethodName nameOf(JvmMethod method) {
    return new MethodName(method.declaringClass().getName(), method.name(), method.descriptor());
  }
}

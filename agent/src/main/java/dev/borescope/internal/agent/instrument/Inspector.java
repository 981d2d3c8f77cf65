package dev.borescope.internal.agent.instrument;

import dev.borescope.jvmti.DirectEvent.ClassFileLoad;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.Listener;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Tells an advice what an {@link Instrumenter} would make of each method that it wants, and changes
 * no class.
 */
public final class Inspector implements Listener<ClassFileLoad> {
  private final Jvmti jvmti;
  private final Advice advice;

  public Inspector(Jvmti jvmti, Advice advice) {
    this.jvmti = jvmti;
    this.advice = advice;
  }

  /** Inspects each class that loads from now on, until the environment is closed. */
  public void watch() {
    Rehearsal.run();
    advice.wantsClass("");
    jvmti.events().subscribe(ClassFileLoad.class, this);
  }

  /**
   * The JVM gives a loaded class's file only in order to change it. So the JDK's, whose intrinsics
   * only their files show, are read from its image, and the others are judged by their modifiers.
   */
  public void inspectLoaded() {
    for (Class<?> type : jvmti.classes().loaded()) {
      if (Instrumenter.isCandidate(type) && advice.wantsClass(type.getName())) {
        byte[] file = type.getClassLoader() == null ? fileOf(type) : null;
        if (file != null) {
          inspect(type.getName(), file, null);
        } else {
          inspectMembers(type);
        }
      }
    }
  }

  @Override
  public void onEvent(ClassFileLoad event) {
    String className = Instrumenter.nameOf(event);
    if (advice.wantsClass(className)) {
      inspect(className, event.bytes(), event.loader());
    }
  }

  private void inspect(String className, byte[] file, @Nullable ClassLoader loader) {
    try {
      ClassRewriter rewriter = new ClassRewriter(file, advice);
      if (rewriter.rewrite() != null && !Instrumenter.seesProbe(advice, loader)) {
        rewriter.skipAll(SkipReason.PROBE_INVISIBLE);
      }
      rewriter.report();
    } catch (RuntimeException e) {
      advice.skipped(new MethodName(className, "*", ""), SkipReason.UNREADABLE);
    }
  }

  private void inspectMembers(Class<?> type) {
    try {
      for (JvmMethod member : jvmti.classes().methods(type)) {
        MethodName method = new MethodName(type.getName(), member.name(), member.descriptor());
        if ((member.modifiers() & Opcodes.ACC_BRIDGE) == 0 && advice.wantsMethod(method)) {
          SkipReason reason = obstacle(type, member);
          if (reason == null) {
            advice.instrumented(method, "");
          } else {
            advice.skipped(method, reason);
          }
        }
      }
    } catch (JvmtiException notPrepared) {
      // None of its code has run, and the JVM does not list its methods yet.
    }
  }

  private @Nullable SkipReason obstacle(Class<?> type, JvmMethod member) {
    SkipReason reason = Untouchable.reasonByModifiers(member.modifiers());
    reason = reason != null ? reason : Untouchable.reason(type.getName());
    if (reason == null && !jvmti.classes().isModifiable(type)) {
      return SkipReason.REFUSED;
    }
    return reason != null || Instrumenter.seesProbe(advice, type.getClassLoader())
        ? reason
        : SkipReason.PROBE_INVISIBLE;
  }

  private static byte @Nullable [] fileOf(Class<?> type) {
    String name = type.getName().replace('.', '/') + ".class";
    try (InputStream in = type.getModule().getResourceAsStream(name)) {
      return in == null ? null : in.readAllBytes();
    } catch (IOException e) {
      return null;
    }
  }
}

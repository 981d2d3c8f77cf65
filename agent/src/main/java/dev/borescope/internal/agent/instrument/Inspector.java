package dev.borescope.internal.agent.instrument;

import dev.borescope.jvmti.DirectEvent.ClassFileLoad;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.Listener;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells an advice what an {@link Instrumenter} would make of each method that it wants, and changes
 * no class.
 */
public final class Inspector implements Listener<ClassFileLoad> {
  private final Jvmti jvmti;
  private final Advice advice;
  private final SkipReporter reporter;

  public Inspector(Jvmti jvmti, Advice advice) {
    this.jvmti = jvmti;
    this.advice = advice;
    reporter = new SkipReporter(jvmti, advice);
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
    List<Class<?>> loaded = jvmti.classes().loaded();
    List<Class<?>> classes = new ArrayList<>();
    for (Class<?> type : loaded) {
      if (Instrumenter.isCandidate(type) && !reporter.wantedMethods(type).isEmpty()) {
        classes.add(type);
      }
    }
    HeldClasses held = new HeldClasses(jvmti);
    held.sift(classes);
    for (Class<?> type : loaded) {
      SkipReason reason = held.reason(type.getName());
      if (reason != null) {
        reporter.hold(type, reason);
      } else if (Instrumenter.isCandidate(type) && advice.wantsClass(type.getName())) {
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
      reporter.skipWhole(className, SkipReason.UNREADABLE);
    }
  }

  private void inspectMembers(Class<?> type) {
    for (JvmMethod member : reporter.wantedMethods(type)) {
      SkipReason reason = obstacle(type, member);
      if (reason == null) {
        advice.instrumented(SkipReporter.nameOf(member), "");
      } else {
        reporter.skip(member, reason);
      }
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

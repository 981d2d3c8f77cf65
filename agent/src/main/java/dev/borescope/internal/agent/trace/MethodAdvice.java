package dev.borescope.internal.agent.trace;

import dev.borescope.internal.agent.instrument.Advice;
import dev.borescope.internal.agent.instrument.MethodName;
import dev.borescope.internal.agent.instrument.SkipReason;
import dev.borescope.internal.boot.TraceProbe;
import dev.borescope.internal.recording.trace.Box;
import dev.borescope.internal.recording.trace.MethodSpec;
import dev.borescope.internal.recording.trace.TraceOptions;
import dev.borescope.internal.recording.trace.Trigger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Puts the probes of mt into the methods that the options and the triggers name. */
final class MethodAdvice implements Advice {
  private static final int MAX_METHODS = 1 << 22;
  private static final int MAX_SKIPS_NAMED = 10;

  /** With these, the longest record still fits the smallest block. */
  private static final int MAX_ARGUMENTS = 64;

  private final Engine engine;
  private final Map<String, Integer> ids = new ConcurrentSkipListMap<>();
  private final AtomicInteger lastId = new AtomicInteger();
  private final Set<String> matched = new ConcurrentSkipListSet<>();
  private final Set<String> skipped = new ConcurrentSkipListSet<>();
  private final AtomicInteger skipCount = new AtomicInteger();
  private volatile MethodSpec[] specs = {};

  MethodAdvice(Engine engine) {
    this.engine = engine;
  }

  /** Returns whether classes must be rewritten. */
  boolean follow(TraceOptions options) {
    List<MethodSpec> next = new ArrayList<>(options.methods());
    for (Trigger trigger : options.triggers()) {
      if (trigger.method != null) {
        next.add(trigger.method);
      }
    }
    boolean changed = !next.equals(Arrays.asList(specs));
    specs = next.toArray(new MethodSpec[0]);
    return changed;
  }

  /** Notes what a reader of the trace would otherwise look for in vain. */
  void noteGaps() {
    for (MethodSpec spec : specs) {
      if (!spec.excludes && !matched.contains(spec.text)) {
        engine.names.note("'" + spec.text + "' matched no method of a class that was loaded.");
      }
    }
    if (skipCount.get() > MAX_SKIPS_NAMED) {
      engine.names.note(
          (skipCount.get() - MAX_SKIPS_NAMED) + " more methods that matched were not traced.");
    }
  }

  @Override
  public Class<?> probe() {
    return TraceProbe.class;
  }

  @Override
  public boolean wantsClass(String className) {
    boolean wanted = false;
    for (MethodSpec spec : specs) {
      wanted |= !spec.excludes && spec.reaches(className);
    }
    return wanted && !className.startsWith("dev.borescope.trace.");
  }

  @Override
  public boolean wantsMethod(MethodName method) {
    return choice(method) >= 0;
  }

  @Override
  public void enter(MethodName method, boolean isStatic, MethodVisitor code) {
    int values = Math.max(0, choice(method));
    Advice.push(
        idOf(method) << Box.METHOD_FLAG_BITS | values | (isStatic ? Box.IS_STATIC : 0), code);
    if (isStatic || method.isConstructor()) {
      code.visitInsn(Opcodes.ACONST_NULL);
    } else {
      code.visitVarInsn(Opcodes.ALOAD, 0);
    }
    ProbeCode.begin(code);
    int slot = isStatic ? 0 : 1;
    Type[] types = Type.getArgumentTypes(method.descriptor());
    for (Type type :
        Arrays.copyOf(types, values == 0 ? 0 : Math.min(types.length, MAX_ARGUMENTS))) {
      code.visitVarInsn(type.getOpcode(Opcodes.ILOAD), slot);
      ProbeCode.value(type, code);
      slot += type.getSize();
    }
    ProbeCode.commit(code);
  }

  @Override
  public void exit(MethodName method, boolean thrown, MethodVisitor code) {
    if (thrown) {
      ProbeCode.thrown(code);
    } else {
      ProbeCode.exit(
          choice(method) > 0 ? Type.getReturnType(method.descriptor()) : Type.VOID_TYPE, code);
    }
  }

  @Override
  public void beforeDelegation(MethodName target, MethodVisitor code) {
    ProbeCode.delegate(idOf(target), code);
  }

  @Override
  public void afterDelegation(MethodVisitor code) {
    ProbeCode.delegate(Call.NOT_DELEGATING, code);
  }

  @Override
  public void instrumented(MethodName method, String sourceFile) {
    markMatched(method);
  }

  @Override
  public void skipped(MethodName method, SkipReason reason) {
    if (reason != SkipReason.ABSTRACT) {
      markMatched(method);
      if (skipped.add(method.toString()) && skipCount.incrementAndGet() <= MAX_SKIPS_NAMED) {
        engine.names.note(
            method.className() + '.' + method.name() + " was not traced: " + reason.text() + '.');
      }
    }
  }

  @Override
  public void working(boolean begins) {
    engine.mute(begins);
  }

  /** Negative for a method that is not traced, and otherwise {@link Box#HAS_VALUES} or zero. */
  private int choice(MethodName method) {
    int choice = -1;
    for (MethodSpec spec : specs) {
      if (spec.matches(method.className(), method.name())) {
        choice = spec.excludes ? -1 : Math.max(choice, spec.wantsValues ? Box.HAS_VALUES : 0);
      }
    }
    return choice;
  }

  private void markMatched(MethodName method) {
    for (MethodSpec spec : specs) {
      if (method.descriptor().isEmpty()
          ? spec.reaches(method.className())
          : spec.matches(method.className(), method.name())) {
        matched.add(spec.text);
      }
    }
  }

  /** The name is in the box before any code has the id. */
  private int idOf(MethodName method) {
    String name = method.className() + '\0' + method.name() + '\0' + method.descriptor();
    Integer known = ids.get(name);
    if (known != null) {
      return known;
    }
    int id = lastId.incrementAndGet();
    if (id >= MAX_METHODS) {
      throw new IllegalStateException("too many methods");
    }
    engine.names.define(Box.METHOD, id, name);
    known = ids.putIfAbsent(name, id);
    return known != null ? known : id;
  }
}

package dev.borescope.internal.agent.trace;

import dev.borescope.internal.agent.instrument.Advice;
import dev.borescope.internal.agent.instrument.MethodName;
import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.instrument.SkipReason;
import dev.borescope.internal.boot.NativeProbe;
import dev.borescope.internal.boot.TraceProbe;
import dev.borescope.internal.jvmti.Environment;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.options.trace.TraceOptions;
import dev.borescope.internal.options.trace.TracedMethods;
import dev.borescope.internal.options.values.MethodPattern;
import dev.borescope.internal.recording.box.Box;
import dev.borescope.jvmti.Classes;
import dev.borescope.jvmti.Jvmti;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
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
  private static final int MAX_METHODS = 1 << 21;
  private static final int MAX_SKIPS_NAMED = 10;

  /** With these, the longest record still fits the smallest block. */
  private static final int MAX_ARGUMENTS = 64;

  /** Probes with ids up to this one are left over in some class, and do nothing. */
  private static volatile int retiredId;

  private final Engine engine;
  private final NativeMethods natives;

  /** The native methods that have had a probe, by their keys. */
  private final Map<String, Native> foundNatives = new ConcurrentSkipListMap<>();

  private final Map<String, Integer> ids = new ConcurrentSkipListMap<>();
  private final AtomicInteger lastId = new AtomicInteger(retiredId);
  private final Set<String> matched = new ConcurrentSkipListSet<>();
  private final Set<String> skipped = new ConcurrentSkipListSet<>();
  private final Set<String> askedAbout = new HashSet<>();
  private final AtomicInteger skipCount = new AtomicInteger();
  private final Set<Integer> switchedOff = new ConcurrentSkipListSet<>();
  private volatile TracedMethods wanted = TracedMethods.NONE;
  private volatile boolean leavesProbes;
  private volatile boolean masksAll;

  // Of all the options that have been in force.
  private boolean wasListed;
  private boolean wasRouted;

  private record Native(MethodName name, boolean isStatic) {}

  MethodAdvice(Engine engine, NativeMethods natives) {
    this.engine = engine;
    this.natives = natives;
    RawAccess.preload(Native.class, NativeProbe.class);
    TraceProbe.maskAll(false);
  }

  /** Returns whether classes must be rewritten. If so, what the budget took out comes back. */
  boolean follow(TraceOptions options) {
    TracedMethods next = options.methods();
    boolean changed = !next.specs().equals(wanted.specs());
    wanted = next;
    if (changed) {
      switchedOff.clear();
      for (Native method : foundNatives.values()) {
        probe(method);
      }
    }
    wasListed |= next.listsAny();
    wasRouted |= options.routesMethodTrace();
    return changed;
  }

  /** Whether a mask or a trigger depends on a method's probes. */
  boolean isWatched(Method method) {
    return wanted.isWatched(method.className(), method.name());
  }

  /** Whether a mask names the method, or every method is masked for want of one. */
  boolean masks(String className, String methodName) {
    return masksAll || wanted.masks(className, methodName);
  }

  /**
   * Leaves a method out when its class is next rewritten, or at once if it is native. Takes its id
   * without flags.
   */
  void switchOff(int id, Method method) {
    switchedOff.add(id);
    Native found =
        foundNatives.get(
            keyOf(new MethodName(method.className(), method.name(), method.descriptor())));
    if (found != null) {
      probe(found);
    }
  }

  /** Binds the native methods that are wanted. Not for the hook that loads classes. */
  void bindNatives() {
    natives.bindLoaded();
    for (MethodName method : natives.missed) {
      if (wanted.masks(method.className(), method.name())) {
        maskAllInPlaceOf(method);
      }
    }
  }

  /** Keeps the next trace from taking probes that were left in for its own. */
  void close(boolean restored) {
    if (leavesProbes || !restored) {
      retiredId = lastId.get();
      TraceProbe.ignoreMethodsBelow((retiredId + 1) << Box.METHOD_FLAG_BITS);
    }
  }

  /** A sentence for each pattern that names an initialiser which has already run. */
  List<String> spentInitialisers() {
    List<String> sentences = new ArrayList<>();
    for (MethodPattern spec : wanted.specs()) {
      if (!spec.excludes && spec.spells("<clinit>") && askedAbout.add(spec.text)) {
        try (Jvmti jvmti = Environment.open("borescope")) {
          for (Class<?> type : jvmti.classes().loaded()) {
            if (spec.reaches(type.getName())
                && jvmti.classes().status(type).contains(Classes.Status.INITIALIZED)) {
              sentences.add(
                  "'"
                      + spec.text
                      + "' comes too late for "
                      + type.getName()
                      + ", whose initialiser has already run.");
              break;
            }
          }
        }
      }
    }
    return sentences;
  }

  /** Notes what a reader of the trace would otherwise look for in vain. */
  void noteGaps(TraceOptions options) {
    if (wasListed && !wasRouted) {
      engine.names.note(TraceOptions.NO_DESTINATION);
    } else if (ids.isEmpty() && wanted.specs().isEmpty() && options.namesMethodTrace()) {
      engine.names.note("No method fires mt; add methods=, as in methods={com/shop/*.*()}.");
    }
    for (MethodPattern spec : wanted.specs()) {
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
    return wanted.reaches(className);
  }

  @Override
  public boolean wantsMethod(MethodName method) {
    Integer id = switchedOff.isEmpty() ? null : ids.get(keyOf(method));
    return (id == null || !switchedOff.contains(id))
        && wanted.traces(method.className(), method.name());
  }

  @Override
  public void enter(MethodName method, boolean isStatic, MethodVisitor code) {
    Advice.push(flaggedIdOf(method, isStatic), code);
    if (isStatic || method.isConstructor()) {
      code.visitInsn(Opcodes.ACONST_NULL);
    } else {
      code.visitVarInsn(Opcodes.ALOAD, 0);
    }
    ProbeCode.begin(code);
    if (wanted.isWatched(method.className(), method.name())) {
      ProbeCode.watched(wanted.masks(method.className(), method.name()), code);
    }
    int slot = isStatic ? 0 : 1;
    Type[] types = Type.getArgumentTypes(method.descriptor());
    for (Type type :
        Arrays.copyOf(types, readsValues(method) ? Math.min(types.length, MAX_ARGUMENTS) : 0)) {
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
          readsValues(method) ? Type.getReturnType(method.descriptor()) : Type.VOID_TYPE, code);
    }
  }

  @Override
  public void beforeDelegation(MethodName target, MethodVisitor code) {
    ProbeCode.delegate(idOf(target), code);
  }

  @Override
  public void afterDelegation(MethodVisitor code) {
    ProbeCode.delegate(TracedCall.NOT_DELEGATING, code);
  }

  @Override
  public void instrumented(MethodName method, String sourceFile) {
    markMatched(method);
  }

  @Override
  public void foundNative(MethodName method, boolean isStatic) {
    Native found = new Native(method, isStatic);
    if (!NativeMethods.canPassOn(method)) {
      skipped(method, SkipReason.TOO_MANY_ARGUMENTS);
    } else if (!probe(found)) {
      skipped(method, SkipReason.TOO_MANY_NATIVES);
    } else {
      foundNatives.put(keyOf(method), found);
      markMatched(method);
    }
  }

  private boolean probe(Native method) {
    MethodName name = method.name;
    int role =
        wanted.masks(name.className(), name.name())
            ? NativeProbe.MASKED
            : readsValues(name) ? NativeProbe.WITH_VALUES : NativeProbe.METHOD;
    int id = wantsMethod(name) ? flaggedIdOf(name, method.isStatic) | Box.IS_NATIVE : 0;
    return natives.probe(name, role, id);
  }

  private int flaggedIdOf(MethodName method, boolean isStatic) {
    return idOf(method) << Box.METHOD_FLAG_BITS
        | (readsValues(method) ? Box.HAS_VALUES : 0)
        | (isStatic ? Box.IS_STATIC : 0);
  }

  @Override
  public void skipped(MethodName method, SkipReason reason) {
    if (reason != SkipReason.ABSTRACT) {
      markMatched(method);
      boolean held = reason == SkipReason.LOOP || reason == SkipReason.BREAKPOINT;
      boolean hasCallees = reason != SkipReason.INTRINSIC;
      boolean isClassLost = reason == SkipReason.UNREADABLE || reason == SkipReason.REFUSED;
      if ((hasCallees && !reason.isPast() && wanted.masks(method.className(), method.name()))
          || (isClassLost && wanted.masksPartOf(method.className()))) {
        maskAllInPlaceOf(method);
      }
      boolean hasProbes = held && ids.containsKey(keyOf(method));
      if (!hasProbes
          && skipped.add(method.toString() + reason.isPast())
          && skipCount.incrementAndGet() <= MAX_SKIPS_NAMED) {
        String outcome = reason.isPast() ? " was traced in part: " : " was not traced: ";
        engine.names.note(method.className() + '.' + method.name() + outcome + reason.text() + '.');
      }
    }
  }

  /** The methods that a masked one calls would otherwise show its secrets. */
  private void maskAllInPlaceOf(MethodName masked) {
    TraceProbe.maskAll(true);
    if (!masksAll) {
      masksAll = true;
      engine.names.note(
          masked.className()
              + '.'
              + masked.name()
              + " could not get its mask, so every traced method is masked.");
    }
  }

  @Override
  public void keepsProbes(String className, SkipReason reason) {
    leavesProbes = true;
    // The box may be closed by now.
    engine.names.late.add(new NameTable.Late(Box.NOTE, 0, reason.keptIn(className)));
  }

  @Override
  public void working(boolean begins) {
    engine.mute(begins);
  }

  private boolean readsValues(MethodName method) {
    return wanted.readsValues(method.className(), method.name());
  }

  private static String keyOf(MethodName method) {
    return method.className() + '\0' + method.name() + '\0' + method.descriptor();
  }

  private void markMatched(MethodName method) {
    for (MethodPattern spec : wanted.specs()) {
      if (method.descriptor().isEmpty()
          ? spec.reaches(method.className())
          : spec.matches(method.className(), method.name())) {
        matched.add(spec.text);
      }
    }
  }

  /** The name is in the box before any code has the id. */
  private int idOf(MethodName method) {
    String name = keyOf(method);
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

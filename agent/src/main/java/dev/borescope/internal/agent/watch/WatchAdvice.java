package dev.borescope.internal.agent.watch;

import dev.borescope.internal.agent.instrument.Advice;
import dev.borescope.internal.agent.instrument.MethodName;
import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.instrument.SkipReason;
import dev.borescope.internal.agent.trace.ProbeCode;
import dev.borescope.internal.boot.WatchProbe;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.options.values.MethodSelector;
import dev.borescope.internal.options.watch.Comparison;
import dev.borescope.internal.recording.bore.Bore;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Puts a watch's probes into the methods that it watches or masks. */
final class WatchAdvice implements Advice {
  private static final String PROBE = Type.getInternalName(WatchProbe.class);

  /** The truth so far, a long and a site, and what pushing that takes. */
  private static final int STACK_SLOTS = 6;

  private final MethodSelector watched;
  private final CallProbe probe;
  private final Notes notes;
  private final int firstSite;
  private final Map<String, Integer> numbers = new ConcurrentSkipListMap<>();
  private final AtomicInteger count = new AtomicInteger();

  /** The watched methods that have probes, and those that the budget has switched off. */
  private final Set<String> withProbes = new ConcurrentSkipListSet<>();

  private final Set<String> switchedOff = new ConcurrentSkipListSet<>();

  /** Whether some watched method will get its probes once its class may be changed. */
  private volatile boolean hasHeld;

  private volatile @Nullable String firstObstacle;

  WatchAdvice(MethodSelector watched, CallProbe probe, Notes notes, int firstSite) {
    this.watched = watched;
    this.probe = probe;
    this.notes = notes;
    this.firstSite = firstSite;
  }

  int methodCount() {
    return withProbes.size();
  }

  boolean hasHeld() {
    return hasHeld;
  }

  /** Why some watched method has no probes, or null. */
  @Nullable String firstObstacle() {
    return firstObstacle;
  }

  /** Leaves a method out when its class is next rewritten, unless it is masked. */
  void switchOff(Method method) {
    switchedOff.add(
        new MethodName(method.className(), method.name(), method.descriptor()).toString());
  }

  boolean isAllOff() {
    return !switchedOff.isEmpty() && switchedOff.containsAll(withProbes);
  }

  @Override
  public Class<?> probe() {
    return WatchProbe.class;
  }

  @Override
  public int maxStack() {
    return STACK_SLOTS;
  }

  @Override
  public boolean marksDelegation() {
    return false;
  }

  @Override
  public boolean wantsClass(String className) {
    return (watched.reaches(className) || probe.masks.reaches(className))
        && !Bore.isOwnClass(className);
  }

  @Override
  public boolean wantsMethod(MethodName method) {
    boolean isMasked = isMasked(method);
    if (!isMasked && (!isWatched(method) || switchedOff.contains(method.toString()))) {
      return false;
    } else if (count.get() < CallProbe.MAX_METHODS || numbers.containsKey(method.toString())) {
      return true;
    }
    notes.add("no more than " + CallProbe.MAX_METHODS + " methods are watched");
    if (isMasked) {
      probe.masks.maskAll();
    }
    return false;
  }

  @Override
  public void enter(MethodName method, boolean isStatic, MethodVisitor code) {
    int site = firstSite + numberOf(method);
    boolean hasReceiver = !isStatic && !method.isConstructor();
    Type[] types = Type.getArgumentTypes(method.descriptor());
    int[] slots = new int[types.length];
    for (int index = 0, slot = isStatic ? 0 : 1; index < types.length; index++) {
      slots[index] = slot;
      slot += types[index].getSize();
    }
    code.visitInsn(Opcodes.ICONST_0);
    for (int index = 0; isWatched(method) && index < probe.tests.length; index++) {
      int root = probe.tests[index].root;
      if (root == Comparison.THIS && hasReceiver) {
        test(Type.getObjectType("java/lang/Object"), 0, site, index, code);
      } else if (root >= 0 && root < types.length) {
        test(types[root], slots[root], site, index, code);
      }
    }
    if (hasReceiver) {
      code.visitVarInsn(Opcodes.ALOAD, 0);
    } else {
      code.visitInsn(Opcodes.ACONST_NULL);
    }
    Advice.push(site, code);
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC, PROBE, "begin", "(ILjava/lang/Object;I)Ljava/lang/Object;", false);
    for (int index = 0; index < types.length; index++) {
      code.visitVarInsn(types[index].getOpcode(Opcodes.ILOAD), slots[index]);
      ProbeCode.value(types[index], code);
    }
    ProbeCode.commit(code);
  }

  @Override
  public void exit(MethodName method, boolean thrown, MethodVisitor code) {
    if (thrown) {
      ProbeCode.thrown(code);
    } else {
      ProbeCode.exit(Type.getReturnType(method.descriptor()), code);
    }
  }

  @Override
  public void instrumented(MethodName method, String sourceFile) {
    if (isWatched(method)) {
      withProbes.add(method.toString());
    }
  }

  @Override
  public void skipped(MethodName method, SkipReason reason) {
    if (reason == SkipReason.ABSTRACT) {
      return;
    }
    String name = method.className() + '.' + method.name();
    boolean isWholeClass = method.descriptor().isEmpty();
    boolean hasCallees = reason != SkipReason.INTRINSIC;
    if (hasCallees
        && !reason.isPast()
        && (isWholeClass ? probe.masks.reaches(method.className()) : isMasked(method))) {
      probe.masks.maskAll();
      notes.add(name + " could not get its mask, so every call is masked: " + reason.text());
    }
    if (isWholeClass ? watched.reaches(method.className()) : isWatched(method)) {
      boolean isHeld = reason == SkipReason.LOOP || reason == SkipReason.BREAKPOINT;
      String state =
          reason.isPast()
              ? " is watched now: "
              : isHeld ? " is not watched yet: " : " cannot be watched: ";
      notes.add(name + state + reason.text());
      if (isHeld) {
        hasHeld = true;
      } else if (firstObstacle == null) {
        firstObstacle = name + state + reason.text();
      }
    }
  }

  @Override
  public void keepsProbes(String className, SkipReason reason) {
    notes.add(className + " keeps its probes, which now do nothing: " + reason.text());
  }

  @Override
  public void working(boolean begins) {
    AgentWork.nest(begins);
  }

  /** Takes the truth so far, and adds to it that of one comparison. */
  private static void test(Type type, int slot, int site, int comparison, MethodVisitor code) {
    code.visitVarInsn(type.getOpcode(Opcodes.ILOAD), slot);
    String descriptor = '(' + ProbeCode.widen(type, false, code) + "II)I";
    Advice.push(site, code);
    Advice.push(comparison, code);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, PROBE, "test", descriptor, false);
    code.visitInsn(Opcodes.IOR);
  }

  private boolean isWatched(MethodName method) {
    return watched.matches(method.className(), method.name());
  }

  private boolean isMasked(MethodName method) {
    return probe.masks.names(method.className(), method.name());
  }

  /** The probe knows the method before any code has its number. */
  private int numberOf(MethodName method) {
    Integer known = numbers.get(method.toString());
    if (known != null) {
      return known;
    }
    int number = count.getAndIncrement();
    RawAccess.release(
        probe.methods,
        number,
        new WatchedMethod(number, method, isWatched(method), isMasked(method)));
    known = numbers.putIfAbsent(method.toString(), number);
    return known != null ? known : number;
  }
}

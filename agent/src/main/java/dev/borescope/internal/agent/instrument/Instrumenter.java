package dev.borescope.internal.agent.instrument;

import dev.borescope.internal.agent.platform.StartUp;
import dev.borescope.internal.jvmti.Environment;
import dev.borescope.jvmti.Capability;
import dev.borescope.jvmti.Classes;
import dev.borescope.jvmti.DirectEvent.ClassFileLoad;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.Listener;
import dev.borescope.jvmti.Subscription;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/**
 * Keeps one advice's probes in the JVM's classes, loaded and yet to load, until it is closed. It
 * keeps no class from being unloaded, and changes none that {@link HeldClasses} holds. Several can
 * be open at once, beside other agents: each edits only the bytes that it is handed.
 */
public final class Instrumenter implements Listener<ClassFileLoad>, AutoCloseable {
  /** Each batch is one pause, which grows with its classes and with all that are loaded. */
  private static final int BATCH_SIZE = 32;

  private static final long REST_BETWEEN_BATCHES_NANOS = 2_000_000;
  private static final long RETRY_PERIOD_NANOS = 400_000_000;
  private static final long SCAN_PERIOD_NANOS = 2_000_000_000;

  private final Advice advice;
  private final Jvmti jvmti = Environment.open("borescope", Capability.RETRANSFORM_CLASSES);
  private final SeenClasses seen = new SeenClasses(jvmti);
  private final HeldClasses held = new HeldClasses(jvmti);
  private final SkipReporter reporter;

  /** It takes no lock, which a thread that loads a class could deadlock on. */
  private final Set<String> changed = new ConcurrentSkipListSet<>();

  /** The held classes whose methods the advice has heard of as skipped. */
  private final Set<String> waiting = new HashSet<>();

  /** Released, and not yet changed. A full heap may come between the two. */
  private final Set<String> released = new HashSet<>();

  private volatile CallTargets targets = CallTargets.NONE;
  private @Nullable Subscription hook;
  private long scannedAt;
  private long retriedAt;

  public Instrumenter(Advice advice) {
    this.advice = advice;
    reporter = new SkipReporter(jvmti, advice);
  }

  /** Returns when the classes that are loaded have their probes. If it throws, it has closed. */
  public synchronized void start() {
    Rehearsal.run();
    advice.working(true);
    advice.wantsClass("");
    advice.working(false);
    hook = jvmti.events().subscribe(ClassFileLoad.class, this);
    try {
      List<Class<?>> classes = wanted(candidates(), false);
      apply(classes);
      if (!classes.isEmpty()) {
        // Those that were loaded from inside the hook.
        apply(wanted(candidates(), true));
      }
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
    scannedAt = System.nanoTime();
    retriedAt = scannedAt;
  }

  /**
   * Instruments the classes that the hook missed, and those that need no longer be held. Call it
   * now and then; it limits its own cost.
   */
  public synchronized void catchUp() {
    if (hook != null && System.nanoTime() - retriedAt > RETRY_PERIOD_NANOS) {
      released.addAll(held.release());
      if (!released.isEmpty()) {
        apply(named(released));
        released.clear();
      }
      retriedAt = System.nanoTime();
    }
    if (hook != null && System.nanoTime() - scannedAt > SCAN_PERIOD_NANOS && seen.needsScan()) {
      List<Class<?>> candidates = candidates();
      apply(missedAmong(candidates));
      seen.scanned(candidates);
      scannedAt = System.nanoTime();
    }
  }

  /** Tells the advice of the classes that the hook has missed since the last catching up. */
  public synchronized void reportMissed() {
    try {
      if (hook != null && seen.needsScan()) {
        for (Class<?> type : missedAmong(candidates())) {
          seen.add(type);
        }
      }
    } catch (OutOfMemoryError e) {
      // Ending the recording matters more.
    }
  }

  /** Rewrites the classes that had probes or want them, after the advice has changed its mind. */
  public synchronized void refresh() {
    if (hook != null) {
      Set<Class<?>> classes = new HashSet<>(wanted(candidates(), false));
      classes.addAll(named(changed));
      apply(new ArrayList<>(classes));
      for (Class<?> type : classes) {
        SkipReason reason = held.reason(type.getName());
        if (reason != null && changed.contains(type.getName())) {
          reporter.skip(type, reason);
          advice.keepsProbes(type.getName(), reason);
        }
      }
    }
  }

  /** Takes out of the classes of these names the probes that the advice no longer wants. */
  public synchronized void refresh(Set<String> classNames) {
    if (hook != null && !classNames.isEmpty()) {
      apply(named(classNames));
    }
  }

  /**
   * Gives the classes their own code back, but for those that must be held. Calls in progress
   * finish in the code with probes.
   */
  @Override
  public synchronized void close() {
    try {
      if (hook != null) {
        reportMissed();
        hook.close();
        hook = null;
        List<Class<?>> classes = named(changed);
        retransform(held.sift(classes));
        for (Class<?> type : classes) {
          SkipReason reason = held.reason(type.getName());
          if (reason != null) {
            advice.keepsProbes(type.getName(), reason);
          }
        }
      }
    } finally {
      jvmti.close();
    }
  }

  /** Closes without restoring any class, which would only delay a JVM that is exiting. */
  public synchronized void abandon() {
    try {
      reportMissed();
    } catch (JvmtiException exited) {
      // The JVM did not wait.
    } finally {
      hook = null;
      jvmti.close();
    }
  }

  @Override
  public void onEvent(ClassFileLoad event) {
    advice.working(true);
    try {
      String className = nameOf(event);
      CallTargets targets = this.targets;
      boolean wanted = advice.wantsClass(className, event);
      boolean calls =
          !targets.isEmpty() && event.loader() != null && targets.mayBeCalledFrom(event.bytes());
      // Another agent may change a held class, whose calls would then count twice.
      boolean rewritten =
          (wanted || calls)
              && !targets.hasMethodOf(className)
              && rewrite(className, event, calls ? targets : CallTargets.NONE);
      if (wanted) {
        seen.add(className, event.loader(), rewritten && event.redefined() == null);
      }
      seen.countFile();
    } catch (VirtualMachineError fullHeapOrStack) {
      // The file was not counted, so a scan will find its class.
    } finally {
      advice.working(false);
    }
  }

  static String nameOf(ClassFileLoad event) {
    String name = event.internalName();
    try {
      return (name.isEmpty() ? new ClassReader(event.bytes()).getClassName() : name)
          .replace('/', '.');
    } catch (RuntimeException malformed) {
      return "";
    }
  }

  /** Returns whether it replaced the class file. */
  private boolean rewrite(String className, ClassFileLoad event, CallTargets targets) {
    try {
      ClassRewriter rewriter = new ClassRewriter(event.bytes(), advice, targets);
      byte[] result = rewriter.rewrite();
      boolean replaces = result != null && seesProbe(advice, event.loader());
      if (result != null && replaces) {
        changed.add(className);
        event.replace(result);
      } else {
        rewriter.skipAll(SkipReason.PROBE_INVISIBLE);
      }
      rewriter.report();
      advice.examined(className);
      return replaces;
    } catch (RuntimeException e) {
      reporter.skipWhole(className, SkipReason.UNREADABLE);
      return false;
    }
  }

  /** The JVM remembers a loader's answer, so a loader that sees the probe is asked once. */
  static boolean seesProbe(Advice advice, @Nullable ClassLoader loader) {
    try {
      return Class.forName(advice.probe().getName(), false, loader) == advice.probe();
    } catch (ClassNotFoundException | RuntimeException | LinkageError e) {
      return false;
    }
  }

  /** False for a class without code of its own, a hidden one, and one of the agent's. */
  static boolean isCandidate(Class<?> type) {
    return !type.isArray()
        && !type.isHidden()
        && type.getClassLoader() != Instrumenter.class.getClassLoader();
  }

  /** The loaded classes that may have a wanted method. */
  private List<Class<?>> candidates() {
    List<Class<?>> classes = new ArrayList<>();
    for (Class<?> type : jvmti.classes().loaded()) {
      if (isCandidate(type) && advice.wantsClass(type)) {
        classes.add(type);
      }
    }
    return classes;
  }

  private List<Class<?>> named(Set<String> names) {
    List<Class<?>> classes = new ArrayList<>();
    for (Class<?> type : jvmti.classes().loaded()) {
      if (names.contains(type.getName())) {
        classes.add(type);
      }
    }
    return classes;
  }

  private List<Class<?>> missedAmong(List<Class<?>> candidates) {
    for (Class<?> type : candidates) {
      if (seen.isInDoubt(type)) {
        byte[] pool = poolOf(type);
        if (pool.length == 0 || CallTargets.mentions(pool, advice.probe().getName())) {
          seen.confirm(type);
        } else {
          seen.remove(type);
        }
      }
    }
    List<Class<?>> missed = wanted(candidates, true);
    for (Class<?> type : missed) {
      reporter.skip(type, SkipReason.MISSED);
    }
    return missed;
  }

  /** Those that are to be changed. The others count as seen. */
  private List<Class<?>> wanted(List<Class<?>> candidates, boolean unseenOnly) {
    List<Class<?>> classes = new ArrayList<>();
    for (Class<?> type : candidates) {
      if (unseenOnly && seen.contains(type)) {
        continue;
      }
      if (hasWantedMethod(type) && canChange(type)) {
        classes.add(type);
      } else {
        seen.add(type);
        advice.examined(type.getName());
      }
    }
    return classes;
  }

  private boolean canChange(Class<?> type) {
    SkipReason reason = Untouchable.reason(type.getName());
    if (reason == null && !jvmti.classes().isModifiable(type)) {
      reason = SkipReason.REFUSED;
    }
    if (reason != null) {
      reporter.skipWhole(type.getName(), reason);
      return false;
    }
    // Asked here first, since the loader's code should not run while classes are being changed.
    seesProbe(advice, type.getClassLoader());
    return true;
  }

  /** Spares a pattern such as {@code *.close} from retransforming every class. */
  private boolean hasWantedMethod(Class<?> type) {
    try {
      for (JvmMethod method : jvmti.classes().methods(type)) {
        if (advice.wantsMethod(SkipReporter.nameOf(method))) {
          return true;
        }
      }
      return false;
    } catch (JvmtiException notPrepared) {
      // Only its class file can tell, and one that never gets probes is not worth a false warning.
      return Untouchable.reason(type.getName()) == null;
    }
  }

  /** Changes the classes that can be changed now, and the callers of the others. */
  private void apply(List<Class<?>> classes) {
    Set<Class<?>> free = new LinkedHashSet<>(held.sift(classes));
    Map<MethodName, Boolean> atCallers = targets.methods();
    Map<MethodName, Boolean> added = new HashMap<>();
    for (Class<?> type : classes) {
      String name = type.getName();
      SkipReason reason = held.reason(name);
      if (reason == null && waiting.remove(name)) {
        reporter.skip(type, SkipReason.WAITED);
        for (MethodName target : targets.methods().keySet()) {
          if (target.className().equals(name)) {
            atCallers.remove(target);
          }
        }
      } else if (reason != null) {
        if (changed.contains(name) && !seen.contains(type)) {
          // A class of its name has probes, so its callers must not.
          reporter.skip(type, reason);
        } else if (!changed.contains(name)) {
          waiting.add(name);
          added.putAll(reporter.hold(type, reason));
        }
        seen.add(type);
      }
    }
    added.keySet().removeAll(atCallers.keySet());
    atCallers.putAll(added);
    if (!atCallers.equals(targets.methods())) {
      advice.callersHaveProbes(atCallers.keySet());
      targets = new CallTargets(atCallers);
    }
    if (!added.isEmpty()) {
      free.addAll(held.sift(callersOf(new CallTargets(added), new HashSet<>(classes))));
    }
    retransform(new ArrayList<>(free));
  }

  private List<Class<?>> callersOf(CallTargets called, Set<Class<?>> known) {
    List<Class<?>> callers = new ArrayList<>();
    for (Class<?> type : jvmti.classes().loaded()) {
      if (isCandidate(type)
          && type.getClassLoader() != null
          && !known.contains(type)
          && called.mayBeCalledFrom(poolOf(type))
          && jvmti.classes().isModifiable(type)
          && seesProbe(advice, type.getClassLoader())) {
        callers.add(type);
      }
    }
    return callers;
  }

  /** Empty for a class that failed to initialise, and so calls nothing. */
  private byte[] poolOf(Class<?> type) {
    jvmti.addCapabilities(Capability.GET_CONSTANT_POOL);
    try {
      Classes.ConstantPool pool = jvmti.classes().constantPool(type).orElse(null);
      return pool == null ? new byte[0] : pool.bytes();
    } catch (JvmtiException erroneous) {
      return new byte[0];
    }
  }

  private void retransform(List<Class<?>> classes) {
    if (classes.size() > BATCH_SIZE && StartUp.isInProgress()) {
      retransformAtStart(classes);
      return;
    }
    for (int from = 0; from < classes.size(); from += BATCH_SIZE) {
      if (from > 0) {
        LockSupport.parkNanos(REST_BETWEEN_BATCHES_NANOS);
      }
      retransformBatch(classes.subList(from, Math.min(classes.size(), from + BATCH_SIZE)));
    }
  }

  /**
   * No application feels this pause. The rewriter runs on the JDK's classes, so it would be
   * compiled again after each batch, and the optimising compiler would cost more than it could
   * save.
   */
  private void retransformAtStart(List<Class<?>> classes) {
    VmCode.holdOptimiser(true);
    try {
      retransformBatch(classes);
    } finally {
      VmCode.holdOptimiser(false);
    }
  }

  /** One bad class fails its whole batch, so a failed batch is halved until that class is alone. */
  private void retransformBatch(List<Class<?>> batch) {
    try {
      // Should the hook be passed by, the class loses its probes, and a scan must find it.
      for (Class<?> type : batch) {
        seen.remove(type);
      }
      jvmti.classes().retransform(batch);
    } catch (JvmtiException | LinkageError e) {
      if (batch.size() > 1) {
        retransformBatch(batch.subList(0, batch.size() / 2));
        retransformBatch(batch.subList(batch.size() / 2, batch.size()));
      } else if (hook != null) {
        seen.add(batch.get(0));
        reporter.skipWhole(batch.get(0).getName(), SkipReason.REFUSED);
      }
    }
  }
}

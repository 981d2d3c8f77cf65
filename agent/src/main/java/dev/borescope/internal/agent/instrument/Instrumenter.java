package dev.borescope.internal.agent.instrument;

import dev.borescope.internal.jvmti.Environment;
import dev.borescope.jvmti.Capability;
import dev.borescope.jvmti.DirectEvent.ClassFileLoad;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.Listener;
import dev.borescope.jvmti.Subscription;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/**
 * Keeps one advice's probes in the JVM's classes, loaded and yet to load, until it is closed. It
 * remembers names and never a class or a loader, so it keeps nothing from being unloaded. Several
 * can be open at once, beside other agents: each edits only the bytes that it is handed.
 */
public final class Instrumenter implements Listener<ClassFileLoad>, AutoCloseable {
  /** Each batch is one pause, which grows with its classes and with all that are loaded. */
  private static final int BATCH_SIZE = 32;

  private static final long REST_BETWEEN_BATCHES_NANOS = 2_000_000;
  private static final long CATCH_UP_PERIOD_NANOS = 2_000_000_000;

  private final Advice advice;
  private final Jvmti jvmti = Environment.open("borescope", Capability.RETRANSFORM_CLASSES);

  // These take no lock, which a thread that loads a class could deadlock on.
  private final Set<String> seen = new ConcurrentSkipListSet<>();
  private final Set<String> changed = new ConcurrentSkipListSet<>();

  private @Nullable Subscription hook;
  private volatile boolean mayHaveMissed;
  private long caughtUpAt;

  public Instrumenter(Advice advice) {
    this.advice = advice;
  }

  /** Returns when the classes that are loaded have their probes. If it throws, it has closed. */
  public synchronized void start() {
    Rehearsal.run();
    advice.working(true);
    advice.wantsClass("");
    advice.working(false);
    hook = jvmti.events().subscribe(ClassFileLoad.class, this);
    try {
      retransform(wanted(false));
      if (mayHaveMissed) {
        retransform(wanted(true));
      }
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
    // A class that was half loaded as the hook came on is in no list yet.
    mayHaveMissed = true;
    caughtUpAt = System.nanoTime();
  }

  /**
   * Instruments classes that loaded from inside the hook, which JVMTI's bridge does not enter
   * twice. Call it now and then; it limits its own cost.
   */
  public synchronized void catchUp() {
    if (hook != null && mayHaveMissed && System.nanoTime() - caughtUpAt > CATCH_UP_PERIOD_NANOS) {
      mayHaveMissed = false;
      retransform(wanted(true));
      caughtUpAt = System.nanoTime();
    }
  }

  /** Rewrites the classes that had probes or want them, after the advice has changed its mind. */
  public synchronized void refresh() {
    if (hook != null) {
      Set<Class<?>> classes = new HashSet<>(wanted(false));
      classes.addAll(named(changed));
      retransform(new ArrayList<>(classes));
    }
  }

  /** The same for the classes of these names alone. */
  public synchronized void refresh(Set<String> classNames) {
    if (hook != null && !classNames.isEmpty()) {
      retransform(named(classNames));
    }
  }

  /** Gives the classes their own code back. Calls in progress finish in the code with probes. */
  @Override
  public synchronized void close() {
    try {
      if (hook != null) {
        hook.close();
        hook = null;
        retransform(named(changed));
      }
    } finally {
      jvmti.close();
    }
  }

  /** Closes without restoring any class, which would only delay a JVM that is exiting. */
  public synchronized void abandon() {
    hook = null;
    jvmti.close();
  }

  @Override
  public void onEvent(ClassFileLoad event) {
    advice.working(true);
    try {
      String className = nameOf(event);
      if (advice.wantsClass(className)) {
        rewrite(className, event);
      }
    } finally {
      advice.working(false);
    }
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

  static String nameOf(ClassFileLoad event) {
    String name = event.internalName();
    try {
      return (name.isEmpty() ? new ClassReader(event.bytes()).getClassName() : name)
          .replace('/', '.');
    } catch (RuntimeException malformed) {
      return "";
    }
  }

  private void rewrite(String className, ClassFileLoad event) {
    seen.add(className);
    mayHaveMissed = true;
    try {
      ClassRewriter rewriter = new ClassRewriter(event.bytes(), advice);
      byte[] result = rewriter.rewrite();
      if (result != null && seesProbe(advice, event.loader())) {
        changed.add(className);
        event.replace(result);
      } else {
        rewriter.skipAll(SkipReason.PROBE_INVISIBLE);
      }
      rewriter.report();
    } catch (RuntimeException e) {
      skipClass(className, SkipReason.UNREADABLE);
    } catch (VirtualMachineError fullHeapOrStack) {
      seen.remove(className);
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

  private List<Class<?>> wanted(boolean unseenOnly) {
    List<Class<?>> classes = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (Class<?> type : jvmti.classes().loaded()) {
      String name = type.getName();
      if (!isCandidate(type)
          || !advice.wantsClass(name)
          || (unseenOnly && seen.contains(name))
          || !hasWantedMethod(type)) {
        continue;
      }
      names.add(name);
      SkipReason reason = Untouchable.reason(name);
      if (reason != null) {
        skipClass(name, reason);
      } else if (!jvmti.classes().isModifiable(type)) {
        skipClass(name, SkipReason.REFUSED);
      } else {
        // Asked here first, since the loader's code should not run while classes are being changed.
        seesProbe(advice, type.getClassLoader());
        classes.add(type);
      }
    }
    seen.addAll(names);
    return classes;
  }

  /** False for a class without code of its own, a hidden one, and one of the agent's. */
  static boolean isCandidate(Class<?> type) {
    return !type.isArray()
        && !type.isHidden()
        && type.getClassLoader() != Instrumenter.class.getClassLoader();
  }

  /** Spares a pattern such as {@code *.close} from retransforming every class. */
  private boolean hasWantedMethod(Class<?> type) {
    try {
      for (JvmMethod method : jvmti.classes().methods(type)) {
        if (advice.wantsMethod(
            new MethodName(type.getName(), method.name(), method.descriptor()))) {
          return true;
        }
      }
      return false;
    } catch (JvmtiException notPrepared) {
      // Only its class file can tell, and one that never gets probes is not worth a false warning.
      return Untouchable.reason(type.getName()) == null;
    }
  }

  private void retransform(List<Class<?>> classes) {
    for (int from = 0; from < classes.size(); from += BATCH_SIZE) {
      if (from > 0) {
        LockSupport.parkNanos(REST_BETWEEN_BATCHES_NANOS);
      }
      retransformBatch(classes.subList(from, Math.min(classes.size(), from + BATCH_SIZE)));
    }
  }

  /** One bad class fails its whole batch, so a failed batch is halved until that class is alone. */
  private void retransformBatch(List<Class<?>> batch) {
    try {
      jvmti.classes().retransform(batch);
    } catch (JvmtiException | LinkageError e) {
      if (batch.size() > 1) {
        retransformBatch(batch.subList(0, batch.size() / 2));
        retransformBatch(batch.subList(batch.size() / 2, batch.size()));
      } else if (hook != null) {
        skipClass(batch.get(0).getName(), SkipReason.REFUSED);
      }
    }
  }

  private void skipClass(String className, SkipReason reason) {
    advice.skipped(new MethodName(className, "*", ""), reason);
  }
}

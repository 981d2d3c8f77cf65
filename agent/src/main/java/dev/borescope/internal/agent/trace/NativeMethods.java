package dev.borescope.internal.agent.trace;

import dev.borescope.internal.agent.instrument.MethodName;
import dev.borescope.internal.agent.instrument.VmCode;
import dev.borescope.internal.boot.NativeProbe;
import dev.borescope.internal.jvmti.Environment;
import dev.borescope.jvmti.Jvmti;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import org.objectweb.asm.Type;

/**
 * Gives native methods probes, by binding them to wrappers. One that has not been called yet gets
 * its wrapper as the JVM links it; the others get theirs in {@link #bindLoaded}. Thread-safe.
 */
public final class NativeMethods {
  /** As in {@code native_wrappers.c}, less the environment and the receiver. */
  private static final int MAX_WORDS = 14;

  private static final int MAX_FLOATS = 8;

  /** A trace has room for few notes, and a wide pattern can miss hundreds of methods. */
  private static final int MAX_MISSES_NAMED = 10;

  private final NameTable names;

  /** The classes that may have a method that is wanted and already linked. */
  private final Set<String> pending = new ConcurrentSkipListSet<>();

  /** Taken from those, and not yet bound. A full heap may come between the two. */
  private final Set<String> taken = new HashSet<>();

  /** The methods that may run without their probes. They have no descriptors. */
  final List<MethodName> missed = new CopyOnWriteArrayList<>();

  private volatile boolean isUsed;

  NativeMethods(NameTable names) {
    this.names = names;
  }

  /** Whether a wrapper can pass a method's arguments on. */
  public static boolean canPassOn(MethodName method) {
    Type[] arguments = Type.getArgumentTypes(method.descriptor());
    int floats = 0;
    for (Type argument : arguments) {
      floats += argument.getSort() == Type.FLOAT || argument.getSort() == Type.DOUBLE ? 1 : 0;
    }
    return floats <= MAX_FLOATS && arguments.length - floats <= MAX_WORDS;
  }

  /**
   * Returns false if the method cannot have a probe.
   *
   * @param role {@link NativeProbe#POINT}, or what the probe of a method is
   * @param id a method's with its flags, or a tracepoint's index; zero takes the probe out
   */
  boolean probe(MethodName method, int role, int id) {
    isUsed = true;
    String owner = 'L' + method.className().replace('.', '/') + ';';
    boolean isKept = NativeProbe.want(owner, method.name(), method.descriptor(), role, id);
    pending.add(method.className());
    return isKept;
  }

  /** Not for the hook that loads classes. */
  synchronized void bindLoaded() {
    if (!pending.isEmpty() || !taken.isEmpty()) {
      taken.addAll(pending);
      pending.removeAll(taken);
      try (Jvmti jvmti = Environment.open("borescope")) {
        for (Class<?> type : jvmti.classes().loaded()) {
          if (taken.contains(type.getName())) {
            // The JVM warns on standard output if another loader's class binds the platform's
            // methods.
            NativeProbe.wrapLinked(
                type,
                VmCode.READS_METHODS,
                type.getClassLoader() != ClassLoader.getPlatformClassLoader());
          }
        }
      }
      taken.clear();
    }
    noteMissed();
  }

  void noteMissed() {
    for (String found; isUsed && (found = NativeProbe.takeMissed()) != null; ) {
      String name = found.replace('/', '.');
      int dot = name.lastIndexOf('.');
      missed.add(new MethodName(name.substring(0, dot), name.substring(dot + 1), ""));
      names.note(
          (missed.size() > MAX_MISSES_NAMED ? "At least one more method" : name)
              + " may not have been traced: it is native, and could not be bound again or found no free wrapper.");
    }
  }

  /** Gives the methods their own code back. */
  void close() {
    if (isUsed) {
      NativeProbe.unwrapAll(ClassLoader.getPlatformClassLoader());
    }
  }
}

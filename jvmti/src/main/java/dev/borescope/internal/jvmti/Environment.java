package dev.borescope.internal.jvmti;

import static dev.borescope.jvmti.Capability.GET_BYTECODES;
import static dev.borescope.jvmti.Capability.GET_LINE_NUMBERS;
import static dev.borescope.jvmti.Capability.GET_SOURCE_FILE_NAME;
import static dev.borescope.jvmti.Capability.SUPPORT_VIRTUAL_THREADS;
import static dev.borescope.jvmti.Capability.SUSPEND;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.jvmti.Capability;
import dev.borescope.jvmti.Classes;
import dev.borescope.jvmti.Extensions;
import dev.borescope.jvmti.Heap;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.Modules;
import dev.borescope.jvmti.Stacks;
import dev.borescope.jvmti.Subscription;
import dev.borescope.jvmti.Threads;
import dev.borescope.jvmti.Timers;
import dev.borescope.jvmti.VirtualMachine;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A JVMTI environment. Opening one and subscribing to thread events are on the agent's start path,
 * so they use no lambda, stream or {@code EnumSet}, and each topic's class loads when it is first
 * used.
 */
public final class Environment implements Jvmti {
  /**
   * Held to suspend or resume another thread, and to change a suspended one, so that it cannot move
   * between a check and the change. One environment at a time can suspend, so this covers them all.
   */
  final Object suspension = new Object();

  // The dispatcher reads these without a call.
  final long handle;
  final EventsImpl events = new EventsImpl(this);

  /** Whether it has tagged objects that its owner has not seen, which may be unsafe to use. */
  volatile boolean hasTaggedUnseen;

  /** Null for Borescope's own environments, whose rewriting is verified by its tests. */
  volatile @Nullable BytecodeCheck bootCheck;

  private final String owner;
  private final List<Subscription> resources = new ArrayList<>();
  private volatile long held;
  private volatile boolean closed;
  private volatile boolean usesVirtualSuspension;
  private @Nullable MethodCache methods;

  private Environment(String owner, long handle) {
    this.owner = owner;
    this.handle = handle;
  }

  /**
   * Opens an environment that holds these capabilities, and three that cost nothing and describe
   * methods: source files, lines and bytecode.
   *
   * @param owner names it in messages and in its thread's name
   */
  public static Jvmti open(String owner, Capability... capabilities) {
    long handle = Calls.openEnvironment();
    if (handle == 0) {
      throw Failures.noEnvironment();
    }
    Environment environment = new Environment(owner, handle);
    Dispatcher.register(handle, environment);
    try {
      environment.addCapabilities(GET_SOURCE_FILE_NAME, GET_LINE_NUMBERS, GET_BYTECODES);
      environment.addCapabilities(capabilities);
    } catch (RuntimeException e) {
      environment.close();
      throw e;
    }
    return environment;
  }

  /** The jmethodID of a method, for native code of the agent's own. */
  public static long idOf(JvmMethod method) {
    return ((MethodImpl) method).id;
  }

  /** What names an environment to native code of the agent's own. */
  public static long handleOf(Jvmti jvmti) {
    return ((Environment) jvmti).handle;
  }

  /**
   * Makes an environment fit for a user's agent: the class files that it gives to the boot loader
   * are checked, and its events withhold unfinished objects.
   */
  public static void guard(Jvmti jvmti, BytecodeCheck check) {
    ((Environment) jvmti).bootCheck = check;
  }

  /** For native code of the agent's own that got an id from JVMTI, and keeps its class loaded. */
  public static JvmMethod methodOf(Jvmti jvmti, long id) {
    return ((Environment) jvmti).methods().get(id);
  }

  @Override
  public EventsImpl events() {
    return events;
  }

  @Override
  public Threads threads() {
    return new ThreadsImpl(this);
  }

  @Override
  public Stacks stacks() {
    return new StacksImpl(this);
  }

  @Override
  public Classes classes() {
    return new ClassesImpl(this);
  }

  @Override
  public Modules modules() {
    return new ModulesImpl(this);
  }

  @Override
  public Heap heap() {
    return new HeapImpl(this);
  }

  @Override
  public Timers timers() {
    return new TimersImpl(this);
  }

  @Override
  public VirtualMachine vm() {
    return new VirtualMachineImpl(this);
  }

  @Override
  public Extensions extensions() {
    return new ExtensionsImpl(this);
  }

  @Override
  public Set<Capability> capabilities() {
    return Values.flags(Capability.class, Calls.GetCapabilities(handle));
  }

  @Override
  public Set<Capability> potentialCapabilities() {
    return Values.flags(Capability.class, Calls.GetPotentialCapabilities(handle));
  }

  @Override
  public void addCapabilities(Capability... capabilities) {
    synchronized (events) {
      long potential = Calls.GetPotentialCapabilities(handle);
      for (Capability capability : capabilities) {
        if ((potential & bit(capability)) == 0) {
          throw Failures.unavailable(capability);
        }
      }
      Calls.AddCapabilities(handle, bits(capabilities));
      held = Calls.GetCapabilities(handle);
    }
  }

  @Override
  public void relinquishCapabilities(Capability... capabilities) {
    synchronized (events) {
      for (Capability capability : capabilities) {
        if (events.needs(capability)) {
          throw new IllegalStateException("an open subscription needs " + capability);
        }
      }
      Calls.RelinquishCapabilities(handle, bits(capabilities));
      held = Calls.GetCapabilities(handle);
    }
  }

  @Override
  public void close() {
    try {
      // First, since a suspended thread may hold the lock below.
      if (holds(SUSPEND)) {
        resumeEveryThread();
      }
    } catch (RuntimeException e) {
      throwUnlessShutdown(e);
    }
    synchronized (events) {
      if (closed) {
        return;
      }
      try {
        // Disposal would leave breakpoints and watches behind, and waits for calls in progress.
        events.closeAll();
        for (Subscription resource : resources.toArray(new Subscription[0])) {
          resource.close();
        }
        Calls.RelinquishCapabilities(handle, held);
      } catch (RuntimeException e) {
        throwUnlessShutdown(e);
      } finally {
        closed = true;
        held = 0;
        Dispatcher.unregister(handle);
        Calls.DisposeEnvironment(handle);
      }
    }
  }

  private void resumeEveryThread() {
    synchronized (suspension) {
      Calls.ResumeThreadList(handle, Calls.GetAllThreads(handle));
      if (usesVirtualSuspension) {
        addCapabilities(SUPPORT_VIRTUAL_THREADS);
        Calls.ResumeAllVirtualThreads(handle, new Object[0]);
      }
    }
  }

  static void throwUnlessShutdown(RuntimeException failure) {
    if (!Failures.isShutdown(failure)) {
      throw failure;
    }
  }

  /** Has something closed along with the environment, unless it is disowned first. */
  void own(Subscription resource) {
    synchronized (events) {
      requireOpen();
      resources.add(resource);
    }
  }

  /** Returns false if it was disowned already. */
  boolean disown(Subscription resource) {
    synchronized (events) {
      return resources.remove(resource);
    }
  }

  void noteVirtualSuspension() {
    usesVirtualSuspension = true;
  }

  String owner() {
    return owner;
  }

  /** Whether one of Borescope's recorders opened it, and not a user's agent or program. */
  boolean isBuiltIn() {
    return owner.equals("borescope");
  }

  long handle() {
    return handle;
  }

  /** The handle, for a call that needs a capability. */
  long handle(Capability needed) {
    if (!holds(needed)) {
      throw closed ? Failures.closed() : Failures.missing(needed);
    }
    return handle;
  }

  boolean holds(Capability capability) {
    return (held & bit(capability)) != 0;
  }

  void requireOpen() {
    if (closed) {
      throw Failures.closed();
    }
  }

  static void requireRelease(String what, int release) {
    if (Runtime.version().feature() < release) {
      throw Failures.tooOld(what, release);
    }
  }

  /** Two threads may each make a cache; either will do. */
  MethodCache methods() {
    MethodCache cache = methods;
    if (cache == null) {
      cache = new MethodCache(this);
      methods = cache;
    }
    return cache;
  }

  /** Prints one line about the agent's own code, past a {@code System.err} that may be locked. */
  void report(String what, Throwable failure) {
    if (Failures.isShutdown(failure)) {
      return;
    }
    print(what + " threw " + describe(failure));
  }

  void print(String sentence) {
    byte[] bytes = ("borescope: " + owner + ": " + sentence + "\n").getBytes(UTF_8);
    new PrintStream(new FileOutputStream(FileDescriptor.err)).write(bytes, 0, bytes.length);
  }

  /** An exception in one line, with the newest frame that is neither the JDK's nor ours. */
  public static String describe(Throwable failure) {
    String text = String.valueOf(failure).replace('\n', ' ');
    for (StackTraceElement frame : failure.getStackTrace()) {
      if (frame.getModuleName() == null && !isOwn(frame.getClassName())) {
        return text + " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")";
      }
    }
    return text;
  }

  /** Whether this is the agent's copy of the API, whose loader binds its native methods. */
  static boolean isInAgent() {
    ClassLoader loader = Environment.class.getClassLoader();
    return loader != null && loader.getClass().getName().startsWith("dev.borescope.internal.boot.");
  }

  /** By name, since in the API's own jar the loader has a program's classes too. */
  static boolean isOwn(String className) {
    return className.startsWith("dev.borescope.internal.")
        || className.startsWith("dev.borescope.jvmti.");
  }

  @SuppressWarnings("EnumOrdinal") // The order is that of jvmti.h, which a test checks.
  private static long bit(Capability capability) {
    return 1L << capability.ordinal();
  }

  private static long bits(Capability... capabilities) {
    long bits = 0;
    for (Capability capability : capabilities) {
      bits |= bit(capability);
    }
    return bits;
  }
}

package dev.borescope.internal.cli.launch;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs an action in place of the JVM's own response to a signal, until closed. A signal that was
 * ignored at start, as under nohup, stays ignored. The JDK's only API for this is {@code
 * sun.misc.Signal}, and naming it in source is a warning that cannot be suppressed.
 */
public final class SignalTrap implements AutoCloseable {
  private final String name;
  private final Object previousHandler;

  /**
   * @param name without its prefix, such as {@code TERM}
   * @param action runs on a new thread for each signal
   */
  public SignalTrap(String name, Runnable action) {
    this.name = name;
    try {
      MethodHandle run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      previousHandler =
          install(
              MethodHandleProxies.asInterfaceInstance(
                  Class.forName("sun.misc.SignalHandler"),
                  MethodHandles.dropArguments(run, 0, Object.class)));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot handle SIG" + name, e);
    }
  }

  /** Traps each signal by which a user or a system asks a program to end. */
  public static List<SignalTrap> ofEndings(Runnable action) {
    return Stream.of("INT", "TERM", "HUP").map(name -> new SignalTrap(name, action)).toList();
  }

  @Override
  public void close() {
    try {
      install(previousHandler);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot release SIG" + name, e);
    }
  }

  private Object install(Object handler) throws ReflectiveOperationException {
    Class<?> signal = Class.forName("sun.misc.Signal");
    return signal
        .getMethod("handle", signal, Class.forName("sun.misc.SignalHandler"))
        .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
  }
}

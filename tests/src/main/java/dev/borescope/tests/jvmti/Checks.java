package dev.borescope.tests.jvmti;

import dev.borescope.jvmti.Capability;
import dev.borescope.jvmti.Classes;
import dev.borescope.jvmti.Event;
import dev.borescope.jvmti.Events;
import dev.borescope.jvmti.Heap;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.Location;
import dev.borescope.jvmti.Stacks;
import dev.borescope.jvmti.Threads;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/**
 * A group of checks that run inside a forked JVM. Each public method of a subclass is one, and gets
 * a fresh environment that holds every capability, which is closed after it.
 */
@SuppressWarnings("NullAway.Init")
public abstract class Checks {
  Jvmti jvmti;
  Events events;
  Threads threads;
  Stacks stacks;
  Classes classes;
  Heap heap;

  final void use(Jvmti environment) {
    jvmti = environment;
    events = jvmti.events();
    threads = jvmti.threads();
    stacks = jvmti.stacks();
    classes = jvmti.classes();
    heap = jvmti.heap();
  }

  /** The names of a group's checks. */
  public static List<String> in(Class<?> group) {
    return Stream.of(group.getDeclaredMethods())
        .filter(method -> Modifier.isPublic(method.getModifiers()))
        .map(method -> method.getName())
        .sorted()
        .toList();
  }

  /** Another environment, as the project's own recorders open one. */
  static Jvmti open(Capability... capabilities) throws ReflectiveOperationException {
    Class<?> type =
        Jvmti.class.getClassLoader().loadClass("dev.borescope.internal.jvmti.Environment");
    try {
      return (Jvmti)
          type.getMethod("open", String.class, Capability[].class)
              .invoke(null, "checks", capabilities);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof JvmtiException refusal ? refusal : new IllegalStateException(e);
    }
  }

  /** Collects the events of a type, on any thread, until the check ends. */
  final <E extends Event> Queue<E> collect(Class<E> type) {
    Queue<E> seen = new ConcurrentLinkedQueue<>();
    events.subscribe(type, seen::add);
    return seen;
  }

  /** A method of the group's own class. */
  final JvmMethod own(String name) {
    return classes.method(getClass(), name);
  }

  /** Where the last line of one of the group's own methods begins. */
  final Location lastLineOf(String name) {
    JvmMethod method = own(name);
    int line = method.lines().stream().mapToInt(JvmMethod.Line::number).max().orElseThrow();
    return method.locationOfLine(line).orElseThrow();
  }
}

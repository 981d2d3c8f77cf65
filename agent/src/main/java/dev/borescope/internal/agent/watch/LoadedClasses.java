package dev.borescope.internal.agent.watch;

import dev.borescope.internal.model.Spelling;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.jvmti.Classes;
import dev.borescope.jvmti.JvmField;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.Jvmti;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;

/** The JVM's classes at one moment, for checking the names that a user gave. */
final class LoadedClasses {
  private final Jvmti jvmti;
  private final List<Class<?>> all;

  LoadedClasses(Jvmti jvmti) {
    this.jvmti = jvmti;
    all =
        jvmti.classes().loaded().stream()
            .filter(type -> !type.isArray() && !Bore.isOwnClass(type.getName()))
            .filter(type -> type.getClassLoader() != LoadedClasses.class.getClassLoader())
            .toList();
  }

  /** With hidden classes, which can have instances but no probes. */
  Stream<Class<?>> stream() {
    return all.stream();
  }

  /** Those of the name, and all that extend or implement them. */
  List<Class<?>> subtypesOf(String name) {
    List<Class<?>> named = all.stream().filter(type -> type.getName().equals(name)).toList();
    return all.stream()
        .filter(type -> named.stream().anyMatch(parent -> parent.isAssignableFrom(type)))
        .toList();
  }

  /** False for a class that the JVM cannot describe yet, since it has never been used. */
  boolean isLinked(Class<?> type) {
    return jvmti.classes().status(type).contains(Classes.Status.PREPARED);
  }

  /** Without bridges, which get no probes. Empty unless it is linked. */
  List<JvmMethod> methodsOf(Class<?> type) {
    return !isLinked(type)
        ? List.of()
        : jvmti.classes().methods(type).stream()
            .filter(method -> (method.modifiers() & Opcodes.ACC_BRIDGE) == 0)
            .toList();
  }

  /** Empty unless it is linked. */
  List<JvmField> fieldsOf(Class<?> type) {
    return isLinked(type) ? jvmti.classes().fields(type) : List.of();
  }

  /** The names nearest to one that may lack its package, or the class that it is nested in. */
  List<String> nearest(String typed) {
    Stream<String> names = all.stream().filter(type -> !type.isHidden()).map(Class::getName);
    return Spelling.nearest(typed, names, LoadedClasses::lastPart);
  }

  static String lastPart(String name) {
    return name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('$')) + 1);
  }
}

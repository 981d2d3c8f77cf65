package dev.borescope.internal.agent.watch;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Spelling;
import dev.borescope.internal.options.watch.Comparison;
import dev.borescope.internal.options.watch.Comparison.Operator;
import dev.borescope.jvmti.JvmField;
import dev.borescope.jvmti.JvmMethod;
import java.lang.reflect.Modifier;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.objectweb.asm.Type;

/**
 * Refuses a comparison that no call could satisfy, by the declared types along its path and their
 * loaded subclasses. Where those cannot tell, as for a type variable, the probes note what they
 * meet.
 */
final class PathCheck {
  /** A type with more subclasses says too little, and so do more types. */
  private static final int MAX_CLASSES = 2000;

  private static final int MAX_TYPES = 50;

  private final Comparison comparison;
  private final ValueTest end;
  private final LoadedClasses classes;
  private final Layouts layouts;
  private final Notes notes;

  PathCheck(
      Comparison comparison, ValueTest end, LoadedClasses classes, Layouts layouts, Notes notes) {
    this.comparison = comparison;
    this.end = end;
    this.classes = classes;
    this.layouts = layouts;
    this.notes = notes;
  }

  /** Takes the watched methods. */
  void require(List<JvmMethod> methods) {
    noteUnknownClass();
    Set<Type> types = roots(methods);
    for (Comparison.Step step : comparison.steps()) {
      if (types.size() > MAX_TYPES) {
        return;
      }
      types = step.key() == null ? fields(types, step.field()) : elements(types);
    }
    if (!types.isEmpty() && types.stream().noneMatch(this::suits)) {
      throw new BadInputException(
          comparison.path()
              + " is of the type "
              + types.iterator().next().getClassName()
              + ", "
              + end.incomparable()
              + "; change the comparison");
    }
    requireConstant(types);
  }

  private Set<Type> roots(List<JvmMethod> methods) {
    int root = comparison.root();
    Set<Type> types = new LinkedHashSet<>();
    int most = 0;
    for (JvmMethod method : methods) {
      Type[] arguments = Type.getArgumentTypes(method.descriptor());
      Type result = Type.getReturnType(method.descriptor());
      most = Math.max(most, arguments.length);
      if (root >= 0 && root < arguments.length) {
        types.add(arguments[root]);
      } else if (root == Comparison.RESULT && result.getSize() > 0) {
        types.add(result);
      } else if (root == Comparison.THROWN || root == Comparison.TIME) {
        types.add(root == Comparison.TIME ? Type.LONG_TYPE : Type.getType(Throwable.class));
      } else if (root == Comparison.THIS
          && !Modifier.isStatic(method.modifiers())
          && !method.name().equals("<init>")) {
        types.add(Type.getType(method.declaringClass()));
      }
    }
    if (types.isEmpty() && !methods.isEmpty()) {
      throw new BadInputException(
          root == Comparison.RESULT
              ? "no watched method returns a result; test 'thrown' or 'time'"
              : root == Comparison.THIS
                  ? "static methods and constructors have no 'this'; test an argument"
                  : "no watched method has an arg"
                      + root
                      + (most == 0
                          ? "; they take no arguments"
                          : "; the last is arg" + (most - 1)));
    }
    return types;
  }

  /** Here and below, an empty set stands for types that are not known. */
  private Set<Type> elements(Set<Type> types) {
    if (!types.isEmpty() && types.stream().allMatch(PathCheck::isPrimitive)) {
      throw new BadInputException(
          comparison.path()
              + " meets "
              + types.iterator().next().getClassName()
              + ", which has no elements; drop the [ ]");
    }
    return types.stream().anyMatch(type -> type.getSort() == Type.OBJECT)
        ? Set.of()
        : types.stream()
            .filter(type -> type.getSort() == Type.ARRAY)
            .map(type -> Type.getType(type.getDescriptor().substring(1)))
            .collect(Collectors.toSet());
  }

  private Set<Type> fields(Set<Type> types, String name) {
    Set<Type> next = new LinkedHashSet<>();
    Set<String> names = new LinkedHashSet<>();
    boolean isSure = true;
    for (Type type : types) {
      if (type.getSort() == Type.ARRAY || type.getClassName().equals("java.lang.String")) {
        names.add("length");
        if (PathStep.isSize(name)) {
          next.add(Type.INT_TYPE);
        }
      }
      List<Class<?>> family =
          type.getSort() == Type.OBJECT ? classes.subtypesOf(type.getClassName()) : List.of();
      if (family.size() > MAX_CLASSES || type.getClassName().equals("java.lang.Object")) {
        return Set.of();
      }
      isSure &=
          type.getSort() != Type.OBJECT
              || (family.stream().allMatch(classes::isLinked)
                  && family.stream().anyMatch(PathCheck::isConcrete));
      for (Class<?> member : family.stream().filter(classes::isLinked).toList()) {
        Layout layout = layouts.get(member);
        Field field = layout.field(name);
        names.addAll(layout.names());
        if (field != null) {
          next.add(Type.getType(field.descriptor()));
        } else if (layout.storage != null && PathStep.isSize(name)) {
          next.add(Type.LONG_TYPE);
        }
      }
    }
    if (next.isEmpty()
        && !types.isEmpty()
        && (isSure || !Spelling.nearest(name, List.copyOf(names)).isEmpty())) {
      String owners =
          types.stream().limit(3).map(Type::getClassName).collect(Collectors.joining(" or "));
      throw new BadInputException(
          "in "
              + comparison.path()
              + ", "
              + owners
              + " has no field '"
              + name
              + "'"
              + (names.isEmpty() ? "; drop it" : Spelling.advice(name, List.copyOf(names))));
    }
    return isSure ? next : Set.of();
  }

  private boolean suits(Type type) {
    return isPrimitive(type)
        ? end.suits(type.getDescriptor().charAt(0))
        : !type.getClassName().equals("java.lang.String") || end.suitsText();
  }

  private void requireConstant(Set<Type> types) {
    Operator operator = comparison.operator();
    if (types.size() != 1
        || !(comparison.literal() instanceof String typed)
        || (operator != Operator.EQUAL && operator != Operator.NOT_EQUAL)) {
      return;
    }
    Type type = types.iterator().next();
    List<String> constants =
        classes.stream()
            .filter(named -> named.isEnum() && named.getName().equals(type.getClassName()))
            .flatMap(named -> classes.fieldsOf(named).stream())
            .filter(
                field ->
                    Modifier.isStatic(field.modifiers())
                        && field.descriptor().equals(type.getDescriptor()))
            .map(JvmField::name)
            .toList();
    if (!constants.isEmpty() && !constants.contains(typed)) {
      throw new BadInputException(
          type.getClassName()
              + " has no constant '"
              + typed
              + "'"
              + Spelling.advice(typed, constants));
    }
  }

  /** An exception's class often loads only when the first is thrown. */
  private void noteUnknownClass() {
    if (comparison.operator() == Operator.INSTANCE_OF
        && comparison.literal() instanceof String typed
        && classes.stream().noneMatch(type -> ValueTest.isNamed(type, typed))) {
      notes.add(
          "no class named "
              + typed
              + " is loaded so far"
              + Spelling.question(classes.nearest(typed)));
    }
  }

  private static boolean isPrimitive(Type type) {
    return type.getSort() < Type.ARRAY;
  }

  private static boolean isConcrete(Class<?> type) {
    return !Modifier.isAbstract(type.getModifiers());
  }
}

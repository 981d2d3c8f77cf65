package dev.borescope.internal.agent.watch;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Spelling;
import dev.borescope.internal.options.values.MethodPattern;
import dev.borescope.internal.options.values.MethodSelector;
import dev.borescope.internal.options.values.Wildcard;
import dev.borescope.jvmti.JvmMethod;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Refuses a pattern that matches nothing, before any class is changed, and says what would. */
final class MethodCheck {
  static final String OR_WAIT = ", or add --wait if its class loads later";

  private static final int NAMES_LISTED = 5;

  /** A pattern that reaches more classes is not asked about their relatives. */
  private static final int FEW_CLASSES = 8;

  private final LoadedClasses classes;
  private final Notes notes;
  private boolean sawAll = true;

  MethodCheck(LoadedClasses classes, Notes notes) {
    this.classes = classes;
    this.notes = notes;
  }

  /** Returns the methods with code that the selector picks. */
  List<JvmMethod> requireMethods(MethodSelector selector) {
    List<JvmMethod> picked = new ArrayList<>();
    for (MethodPattern pattern : selector.included()) {
      List<Class<?>> reached = reachedBy(pattern, this::methodNamesOf);
      List<JvmMethod> matched =
          reached.stream()
              .flatMap(type -> classes.methodsOf(type).stream())
              .filter(method -> matches(pattern, method))
              .toList();
      boolean areLinked = reached.stream().allMatch(classes::isLinked);
      sawAll &= areLinked || reached.size() > FEW_CLASSES;
      if (matched.stream().anyMatch(MethodCheck::hasCode)) {
        noteOverrides(selector, pattern, reached, matched);
      } else if (!matched.isEmpty() && reached.size() <= FEW_CLASSES) {
        throw onlyAbstract(pattern, matched);
      } else {
        requireUnknown(pattern, reached, areLinked);
      }
      matched.stream()
          .filter(method -> hasCode(method) && selector.matches(nameOf(method), method.name()))
          .forEach(picked::add);
    }
    if (picked.size() > CallProbe.MAX_METHODS) {
      throw new BadInputException(
          "'"
              + selector
              + "' matches "
              + picked.size()
              + " methods, and a watch takes "
              + CallProbe.MAX_METHODS
              + "; give a narrower pattern");
    }
    return picked;
  }

  /** Whether those were all the methods that loaded classes have for it, or a fair sample. */
  boolean sawAll() {
    return sawAll;
  }

  /** The same for masks, which may also name fields. A mistyped one would show the secret. */
  void requireMembers(MethodSelector masks) {
    for (MethodPattern pattern : masks.included()) {
      List<Class<?>> reached = reachedBy(pattern, this::membersOf);
      if (reached.stream()
          .noneMatch(
              type -> membersOf(type).anyMatch(name -> pattern.matches(type.getName(), name)))) {
        List<String> names = reached.stream().flatMap(this::membersOf).distinct().toList();
        List<String> near = Spelling.nearest(memberOf(pattern, reached), names);
        String sentence = "the mask '" + pattern.text + "' matches no method and no field";
        if (!near.isEmpty()
            || (reached.size() <= FEW_CLASSES && reached.stream().allMatch(classes::isLinked))) {
          throw new BadInputException(
              sentence
                  + (near.isEmpty()
                      ? "; name the class that declares it"
                      : Spelling.question(near)));
        }
        notes.add(sentence + " so far");
      }
    }
  }

  private Stream<String> membersOf(Class<?> type) {
    return Stream.concat(
        classes.methodsOf(type).stream().map(JvmMethod::name),
        classes.fieldsOf(type).stream()
            .flatMap(field -> Stream.of(field.name(), WatchMasks.getterOf(field.name()))));
  }

  /** With those that it inherits. */
  private Stream<String> methodNamesOf(Class<?> type) {
    return Stream.concat(
        classes.methodsOf(type).stream().map(JvmMethod::name),
        ancestorsOf(type).stream()
            .flatMap(ancestor -> classes.methodsOf(ancestor).stream())
            .filter(method -> !Modifier.isPrivate(method.modifiers()))
            .map(JvmMethod::name)
            .filter(name -> !name.startsWith("<")));
  }

  /** The members are the names that the pattern may give after a class's. */
  private List<Class<?>> reachedBy(
      MethodPattern pattern, Function<Class<?>, Stream<String>> members) {
    List<Class<?>> reached =
        classes.stream()
            .filter(type -> !type.isHidden() && pattern.reaches(type.getName()))
            .toList();
    if (!reached.isEmpty()) {
      return reached;
    }
    String typed = pattern.classText();
    String member = pattern.methodText();
    boolean isPackage = member.equals("*") && LoadedClasses.lastPart(typed).matches("\\p{Ll}.*");
    List<String> near =
        isPackage
            ? Spelling.nearest(
                typed, classes.stream().map(Class::getPackageName).distinct().toList())
            : classes.nearest(typed);
    throw new BadInputException(
        "no loaded class matches '"
            + pattern.text
            + (near.isEmpty()
                ? "'; give CLASS.METHOD as in Cart.add" + OR_WAIT
                : "'"
                    + Spelling.question(suggestions(near, member, members))
                    + " If it loads later, add --wait"));
  }

  /** Names a member only with a class that has it, and failing any such, the classes alone. */
  private List<String> suggestions(
      List<String> owners, String typed, Function<Class<?>, Stream<String>> members) {
    if (typed.isEmpty() || typed.equals("*")) {
      return owners.stream().map(owner -> typed.isEmpty() ? owner : owner + ".*").toList();
    }
    List<String> known =
        owners.stream()
            .flatMap(owner -> classes.stream().filter(type -> type.getName().equals(owner)))
            .flatMap(type -> members.apply(type).map(name -> type.getName() + '.' + name))
            .toList();
    List<String> exact =
        known.stream()
            .filter(name -> Wildcard.matches(typed, afterLastDot(name)))
            .map(name -> name.substring(0, name.lastIndexOf('.') + 1) + typed)
            .distinct()
            .toList();
    List<String> near =
        exact.isEmpty()
            ? Spelling.nearest(typed, known.stream(), MethodCheck::afterLastDot)
            : exact;
    return near.isEmpty() ? owners.stream().map(owner -> "the class " + owner).toList() : near;
  }

  /** Empty for a whole class. {@code Cart.Add} looks like one, but may have reached only Cart. */
  private static String memberOf(MethodPattern pattern, List<Class<?>> reached) {
    String whole = pattern.classText();
    return pattern.methodText().isEmpty()
            && reached.stream().noneMatch(type -> MethodPattern.namesClass(whole, type.getName()))
        ? afterLastDot(whole)
        : pattern.methodText();
  }

  private static String afterLastDot(String name) {
    return name.substring(name.lastIndexOf('.') + 1);
  }

  /** Returns only if a class that is not linked yet may have the method. */
  private void requireUnknown(MethodPattern pattern, List<Class<?>> reached, boolean areLinked) {
    String typed = memberOf(pattern, reached);
    Set<Class<?>> family = new LinkedHashSet<>(reached);
    if (reached.size() <= FEW_CLASSES) {
      for (Class<?> type : reached) {
        List<Class<?>> ancestors = ancestorsOf(type);
        requireNotInherited(type, ancestors, typed);
        family.addAll(ancestors);
      }
    }
    List<JvmMethod> known =
        family.stream().flatMap(type -> classes.methodsOf(type).stream()).toList();
    List<String> near =
        Spelling.nearest(
            typed,
            known.stream()
                .filter(MethodCheck::hasCode)
                .map(method -> nameOf(method) + '.' + method.name()),
            MethodCheck::afterLastDot);
    if (!areLinked && (near.isEmpty() || reached.size() <= FEW_CLASSES)) {
      return;
    }
    List<String> declared =
        known.stream()
            .filter(
                method -> reached.contains(method.declaringClass()) && !method.name().contains("$"))
            .map(JvmMethod::name)
            .distinct()
            .sorted()
            .toList();
    String subject =
        reached.size() == 1 && !typed.isEmpty()
            ? reached.get(0).getName() + " has no method '" + typed
            : "no method matches '" + pattern.text;
    throw new BadInputException(
        subject
            + "'"
            + (!near.isEmpty()
                ? Spelling.question(near)
                : reached.size() == 1 && !declared.isEmpty()
                    ? Spelling.advice(typed, declared)
                    : "; check the name" + OR_WAIT));
  }

  /** A superclass's code comes before an interface's, and a narrower interface's before a wider. */
  private void requireNotInherited(Class<?> type, List<Class<?>> ancestors, String typed) {
    JvmMethod found = null;
    for (Class<?> ancestor : classes.isLinked(type) ? ancestors : List.<Class<?>>of()) {
      for (JvmMethod method : classes.methodsOf(ancestor)) {
        boolean isNearer =
            found == null
                || (found.declaringClass().isInterface()
                    && found.declaringClass().isAssignableFrom(ancestor));
        if (isNearer
            && hasCode(method)
            && !method.name().startsWith("<")
            && Wildcard.matches(typed, method.name())) {
          found = method;
        }
      }
    }
    if (found != null) {
      boolean isStatic = Modifier.isStatic(found.modifiers());
      throw new BadInputException(
          type.getName()
              + " inherits "
              + (found.declaringClass().isInterface() && !isStatic ? "the default method " : "")
              + found.name()
              + " from "
              + nameOf(found)
              + "; watch "
              + nameOf(found)
              + '.'
              + found.name()
              + (isStatic ? "" : " --when 'this instanceof " + type.getName() + "'"));
    }
  }

  private BadInputException onlyAbstract(MethodPattern pattern, List<JvmMethod> matched) {
    List<String> names =
        overridesOf(matched).stream()
            .map(
                name ->
                    name.substring(0, name.lastIndexOf('.') + 1)
                        + (pattern.methodText().isEmpty() ? "*" : pattern.methodText()))
            .distinct()
            .toList();
    return new BadInputException(
        "'"
            + pattern.text
            + "' is abstract"
            + (names.isEmpty()
                ? ", and no loaded class has code for it; name the class that will, and add --wait"
                : "; watch its code in " + listed(names)));
  }

  /** Other tools watch these too, so their users would wait in vain. */
  private void noteOverrides(
      MethodSelector selector,
      MethodPattern pattern,
      List<Class<?>> reached,
      List<JvmMethod> matched) {
    if (reached.size() <= FEW_CLASSES && pattern.spells(matched.get(0).name())) {
      List<String> names =
          overridesOf(matched).stream()
              // A generated proxy passes the call on.
              .filter(name -> !name.contains("$$"))
              .filter(
                  name ->
                      !selector.matches(
                          name.substring(0, name.lastIndexOf('.')), pattern.methodText()))
              .toList();
      if (!names.isEmpty()) {
        notes.add("overrides are not watched unless they are named: " + listed(names));
      }
    }
  }

  private List<String> overridesOf(List<JvmMethod> methods) {
    List<JvmMethod> virtual =
        methods.stream()
            .filter(
                method ->
                    (method.modifiers() & (Modifier.STATIC | Modifier.PRIVATE)) == 0
                        && !method.name().startsWith("<"))
            .toList();
    Set<String> names = virtual.stream().map(JvmMethod::name).collect(Collectors.toSet());
    List<Class<?>> owners =
        virtual.stream().<Class<?>>map(JvmMethod::declaringClass).distinct().toList();
    return classes.stream()
        .filter(type -> !type.isHidden() && !owners.contains(type))
        .filter(type -> owners.stream().anyMatch(owner -> owner.isAssignableFrom(type)))
        .flatMap(type -> classes.methodsOf(type).stream())
        .filter(method -> hasCode(method) && names.contains(method.name()))
        .map(method -> nameOf(method) + '.' + method.name())
        .distinct()
        .sorted()
        .toList();
  }

  /** As a list of patterns, which can be pasted. */
  private static String listed(List<String> names) {
    int more = names.size() - NAMES_LISTED;
    return String.join(",", names.subList(0, Math.min(NAMES_LISTED, names.size())))
        + (more > 0 ? " and " + more + " more" : "");
  }

  /** The superclasses, the nearest first, and then the interfaces. */
  private static List<Class<?>> ancestorsOf(Class<?> type) {
    List<Class<?>> all = new ArrayList<>();
    for (Class<?> next = type; next != null; next = next.getSuperclass()) {
      all.add(next);
    }
    for (int index = 0; index < all.size(); index++) {
      Stream.of(all.get(index).getInterfaces())
          .filter(face -> !all.contains(face))
          .forEach(all::add);
    }
    return all.subList(1, all.size());
  }

  private static boolean matches(MethodPattern pattern, JvmMethod method) {
    return pattern.matches(nameOf(method), method.name());
  }

  private static boolean hasCode(JvmMethod method) {
    return !Modifier.isAbstract(method.modifiers());
  }

  private static String nameOf(JvmMethod method) {
    return method.declaringClass().getName();
  }
}

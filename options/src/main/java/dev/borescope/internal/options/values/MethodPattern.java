package dev.borescope.internal.options.values;

import dev.borescope.internal.model.BadInputException;

/**
 * One pattern, {@code [!]CLASS[.METHOD][()]}, with {@link Wildcard}s. A package may have dots or
 * slashes, or be left out, and {@code ::} is a dot. Without slashes {@code a.B} could be a class or
 * a method, and is taken as both. It runs as classes load, so uses no regex. The class names that
 * it is asked about have dots.
 */
public final class MethodPattern {
  /** As it was typed. */
  public final String text;

  public final boolean excludes;

  /** Whether it ends in {@code ()}, by which a trace asks for arguments and results. */
  public final boolean wantsValues;

  /** Empty if the text cannot be read as a class alone. */
  private final String wholeClass;

  // Empty if it cannot be read as a class and a method.
  private final String classPart;
  private final String methodPart;

  /** Throws {@link BadInputException} for a pattern that could never match. */
  public MethodPattern(String text) {
    this.text = text;
    excludes = text.startsWith("!");
    wantsValues = text.endsWith("()");
    int end = text.length() - (wantsValues ? 2 : 0);
    String name = text.substring(excludes ? 1 : 0, end).strip().replace("::", ".");
    for (int at = 0; at < name.length(); at++) {
      char c = name.charAt(at);
      if (Character.isWhitespace(c) || ";[](){}=!:#".indexOf(c) >= 0) {
        throw refusal(text, "cannot contain '" + c + "'");
      }
    }
    String dotted = dotted(name);
    if (name.isEmpty() || dotted.startsWith(".") || dotted.endsWith(".") || dotted.contains("..")) {
      throw refusal(text, "lacks a name");
    }
    int dot = name.lastIndexOf('.');
    boolean hasMethod = dot > name.lastIndexOf('/');
    classPart = hasMethod ? dotted.substring(0, dot) : "";
    methodPart = hasMethod ? name.substring(dot + 1) : "";
    boolean isSurelyMethod =
        hasMethod
            && (name.indexOf('/') >= 0
                || methodPart.charAt(0) == '<'
                || Character.isLowerCase(methodPart.charAt(0)));
    wholeClass = isSurelyMethod ? "" : dotted;
  }

  /** Any spelling of a name as reports spell it: {@code com.shop.Cart.add}. */
  public static String dotted(String name) {
    return name.replace("::", ".").replace('/', '.');
  }

  /** Whether it names the method, leaving aside any '!'. */
  public boolean matches(String className, String methodName) {
    return namesClass(wholeClass, className)
        || (namesClass(classPart, className) && Wildcard.matches(methodPart, methodName));
  }

  /** Whether some method of the class could match. */
  public boolean reaches(String className) {
    return namesClass(wholeClass, className) || namesClass(classPart, className);
  }

  /** The class in its likelier reading, for a message. */
  public String classText() {
    return methodText().isEmpty() ? wholeClass : classPart;
  }

  /** The method in that reading; empty if it names a whole class. */
  public String methodText() {
    return wholeClass.isEmpty() || methodPart.startsWith("*") ? methodPart : "";
  }

  /** Whether it spells out this method's name. */
  public boolean spells(String methodName) {
    return methodPart.equals(methodName);
  }

  /** A class answers to its full name and to its name without the package. */
  public static boolean namesClass(String pattern, String className) {
    return !pattern.isEmpty()
        && (Wildcard.matches(pattern, className)
            || Wildcard.matchesFrom(pattern, className, className.lastIndexOf('.') + 1));
  }

  static BadInputException refusal(String text, String fault) {
    return new BadInputException(
        "the method pattern '" + text + "' " + fault + "; give one such as com.shop.* or Cart.add");
  }
}

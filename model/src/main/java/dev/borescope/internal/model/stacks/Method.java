package dev.borescope.internal.model.stacks;

/**
 * A Java method, a native function, a stub or a marker. Every part is text from the target and may
 * hold any character; a part that is unknown or does not apply is empty.
 *
 * @param className with dots, such as {@code java.util.HashMap$Node}
 * @param name the method's or function's name; a marker's carries its own brackets
 * @param descriptor the JVM's, such as {@code (I)V}; for a native function, its library's build id
 * @param file the source file of a Java method, the library of a native function
 */
public record Method(String className, String name, String descriptor, String file) {
  /** Returns {@code pkg.Class.method}, or the bare name where there is no class. */
  public String qualifiedName() {
    return className.isEmpty() ? name : className + '.' + name;
  }

  // A record's own versions take some dozens of milliseconds to link, in the application's JVM.
  @Override
  public boolean equals(Object other) {
    return other instanceof Method that
        && name.equals(that.name)
        && className.equals(that.className)
        && descriptor.equals(that.descriptor)
        && file.equals(that.file);
  }

  @Override
  public int hashCode() {
    return ((className.hashCode() * 31 + name.hashCode()) * 31 + descriptor.hashCode()) * 31
        + file.hashCode();
  }
}

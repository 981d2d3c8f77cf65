package dev.borescope.internal.agent.instrument;

/**
 * A method as a class file names it.
 *
 * @param className with dots
 */
public record MethodName(String className, String name, String descriptor) {
  public boolean isConstructor() {
    return name.equals("<init>");
  }

  // A record's own versions use invokedynamic, which loads classes, and these run in the class
  // hook.
  @Override
  public boolean equals(Object other) {
    return other instanceof MethodName that
        && className.equals(that.className)
        && name.equals(that.name)
        && descriptor.equals(that.descriptor);
  }

  @Override
  public int hashCode() {
    return (className.hashCode() * 31 + name.hashCode()) * 31 + descriptor.hashCode();
  }

  @Override
  public String toString() {
    return className + '.' + name + descriptor;
  }
}

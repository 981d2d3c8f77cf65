package dev.borescope.jvmti;

import org.jspecify.annotations.Nullable;

/** A field, including those that reflection hides. */
public interface JvmField extends JvmMember {
  /**
   * Its value, whatever its access or its module, with a primitive boxed. It initialises no class,
   * and outside a listener it sets off a watch of reads. An object that the JDK is still
   * constructing on this thread reads as null.
   *
   * @param object ignored for a static field
   * @throws IllegalArgumentException if the object has no such field
   */
  @Nullable Object get(@Nullable Object object);
}

package dev.borescope.jvmti;

import java.util.Optional;

/**
 * A method or a field. Like a reflective one it keeps its class loaded, so it is always safe to
 * use. Members are equal if they are the same member, whichever environment found them. Each method
 * works in the live phase, on any thread, and needs no capability unless it says so.
 */
public interface JvmMember {
  Class<?> declaringClass();

  /** The name; {@code <init>} for a constructor and {@code <clinit>} for a static initialiser. */
  String name();

  /** The type as in a class file, such as {@code I} or {@code (Ljava/lang/String;)V}. */
  String descriptor();

  /** The type with its generics, if it has any. */
  Optional<String> genericSignature();

  /** The flags that {@link java.lang.reflect.Modifier} decodes. */
  int modifiers();

  /** Whether a compiler made it up. Needs {@link Capability#GET_SYNTHETIC_ATTRIBUTE}. */
  boolean isSynthetic();
}

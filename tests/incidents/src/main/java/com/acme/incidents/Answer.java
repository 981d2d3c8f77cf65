package com.acme.incidents;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a program of the corpus, and says what its first finding must be. The scorer reads it
 * without the frameworks on its class path, so the class must not extend one of theirs.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Answer {
  /** The planted cause, then any other fair name for it. A healthy program has none. */
  Cause[] causes();

  /** Texts that the finding must all contain, in any case. A {@code |} separates alternatives. */
  String[] names() default {};
}

package com.acme.leaks;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a program of the corpus of leaks: a member of a top-level class, with a static {@code run}.
 * The scorer loads all such members without the frameworks, so none may extend a class of theirs.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Leak {
  /** What the first suspect's description must have. With none, there must be no suspect. */
  String[] value();

  /** The oldest JDK that suits it. */
  int jdk() default 17;

  /** More options for its JVM. */
  String[] flags() default {};
}

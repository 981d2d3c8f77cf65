package com.acme.incidents;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** How the scorer runs a program. A program without one gets the defaults. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Scenario {
  /** JVM options. They follow {@code -Xmx256m}, and so can override it. */
  String[] flags() default {};

  /** The oldest JDK on which the program shows its symptom. */
  int jdk() default 17;

  /** The newest such JDK. */
  int lastJdk() default Integer.MAX_VALUE;

  /** Whether it is recorded from its start to its exit, and not attached to. */
  boolean launched() default false;

  /** Clients in the scorer's process, for a program that announces a port. */
  Load[] load() default {};

  /** Further clients of such a program, which ask for the fast endpoint that every server has. */
  int browsers() default 2;

  /** How long the partner, a peer in the scorer's process, takes to answer. */
  int partnerMillis() default 0;

  /** A CPU quota in percent of one core, or 0 for none. */
  int cpuPercent() default 0;
}

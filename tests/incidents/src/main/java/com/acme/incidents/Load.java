package com.acme.incidents;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Clients that each send a GET, await the answer, pause and start again. */
@Retention(RetentionPolicy.RUNTIME)
@Target({})
public @interface Load {
  /** A {@code #} in it becomes a number that differs with each request. */
  String path();

  int clients();

  int pauseMillis();
}

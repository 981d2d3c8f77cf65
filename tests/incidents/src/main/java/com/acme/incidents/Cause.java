package com.acme.incidents;

import java.util.Locale;

/** What can be wrong with a program. */
public enum Cause {
  CPU,
  REPEATED_STATEMENT,
  SLOW_STATEMENT,
  CONNECTION_POOL,
  SLOW_PEER,
  EXECUTOR,
  EVENT_LOOP,
  LOCK,
  DEADLOCK,
  PINNED,
  SAFEPOINT,
  ALLOCATION,
  EXPLICIT_GC,
  HEAP,
  NATIVE,
  THREADS,
  EXCEPTIONS,
  DEOPTIMISATION,
  CODE_CACHE,
  THROTTLING;

  /** The {@code type} of a finding that reports it, such as {@code slow-peer}. */
  public String type() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}

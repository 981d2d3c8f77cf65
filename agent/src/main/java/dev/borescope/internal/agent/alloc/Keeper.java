package dev.borescope.internal.agent.alloc;

import org.jspecify.annotations.Nullable;

/** A root or a field, and what one walk reached first by way of it. */
final class Keeper {
  private static final int BROAD = 1000;

  /** Null for a thread. */
  private final @Nullable Class<?> type;

  private final long field;
  private final String thread;

  /** What led to the first object that has the field. Null for a root. */
  private @Nullable Keeper outer;

  private int owners;

  long bytes;

  /** Whether the walk ended before it had seen all of that. */
  boolean isCut;

  /** How many of its objects were then waiting to be looked into. */
  int unvisited;

  Keeper(Class<?> type, long field) {
    this.type = type;
    this.field = field;
    thread = "";
  }

  Keeper(String thread) {
    type = null;
    field = 0;
    this.thread = thread;
  }

  /** Returns the keeper of this field's value, in an object that the given one keeps. */
  Keeper enterFrom(Keeper from) {
    if (++owners > 1) {
      return from;
    }
    outer = from;
    return this;
  }

  /** A field that several objects have is one of a collection's entries, and not its name. */
  Keeper settled() {
    Keeper keeper = this;
    while (keeper.owners > 1 && keeper.outer != null) {
      keeper = keeper.outer;
    }
    return keeper;
  }

  void takeOver(Keeper inner) {
    bytes += inner.bytes;
    isCut |= inner.isCut;
    unvisited += inner.unvisited;
  }

  /** Whether what was seen is a fair sample. Of a chain that is cut, it may be only the newest. */
  boolean isSeenFairly() {
    return !isCut || unvisited >= BROAD;
  }

  String name() {
    return type == null
        ? "the thread " + thread
        : type.getName() + '.' + ObjectGraph.nameOf(type, field);
  }
}

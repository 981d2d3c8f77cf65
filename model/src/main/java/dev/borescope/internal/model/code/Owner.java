package dev.borescope.internal.model.code;

/** Whose code a class is, in the order of how much a report's reader can do about it. */
public enum Owner {
  /** Also classes that are generated, which have no source to read. */
  JDK,
  LIBRARY,
  APPLICATION;

  public boolean outranks(Owner other) {
    return compareTo(other) > 0;
  }
}

package dev.borescope.internal.model.watch;

import java.util.List;
import java.util.Map;

/** A value as a watch read it. Classes are named as {@link Class#getTypeName} names them. */
public sealed interface Snapshot {
  /** The size of what has none, or keeps no count. */
  long NO_SIZE = -1;

  /** What has no more to it than its name. */
  enum Plain implements Snapshot {
    NULL,
    MASKED
  }

  /**
   * A primitive, boxed or not.
   *
   * @param type its letter in a descriptor
   * @param bits for a float, those of a double
   */
  record Primitive(char type, long bits) implements Snapshot {}

  /** The start of a string, a builder, or an array of chars or bytes, which has a char for each. */
  record Chars(String type, String start, long size) implements Snapshot {}

  /** An enum's constant, or a class. */
  record Constant(String type, String name) implements Snapshot {}

  /** Why an object was not read to its end. */
  enum Extent {
    WHOLE,

    /** It has further elements. */
    CUT,

    /** It lies beyond the depth, or the call's limit of bytes. */
    CLOSED,

    /** It is inside itself. */
    CYCLE
  }

  /** What an object holds beside its fields. */
  enum Shape {
    OBJECT,
    SEQUENCE,
    MAP
  }

  /**
   * Any other object.
   *
   * @param items a sequence's elements, or a map's keys and values in turn
   */
  record Instance(
      String type,
      int identity,
      Shape shape,
      long size,
      Map<String, Snapshot> fields,
      List<Snapshot> items,
      Extent extent)
      implements Snapshot {}
}

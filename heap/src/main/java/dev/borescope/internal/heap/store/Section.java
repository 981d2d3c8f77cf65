package dev.borescope.internal.heap.store;

import java.nio.ByteOrder;

/** The parts of an index. All but the first three are arrays of little-endian numbers. */
public enum Section {
  /** The dump in binary form, if its file is compressed or is text. */
  UNPACKED,
  /** The bodies of the dump's segments, end to end, if a record crosses from one to the next. */
  JOINED,
  /** What is known of the archive that an unpacked dump came from. */
  ARCHIVE,
  /** Longs: the layout, and what was wrong with the dump. */
  FACTS,
  /** Longs: where each class's record is. */
  CLASS_RECORDS,
  /** Longs: the classes that objects claim to have. */
  CLASS_USES,
  /** Longs, by type: its class object. */
  CLASS_OBJECTS,
  /** Longs: the root records. */
  ROOT_RECORDS,
  /** Ints: the objects that are roots. */
  ROOTS,
  /** Longs, by object: where its record is. */
  OFFSETS,
  /** Longs, by object: its type and its first slot. */
  SHAPES,
  /** Unsigned ints, by object: its size in words of eight bytes. */
  SIZES,
  /** Ints: the references. */
  SLOTS,
  /** Ints, by object: the one before it on a shortest path from a root. */
  NEARER,
  /** Ints, by object: its position in the dominator tree. */
  POSITIONS,
  /** Ints, by position: the object. */
  OBJECTS,
  /** Ints, by position: how many objects its subtree has. */
  SPANS,
  /** Ints, by position: that of the immediate dominator. */
  DOMINATORS,
  /** Longs, by position: its type, and the words of all objects before it. */
  SUMS,
  /** Longs, by type: the count and sizes of its reachable objects. */
  HISTOGRAM,
  /** Ints: the objects that refer to each object. This and the next are in a file of their own. */
  REFERRERS,
  /** Ints, by object: where its referrers end. */
  REFERRER_ENDS;

  ByteOrder order() {
    return this == UNPACKED || this == JOINED ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
  }
}

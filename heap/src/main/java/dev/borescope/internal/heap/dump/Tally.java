package dev.borescope.internal.heap.dump;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.codecs.hprof.HeapTag;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import org.jspecify.annotations.Nullable;

/** The objects of one class in a dump, counted before their layout is known. */
final class Tally {
  /** Padding depends on an array's length modulo this, the largest alignment. */
  private static final int RESIDUES = 256;

  private static final long LONGEST_RECORD = 0xFFFF_FFFFL;

  final int tag;
  final long classKey;
  long count;

  /** The fewest bytes of values that an instance had. */
  long leastLength = Long.MAX_VALUE;

  /**
   * The least distance from one of them to an object above it, less the elements of a primitive
   * array. No instance is larger, and no array's header.
   */
  long leastRoom = Long.MAX_VALUE;

  /** The arrays that the JVM may have cut. */
  long cutCount;

  /** Where the records are, for a class whose instances differ in size. Else null. */
  @Nullable LongArrayList records;

  private final long cutLength;
  private final int elementBytes;
  private final long[] countByResidue;
  private long wholeLength;

  Tally(int tag, long classKey, int idSize) {
    this.tag = tag;
    this.classKey = classKey;
    countByResidue = new long[tag == HeapTag.INSTANCE ? 0 : RESIDUES];
    elementBytes =
        tag == HeapTag.PRIMITIVE_ARRAY ? requireNonNull(ValueType.of((int) classKey)).bytes(0) : 0;
    // HotSpot writes as many elements as fit in a record, whose length has 32 bits.
    cutLength =
        tag == HeapTag.PRIMITIVE_ARRAY
            ? (LONGEST_RECORD - (10 + idSize)) / elementBytes
            : (LONGEST_RECORD - (9 + 2L * idSize)) / idSize;
  }

  void add(long record, long length) {
    count++;
    if (records != null) {
      records.add(record);
    }
    if (tag == HeapTag.INSTANCE) {
      leastLength = Math.min(leastLength, length);
    } else {
      countByResidue[(int) length & (RESIDUES - 1)]++;
      wholeLength += length & -RESIDUES;
      cutCount += length == cutLength ? 1 : 0;
    }
  }

  void addRoom(long distance, long length) {
    leastRoom = Math.min(leastRoom, distance - length * elementBytes);
  }

  void addAll(Tally other) {
    count += other.count;
    cutCount += other.cutCount;
    if (records != null && other.records != null) {
      records.addAll(other.records);
    }
    leastLength = Math.min(leastLength, other.leastLength);
    leastRoom = Math.min(leastRoom, other.leastRoom);
    wholeLength += other.wholeLength;
    for (int residue = 0; residue < countByResidue.length; residue++) {
      countByResidue[residue] += other.countByResidue[residue];
    }
  }

  long bytes(Body body, Type type, Layout layout) {
    Field words = type.stackWords();
    if (records != null && words != null) {
      long fixed = layout.instanceSize(type);
      return records
          .longStream()
          .map(at -> layout.stackChunkSize(fixed, body.bytes.u4(body.values(at) + words.offset())))
          .sum();
    }
    if (type.element == null) {
      return count * layout.instanceSize(type);
    }
    long bytes = wholeLength * type.element.bytes(layout.referenceBytes());
    for (int residue = 0; residue < RESIDUES; residue++) {
      bytes += countByResidue[residue] * layout.arraySize(type.element, residue);
    }
    return bytes;
  }
}

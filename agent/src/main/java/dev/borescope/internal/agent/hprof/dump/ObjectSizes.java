package dev.borescope.internal.agent.hprof.dump;

import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.jvmti.Heap;

/**
 * This JVM's sizes of objects, which its dump does not state. They are exact but for the few
 * classes that the JVM pads or adds fields to.
 */
final class ObjectSizes {
  /** A multiple of every alignment that the JVM allows. */
  private static final int PROBE_LENGTH = 256;

  private final int headerBytes = (int) RawAccess.RAW.objectFieldOffset(Byte.class, "value");
  private final int referenceBytes;
  private final long alignment;
  private final int arrayHeaderBytes;

  ObjectSizes(Heap heap) {
    long empty = heap.sizeOf(new byte[0]);
    long references = heap.sizeOf(new Object[PROBE_LENGTH]) - heap.sizeOf(new Object[0]);
    referenceBytes = (int) (references / PROBE_LENGTH);
    int fitting = 0;
    while (heap.sizeOf(new byte[fitting + 1]) == empty) {
      fitting++;
    }
    alignment = heap.sizeOf(new byte[fitting + 1]) - empty;
    arrayHeaderBytes = (int) empty - fitting;
  }

  long ofInstance(DumpedClass type) {
    return aligned(headerBytes + type.valueBytes(referenceBytes));
  }

  long ofArray(int elementType, int length) {
    return aligned(
        arrayHeaderBytes + (long) length * DumpedClass.bytesOf(elementType, referenceBytes));
  }

  private long aligned(long bytes) {
    return (bytes + alignment - 1) & -alignment;
  }
}

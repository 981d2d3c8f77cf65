package dev.borescope.internal.heap.dump;

import java.util.List;

/** How large objects were in the JVM. A dump does not say. */
public record Layout(
    Basis basis, int headerBytes, int referenceBytes, int arrayHeaderBytes, int alignment) {
  /** Where the figures and the rule for fields come from. */
  public enum Basis {
    /** HotSpot 15 and later, with figures that the gaps between addresses bear out. */
    MEASURED,
    /** The same rule with HotSpot's defaults, since the ids are not addresses. */
    DEFAULT,
    /** Eclipse MAT's model: each class's fields follow its superclass's. */
    CLASSIC,
    /** A text dump gives the sizes of instances. */
    STATED
  }

  public long arraySize(ValueType element, long length) {
    return roundUp(arrayHeaderBytes + length * element.bytes(referenceBytes), alignment);
  }

  /** Costs a walk of the fields, so callers keep the result. */
  public long instanceSize(Type type) {
    long end =
        switch (basis) {
          case MEASURED, DEFAULT -> FieldPacking.end(type, headerBytes, referenceBytes);
          case CLASSIC -> classicEnd(type);
          case STATED -> type.record == null ? headerBytes : type.record.statedInstanceSize();
        };
    return roundUp(end, alignment);
  }

  /** A class object counts as its static fields alone. */
  public long classSize(Type type) {
    return roundUp(bytesOf(type.statics()), alignment);
  }

  /**
   * The frames that a virtual thread's stack chunk holds after its fields, and a bit for each slot.
   */
  public long stackChunkSize(long instanceSize, long stackWords) {
    long bitmapWords = roundUp(stackWords * (Long.BYTES / referenceBytes), Long.SIZE) / Long.SIZE;
    return roundUp(instanceSize + (stackWords + bitmapWords) * Long.BYTES, alignment);
  }

  static long roundUp(long value, int multiple) {
    return (value + multiple - 1) & -multiple;
  }

  private long classicEnd(Type type) {
    long end = headerBytes;
    for (Type each = type; each != null; each = each.parent) {
      end += roundUp(bytesOf(each.ownFields()), referenceBytes);
    }
    return end;
  }

  private long bytesOf(List<Field> fields) {
    long bytes = 0;
    for (Field field : fields) {
      bytes += field.type().bytes(referenceBytes);
    }
    return bytes;
  }
}

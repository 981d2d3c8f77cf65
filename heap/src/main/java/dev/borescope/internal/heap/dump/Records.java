package dev.borescope.internal.heap.dump;

import dev.borescope.internal.codecs.hprof.HeapTag;
import dev.borescope.internal.heap.store.Mapped;

/** A cursor over the sub-records of a segment. Each is known to fit before it is handed out. */
public final class Records {
  /** A record runs on into the next segment, so the segments must be joined and read again. */
  public static final class CrossesSegments extends RuntimeException {
    CrossesSegments() {
      super(null, null, false, false);
    }
  }

  /** Where the record starts. */
  public long at;

  public int tag;

  /** The id of an object or a class, or that of a root's object. */
  public long id;

  /** The class id of an instance or object array, or the code of a primitive array's type. */
  public long classKey;

  /** An array's elements, or the bytes of an instance's values. */
  public long length;

  private final Body body;
  private final Mapped bytes;
  private final int idSize;
  private final long limit;
  private long end;

  public Records(Body body, long start, long limit) {
    this.body = body;
    this.bytes = body.bytes;
    this.idSize = body.idSize;
    this.limit = limit;
    this.end = start;
  }

  public boolean next() {
    at = end;
    if (at >= limit) {
      return false;
    }
    tag = bytes.u1(at);
    if (tag == HeapTag.INSTANCE || tag == HeapTag.OBJECT_ARRAY) {
      end = body.values(at);
      if (end <= limit) {
        boolean isInstance = tag == HeapTag.INSTANCE;
        classKey = body.id(isInstance ? end - 4 - idSize : end - idSize);
        length = bytes.u4(isInstance ? end - 4 : end - 4 - idSize);
        end += isInstance ? length : length * idSize;
      }
    } else if (tag == HeapTag.PRIMITIVE_ARRAY || tag == HeapTag.PRIMITIVE_ARRAY_WITHOUT_DATA) {
      measurePrimitiveArray();
    } else if (tag == 0 && body.outline.isCutOff()) {
      // A crash can leave zeros where the last blocks were never written.
      return false;
    } else {
      end = tag == HeapTag.CLASS ? endOfClass() : at + 1 + rootLength();
    }
    if (end > limit) {
      return overrun();
    }
    id = body.id(at + 1);
    return true;
  }

  /** Where the next record starts. */
  long end() {
    return end;
  }

  /** Only an object or a class has one. */
  int traceSerial() {
    return body.traceSerial(at);
  }

  private void measurePrimitiveArray() {
    end = body.primitiveValues(at);
    if (end <= limit) {
      ValueType type = typeAt(end - 1);
      if (type == ValueType.OBJECT || (length = body.arrayLength(at)) > Integer.MAX_VALUE) {
        throw body.outline.damaged("the array at byte " + at + " has an impossible type or length");
      }
      classKey = type.code;
      end += tag == HeapTag.PRIMITIVE_ARRAY ? length * type.bytes(0) : 0;
      tag = HeapTag.PRIMITIVE_ARRAY;
    }
  }

  private long endOfClass() {
    long constants = at + ClassRecord.fixedLength(idSize);
    long statics = skipTable(constants, 2, true);
    long fields = skipTable(statics, idSize, true);
    return skipTable(fields, idSize, false);
  }

  /** Returns the end of a count and its entries, or an offset past the limit. */
  private long skipTable(long start, int keyLength, boolean hasValues) {
    long next = start + 2;
    for (int left = next <= limit ? bytes.u2(start) : 0; left > 0 && next <= limit; left--) {
      next += keyLength + 1;
      if (next <= limit) {
        int valueLength = typeAt(next - 1).bytes(idSize);
        next += hasValues ? valueLength : 0;
      }
    }
    return next;
  }

  private int rootLength() {
    RootKind kind = RootKind.of(tag);
    if (kind != null) {
      return kind.length(idSize);
    }
    if (tag == HeapTag.HEAP_SWITCH || tag == HeapTag.UNREACHABLE) {
      return tag == HeapTag.HEAP_SWITCH ? idSize + 4 : idSize;
    }
    throw body.outline.damaged("unknown record 0x" + Integer.toHexString(tag) + " at byte " + at);
  }

  private ValueType typeAt(long offset) {
    ValueType type = ValueType.of(bytes.u1(offset));
    if (type == null) {
      throw body.outline.damaged("unknown type " + bytes.u1(offset) + " at byte " + offset);
    }
    return type;
  }

  private boolean overrun() {
    long last = body.segments[body.segments.length - 1];
    if (limit < last && (end <= last || body.outline.isCutOff())) {
      throw new CrossesSegments();
    }
    if (!body.outline.isCutOff()) {
      throw body.outline.damaged(
          "the record at byte "
              + at
              + " claims "
              + (end - at)
              + " bytes, and "
              + (last - at)
              + " are left");
    }
    return false;
  }
}

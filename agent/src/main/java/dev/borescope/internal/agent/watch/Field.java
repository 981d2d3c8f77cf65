package dev.borescope.internal.agent.watch;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

import org.jspecify.annotations.Nullable;

/**
 * An instance field, read by its offset. Reading calls only intrinsics.
 *
 * @param owner the name of the class that declares it
 * @param type its descriptor's letter, which is L for an array too
 */
record Field(String owner, String name, String descriptor, char type, long offset) {
  static final char REFERENCE = 'L';

  static char typeOf(String descriptor) {
    return descriptor.charAt(0) == '[' ? REFERENCE : descriptor.charAt(0);
  }

  /** For a field of the type L, in an object that has it. */
  @Nullable Object reference(Object object) {
    Object value = RAW.getReference(object, offset);
    // A throwable is its own cause until it is given one.
    return value == object && object instanceof Throwable ? null : value;
  }

  /** For a primitive. A float gives the bits of a double. */
  long bits(Object object) {
    return switch (type) {
      case 'I' -> RAW.getInt(object, offset);
      case 'J', 'D' -> RAW.getLong(object, offset);
      case 'F' -> Double.doubleToRawLongBits(Float.intBitsToFloat(RAW.getInt(object, offset)));
      case 'S' -> RAW.getShort(object, offset);
      case 'C' -> (char) RAW.getShort(object, offset);
      default -> RAW.getByte(object, offset);
    };
  }

  /** The same for an element of an array of primitives. */
  static long bitsAt(Object array, int index) {
    if (array instanceof int[] ints) {
      return ints[index];
    } else if (array instanceof long[] longs) {
      return longs[index];
    } else if (array instanceof byte[] bytes) {
      return bytes[index];
    } else if (array instanceof char[] chars) {
      return chars[index];
    } else if (array instanceof short[] shorts) {
      return shorts[index];
    } else if (array instanceof boolean[] truths) {
      return truths[index] ? 1 : 0;
    }
    return Double.doubleToRawLongBits(
        array instanceof float[] floats ? floats[index] : ((double[]) array)[index]);
  }
}

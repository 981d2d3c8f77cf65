package bookshop;

import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** The fault of "crash": counters outside the heap, at an index that nothing checks. */
final class Covers {
  private static final long SLOT_BYTES = 64;

  private final Object unsafe;
  private final Method add;
  private final long slots;

  Covers() throws ReflectiveOperationException {
    Class<?> type = Class.forName("sun.misc.Unsafe");
    Field instance = type.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    unsafe = instance.get(null);
    add = type.getMethod("getAndAddLong", Object.class, long.class, long.class);
    long bytes = Database.BOOKS * SLOT_BYTES;
    slots = (long) type.getMethod("allocateMemory", long.class).invoke(unsafe, bytes);
    type.getMethod("setMemory", long.class, long.class, byte.class)
        .invoke(unsafe, slots, bytes, (byte) 0);
  }

  long countView(long book) throws ReflectiveOperationException {
    return (long) add.invoke(unsafe, null, slots + book * SLOT_BYTES, 1L);
  }
}

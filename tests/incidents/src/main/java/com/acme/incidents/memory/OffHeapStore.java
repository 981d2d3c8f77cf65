package com.acme.incidents.memory;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;

/** Replaced records are not freed. Scratch space, of which more is allocated, always is. */
@Answer(causes = Cause.NATIVE, names = "OffHeapStore.put")
public final class OffHeapStore {
  private static final long RECORD_BYTES = 96 * 1024;

  private final long[] records = new long[64];
  private final MethodHandle allocate;
  private final MethodHandle fill;
  private final MethodHandle free;

  /** Naming {@code Unsafe} in the source draws a warning that cannot be suppressed. */
  private OffHeapStore() throws ReflectiveOperationException {
    Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
    field.setAccessible(true);
    Object unsafe = field.get(null);
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    allocate = lookup.bind(unsafe, "allocateMemory", MethodType.methodType(long.class, long.class));
    fill =
        lookup.bind(
            unsafe,
            "setMemory",
            MethodType.methodType(void.class, long.class, long.class, byte.class));
    free = lookup.bind(unsafe, "freeMemory", MethodType.methodType(void.class, long.class));
  }

  private void put(int slot) throws Throwable {
    records[slot] = (long) allocate.invokeExact(RECORD_BYTES);
    fill.invokeExact(records[slot], RECORD_BYTES, (byte) slot);
  }

  private void compact() throws Throwable {
    long scratch = (long) allocate.invokeExact(4 * RECORD_BYTES);
    fill.invokeExact(scratch, 4 * RECORD_BYTES, (byte) 0);
    free.invokeExact(scratch);
  }

  public static void main(String[] arguments) throws Exception {
    OffHeapStore store = new OffHeapStore();
    Threads.loop("writer", 1, 10, () -> store.put(Program.random(store.records.length)));
    Threads.loop("compactor", 1, 10, store::compact);
    Program.run();
  }
}

package dev.borescope.internal.agent.platform;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * Reads a platform thread's state as JVMTI's bits. They say more than {@code getState}, which a
 * subclass can also override.
 */
public final class ThreadStatuses {
  public static final int RUNNABLE = 0x4;
  public static final int SLEEPING = 0x40;
  public static final int PARKED = 0x200;
  public static final int BLOCKED = 0x400;

  private static final String THREAD = "java.lang.Thread";

  private final @Nullable Field holder =
      Runtime.version().feature() < 19 ? null : Internals.field(THREAD, "holder");
  private final Field status =
      Internals.field(holder == null ? THREAD : THREAD + "$FieldHolder", "threadStatus");

  public ThreadStatuses() throws ReflectiveOperationException {}

  /** Zero while JNI is still attaching it. */
  public int of(Thread thread) {
    Object owner = holder == null ? thread : Internals.get(holder, thread);
    return owner == null ? 0 : (Integer) Internals.require(status, owner);
  }
}

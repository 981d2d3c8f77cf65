package dev.borescope.internal.model.threads;

import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a JVM's threads were doing.
 *
 * @param windowNanos the time over which recent CPU was measured, just before the stacks were taken
 * @param cpu of every kernel thread, those that run no Java included
 * @param waits by the id of the thread that waits for a lock
 * @param deadlocks cycles of thread ids, each waiting for the next, that outlasted further looks
 * @param notes sentences on what this JVM kept hidden
 */
public record ThreadDump(
    String jvm,
    long windowNanos,
    List<JavaThread> threads,
    List<Cpu> cpu,
    Map<Long, Wait> waits,
    List<List<Long>> deadlocks,
    List<String> notes) {

  /** In place of a thread's id, all of which are positive. */
  public static final long NOBODY = 0;

  /**
   * The same, with other notes, and with the CPU time used since an earlier dump as the recent.
   *
   * @param window the time between the two; if it is zero, no time is recent
   */
  public ThreadDump since(ThreadDump earlier, long window, List<String> otherNotes) {
    // By the kernel's id, since DestroyJavaVM takes over the kernel thread of main.
    Map<Integer, Long> before =
        earlier.cpu.stream().collect(toMap(Cpu::tid, Cpu::totalNanos, Math::max));
    List<Cpu> rows = new ArrayList<>();
    for (Cpu row : cpu) {
      long recent = window == 0 ? 0 : row.totalNanos - before.getOrDefault(row.tid, 0L);
      rows.add(new Cpu(row.tid, row.thread, row.name, row.totalNanos, Math.max(0, recent)));
    }
    return new ThreadDump(jvm, window, threads, rows, waits, deadlocks, otherNotes);
  }

  /**
   * A platform or virtual thread.
   *
   * @param carrier the platform thread that a virtual one is mounted on, or {@link #NOBODY}
   * @param stack innermost first, as {@code pkg.Class.method(File.java:12)}
   */
  public record JavaThread(
      long id,
      String name,
      boolean virtual,
      Thread.State state,
      long carrier,
      List<String> stack,
      List<Held> monitors) {

    /** Whether it waits without letting go of its carrier. */
    public boolean pinned() {
      return carrier != NOBODY && state != Thread.State.RUNNABLE;
    }
  }

  /**
   * A monitor that a thread holds.
   *
   * @param depth the index in its stack of the frame that took it, or -1
   */
  public record Held(Lock lock, int depth) {}

  /**
   * An object that serves as a lock.
   *
   * @param className empty if the JVM does not tell
   * @param identity its identity hash or, where the JVM gives none, an address
   */
  public record Lock(String className, long identity) {
    public static Lock of(Object object) {
      return new Lock(object.getClass().getTypeName(), System.identityHashCode(object));
    }
  }

  /**
   * An edge of the wait graph. Waiting for a condition, a queue or a latch is none.
   *
   * @param timed whether the thread will give up by itself
   * @param holder {@link #NOBODY} if the lock names none
   */
  public record Wait(Lock lock, Type type, boolean timed, long holder) {
    /** What is waited for. The stream of a dump has these by their positions. */
    public enum Type {
      /** Of {@code java.util.concurrent}. */
      LOCK,
      MONITOR,

      /** The end of a class's initialisation. The lock has that class's name. */
      INITIALISER
    }

    /** Null if a thread that is parked on this waits for work, and not for a lock. */
    public static @Nullable Wait ofParked(Thread.State state, Lock blocker, long holder) {
      boolean timed = state == Thread.State.TIMED_WAITING;
      return (timed || state == Thread.State.WAITING) && isLock(blocker.className(), holder)
          ? new Wait(blocker, Type.LOCK, timed, holder)
          : null;
    }

    /**
     * Whatever has an owner is a lock. The JDK's are locks also while readers or nobody has them.
     */
    public static boolean isLock(String className, long holder) {
      return holder != NOBODY
          || className.startsWith("java.util.concurrent.locks.Reentrant")
          || className.equals("java.util.concurrent.locks.StampedLock");
    }
  }

  /**
   * A kernel thread's CPU time.
   *
   * @param tid as the JVM's own pid namespace numbers it
   * @param thread its Java thread, or {@link #NOBODY}
   */
  public record Cpu(int tid, long thread, String name, long totalNanos, long recentNanos) {}
}

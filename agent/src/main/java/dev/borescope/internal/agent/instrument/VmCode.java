package dev.borescope.internal.agent.instrument;

import dev.borescope.internal.jvmti.Environment;
import dev.borescope.jvmti.JvmMethod;
import java.lang.ref.Reference;

/**
 * What HotSpot knows of classes and methods, and JVMTI does not tell. Bound in {@code vm_code.c}.
 */
public final class VmCode {
  /** With fewer turns the JIT compiler has not taken a loop up. */
  static final int COMPILED_BACK_EDGES = 10_000;

  private static final int UNKNOWN = -1;

  /**
   * Whether a method's id leads to the JVM's structure for it. Later releases change what it is.
   */
  public static final boolean READS_METHODS = Runtime.version().feature() <= 25;

  private static final int KLASS_OFFSET = klassOffset();

  /** Guarded by this class. */
  private static int optimiserHolds;

  private VmCode() {}

  /**
   * Lets {@code StringBuilder}, {@code Integer.valueOf} and their like have probes, at the cost of
   * two optimisations for the rest of the JVM's life. Call it before the application starts.
   */
  public static void keepLibraryCalls() {
    Untouchable.libraryCallsAreKept = stopMergingLibraryCalls();
  }

  private static native boolean stopMergingLibraryCalls();

  /** Not for an array or a primitive type. */
  static boolean hasBreakpoints(Class<?> type) {
    try {
      return KLASS_OFFSET != UNKNOWN && hasBreakpoints(RawAccess.RAW.getLong(type, KLASS_OFFSET));
    } finally {
      Reference.reachabilityFence(type);
    }
  }

  /** The calls that began before the method was fully compiled. Zero if that is unknown. */
  static long calls(JvmMethod method) {
    return Math.max(0, count(method, false));
  }

  /** The turns that its loops made until then. Very many if that is unknown. */
  static long backEdges(JvmMethod method) {
    long count = count(method, true);
    return count == UNKNOWN ? Integer.MAX_VALUE : count;
  }

  private static long count(JvmMethod method, boolean backEdges) {
    try {
      long id = Environment.idOf(method);
      return !READS_METHODS ? UNKNOWN : backEdges ? backEdgesOf(id) : callsOf(id);
    } finally {
      Reference.reachabilityFence(method);
    }
  }

  /**
   * False under the serial and parallel collectors, where no thread is ever seen in such a loop.
   */
  static native boolean pollsInCountedLoops();

  /** While any thread holds it, no method is hot enough for the optimising compiler. */
  static synchronized void holdOptimiser(boolean held) {
    if (held ? optimiserHolds++ == 0 : --optimiserHolds == 0) {
      raiseThresholds(held);
    }
  }

  /** A second raise would take the raised thresholds for the usual ones. */
  private static native void raiseThresholds(boolean raised);

  private static native long callsOf(long id);

  private static native long backEdgesOf(long id);

  private static native int klassOffset();

  private static native boolean hasBreakpoints(long klass);
}

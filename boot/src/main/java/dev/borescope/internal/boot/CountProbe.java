package dev.borescope.internal.boot;

import jdk.internal.vm.annotation.DontInline;
import org.jspecify.annotations.Nullable;

/**
 * What counted methods call, and one thread's place among the calling contexts. A method becomes
 *
 * <pre>
 * place = CountProbe.enter(id); frame = place.frame;
 * try { ... } finally { place.context = (int) frame; }
 * </pre>
 *
 * <p>so that leaving it is one store, which cannot fail. One class serves for both, since each that
 * the application's code names has to be found through the application's loaders.
 */
public class CountProbe {
  /** Takes the stores of the calls that are not counted. */
  public static final CountProbe NOWHERE = new CountProbe();

  private static volatile @Nullable Counter installed;

  /** The number of the context in which the thread's next call is made. */
  public int context;

  /** For the method just entered: the context of its callees, above that of its own call. */
  public long frame;

  protected CountProbe() {}

  /** Nothing that goes wrong in here may be thrown. */
  public abstract static class Counter {
    protected Counter() {}

    /** Counts a call if that takes a few instructions. Otherwise it returns null. */
    protected abstract @Nullable CountProbe enterQuickly(int method);

    protected abstract boolean countQuickly(int method);

    protected abstract CountProbe enterSlowly(int method, boolean leaf);
  }

  /** Sends calls to a counter, or for null to none. */
  public static void install(@Nullable Counter counter) {
    installed = counter;
  }

  // Inlined into every method, these would swamp the JIT compiler, and the sampler could not tell
  // their time from the application's.

  @DontInline
  public static CountProbe enter(int method) {
    Counter counter = installed;
    if (counter == null) {
      return NOWHERE;
    }
    CountProbe place = counter.enterQuickly(method);
    return place != null ? place : slowly(counter, method, false);
  }

  /** All that a method needs if it calls no other. */
  @DontInline
  public static void leaf(int method) {
    Counter counter = installed;
    if (counter != null && !counter.countQuickly(method)) {
      slowly(counter, method, true);
    }
  }

  /** Kept apart so that the quick paths need no spills and hardly a frame. */
  @DontInline
  private static CountProbe slowly(Counter counter, int method, boolean leaf) {
    return counter.enterSlowly(method, leaf);
  }
}

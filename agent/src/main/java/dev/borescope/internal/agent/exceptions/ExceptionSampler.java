package dev.borescope.internal.agent.exceptions;

import dev.borescope.internal.agent.core.Measurements;
import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.boot.ExceptionProbe;
import dev.borescope.internal.model.Kind;

/**
 * Counts exceptions, and takes the stacks of as many as a budget allows. One that is picked stands
 * for those that its thread made since the last, so totals stay right in a storm.
 */
final class ExceptionSampler extends ExceptionProbe {
  /** So many are taken one by one, before any is passed over. */
  private static final int BURST = 2000;

  /** For each period. */
  private static final int USUAL_PICKS = 32;

  /** For each doubling of the stride, on the way back to that of a recent storm. */
  private static final int QUICK_PICKS = 8;

  /** For so many periods a storm is expected back. */
  private static final int STORM_MEMORY = 50;

  private static final int MAX_STRIDE = 1 << 24;

  /** Threads count apart, each on its own cache line. Races lose a count or a pick, rarely. */
  private static final int LANES = 64;

  private static final int LANE_INTS = 16;
  private static final int SEEN = 0;
  private static final int DUE = 1;

  private final Measurements measurements;
  private final int[] lanes = new int[LANES * LANE_INTS];
  private int allowance = BURST;
  private int picks;
  private int stride = 1;

  /** The stride that a recent storm came to, or zero. */
  private int stormStride;

  private int calmPeriods;

  ExceptionSampler(Measurements measurements) {
    this.measurements = measurements;
  }

  @Override
  protected void onCreated(Class<?> type) {
    int lane = ((int) RawAccess.idOf(Thread.currentThread()) & (LANES - 1)) * LANE_INTS;
    int seen = ++lanes[lane + SEEN];
    if (seen >= lanes[lane + DUE]) {
      pick(type, lane, seen);
    }
  }

  /** Ends a period. */
  void relax() {
    if (picks >= USUAL_PICKS / 2 && stride > 1) {
      stormStride = stride;
      calmPeriods = 0;
    } else if (stormStride > 0 && ++calmPeriods > STORM_MEMORY) {
      stormStride = 0;
    }
    if (picks < USUAL_PICKS / 2) {
      stride = Math.max(1, picks == 0 ? stride / 16 : stride / 2);
      if (stormStride == 0) {
        allowance = Math.min(BURST, Math.max(0, allowance) + USUAL_PICKS);
      }
      // What is left of a storm must not go to the next exception, which may be any.
      for (int lane = 0; lane < lanes.length; lane += LANE_INTS) {
        if (lanes[lane + DUE] > 4 * stride) {
          lanes[lane + SEEN] = 0;
          lanes[lane + DUE] = 0;
        }
      }
    }
    picks = 0;
  }

  private void pick(Class<?> type, int lane, int seen) {
    // What follows a storm's last pick is lost, so the last doublings are never quick.
    int picksPerDoubling = stride < stormStride / 8 ? QUICK_PICKS : USUAL_PICKS;
    if (stride == 1 && allowance > 0) {
      allowance--;
    } else if (++picks % picksPerDoubling == 0 && picks > USUAL_PICKS && stride < MAX_STRIDE) {
      stride *= 2;
    }
    // An even stride would keep step with a loop. A storm loses its last gap, so none is over one
    // and a half strides, which is under 5% of what came before.
    long random = (System.nanoTime() * 0x9E3779B97F4A7C15L) >>> Integer.SIZE;
    lanes[lane + SEEN] = 0;
    lanes[lane + DUE] = stride - stride / 2 + (int) (random % (stride | 1));
    measurements.add(Kind.EXCEPTIONS, type, false, seen, seen);
  }
}

package dev.borescope.internal.agent.watch;

import dev.borescope.internal.agent.budget.Meter;
import dev.borescope.internal.agent.core.Outbox;
import dev.borescope.internal.boot.TraceProbe;
import dev.borescope.internal.boot.WatchProbe;
import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.options.watch.Comparison;
import dev.borescope.internal.options.watch.Condition;
import dev.borescope.internal.options.watch.WatchOptions;
import org.jspecify.annotations.Nullable;

/**
 * What stands behind one watch's probes. It decides each call as early as the condition allows, so
 * one that its arguments rule out costs no allocation and no reading of the clock.
 */
final class CallProbe extends WatchProbe {
  static final int MAX_METHODS = 1 << METHOD_BITS;

  final @Nullable WatchedMethod[] methods = new WatchedMethod[MAX_METHODS];
  final PathTest[] tests;
  final Condition condition;
  final WatchMasks masks;
  final CallReporter reporter;
  final @Nullable Meter meter;

  /** A bit for each comparison of the outcome, and for each of the time. */
  final int ofOutcome;

  final int ofTime;

  /** Whether calls are wanted. Masked calls are followed even when they are not. */
  volatile boolean isOpen;

  /** Set while the heap is full, since asking that at each call would cost more than the rest. */
  volatile boolean isResting;

  boolean wasCalled;

  CallProbe(
      WatchOptions options, Layouts layouts, Notes notes, Outbox outbox, @Nullable Meter meter) {
    condition = options.condition;
    masks = new WatchMasks(options);
    reporter = new CallReporter(options, layouts, masks, outbox);
    this.meter = meter;
    tests = new PathTest[condition.comparisons().size()];
    int outcome = 0;
    int time = 0;
    for (int index = 0; index < tests.length; index++) {
      Comparison comparison = condition.comparisons().get(index);
      tests[index] = new PathTest(comparison, layouts, notes);
      if (comparison.root() == Comparison.TIME) {
        time |= 1 << index;
      } else if (!comparison.isAtEntry()) {
        outcome |= 1 << index;
      }
    }
    ofOutcome = outcome;
    ofTime = time;
  }

  @Override
  protected boolean onTest(int number, int comparison, long bits, @Nullable Object object) {
    WatchedMethod method = methods[number];
    if (method == null || !isOpen) {
      return false;
    }
    PathTest test = tests[comparison];
    char type = test.root == Comparison.THIS ? Field.REFERENCE : method.argumentTypes[test.root];
    if (meter == null || !meter.isDue()) {
      return (meter == null || !meter.isOff(number)) && test.holds(type, bits, object);
    }
    long start = Meter.start();
    boolean holds = !meter.isOff(number) && test.holds(type, bits, object);
    stopMeter(number, start, false);
    return holds;
  }

  @Override
  protected TraceProbe.@Nullable Token onBegin(int number, int truth, @Nullable Object receiver) {
    WatchedMethod method = methods[number];
    if (method == null) {
      return null;
    } else if (!method.isMasked) {
      return meter == null
          ? open(method, truth, receiver)
          : openMetered(meter, method, truth, receiver);
    } else if (isResting) {
      masks.maskAll();
      return null;
    }
    OpenCall call = null;
    try {
      if (method.isWatched) {
        call =
            meter == null
                ? open(method, truth, receiver)
                : openMetered(meter, method, truth, receiver);
      }
    } catch (OutOfMemoryError e) {
      masks.maskAll();
      throw e;
    }
    return masks.begin(call);
  }

  @Override
  protected void onFailure(Throwable cause) {
    if (cause instanceof OutOfMemoryError error) {
      isResting = true;
      FullHeap.met(error);
    }
  }

  /** Counts a call that was lost after it began. */
  void fail(Throwable cause) {
    failures++;
    onFailure(cause);
  }

  /** A probe that is off must not be found costly again. */
  void stopMeter(int number, long start, boolean first) {
    if (meter != null && !meter.isOff(number)) {
      meter.stop(number, start, first);
    }
  }

  private @Nullable OpenCall openMetered(
      Meter by, WatchedMethod method, int truth, @Nullable Object receiver) {
    if (by.isOff(method.number)) {
      return null;
    } else if (!by.isDue()) {
      return open(method, truth, receiver);
    }
    long start = Meter.start();
    OpenCall call = open(method, truth, receiver);
    stopMeter(method.number, start, true);
    return call;
  }

  private @Nullable OpenCall open(WatchedMethod method, int truth, @Nullable Object receiver) {
    if (!isOpen) {
      return null;
    }
    // Written once, so that threads share its cache line.
    if (!wasCalled) {
      wasCalled = true;
    }
    if (!condition.holds(truth | ofOutcome | ofTime)) {
      return null;
    } else if (isResting) {
      failures++;
      return null;
    }
    return new OpenCall(this, method, truth, receiver);
  }
}

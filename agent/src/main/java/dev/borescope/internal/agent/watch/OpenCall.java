package dev.borescope.internal.agent.watch;

import dev.borescope.internal.agent.budget.Meter;
import dev.borescope.internal.boot.TraceProbe;
import dev.borescope.internal.options.watch.Comparison;
import org.jspecify.annotations.Nullable;

/**
 * A call in progress that matches or may yet. All its state is here, in a local of the watched
 * method, so a virtual thread takes it along. Until it matches, it calls only intrinsics.
 */
final class OpenCall extends TraceProbe.Token {
  /** So many arguments need no array. */
  private static final int NEAR = 2;

  final WatchedMethod method;
  final @Nullable Object receiver;

  /** What was read as it began; null if that is left to its end. */
  @Nullable Capture capture;

  boolean isMasked;

  private final CallProbe probe;
  private final int truth;
  private @Nullable Object firstObject;
  private @Nullable Object secondObject;
  private long firstBits;
  private long secondBits;
  private @Nullable Object @Nullable [] furtherObjects;
  private long @Nullable [] furtherBits;
  private int count;
  private long start;

  OpenCall(CallProbe probe, WatchedMethod method, int truth, @Nullable Object receiver) {
    this.probe = probe;
    this.method = method;
    this.truth = truth;
    this.receiver = receiver;
    if (method.argumentTypes.length > NEAR) {
      furtherObjects = new Object[method.argumentTypes.length - NEAR];
      furtherBits = new long[method.argumentTypes.length - NEAR];
    }
  }

  @Nullable Object objectAt(int index) {
    return index >= NEAR && furtherObjects != null
        ? furtherObjects[index - NEAR]
        : index == 0 ? firstObject : secondObject;
  }

  long bitsAt(int index) {
    return index >= NEAR && furtherBits != null
        ? furtherBits[index - NEAR]
        : index == 0 ? firstBits : secondBits;
  }

  @Override
  public void onNumber(long bits, char type) {
    int index = count++;
    if (index == 0) {
      firstBits = bits;
    } else if (index == 1) {
      secondBits = bits;
    } else if (furtherBits != null) {
      furtherBits[index - NEAR] = bits;
    }
  }

  @Override
  public void onObject(@Nullable Object value) {
    int index = count++;
    if (index == 0) {
      firstObject = value;
    } else if (index == 1) {
      secondObject = value;
    } else if (furtherObjects != null) {
      furtherObjects[index - NEAR] = value;
    }
  }

  /** The clock is read last, so that the call's time leaves out the reading of its arguments. */
  @Override
  public TraceProbe.@Nullable Token onCommit() {
    boolean isTimed = probe.meter != null && probe.meter.isDue();
    long begun = isTimed ? Meter.start() : 0;
    try {
      if (probe.condition.holds(truth) && !probe.reporter.begin(this)) {
        return null;
      }
      start = System.nanoTime();
      return this;
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      probe.fail(e);
      return null;
    } finally {
      if (isTimed) {
        probe.stopMeter(method.number, begun, false);
      }
    }
  }

  @Override
  public void onExit(char type, long bits, @Nullable Object object) {
    boolean isTimed = probe.meter != null && probe.meter.isDue();
    long begun = isTimed ? Meter.start() : 0;
    try {
      if (probe.isOpen) {
        end(type == 'T', bits, object);
      }
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      probe.fail(e);
    } finally {
      if (isTimed) {
        probe.stopMeter(method.number, begun, false);
      }
    }
  }

  private void end(boolean threw, long bits, @Nullable Object object) {
    int known = truth;
    if (probe.ofOutcome != 0 && capture == null) {
      known |= testOutcome(threw, bits, object);
      if (!probe.condition.holds(known | probe.ofTime)) {
        return;
      }
    }
    long nanos = System.nanoTime() - start;
    for (int index = 0; index < probe.tests.length; index++) {
      if ((probe.ofTime >>> index & 1) != 0 && probe.tests[index].holds('J', nanos, null)) {
        known |= 1 << index;
      }
    }
    if (probe.condition.holds(known) && !probe.reporter.end(this, nanos, threw, bits, object)) {
      probe.isOpen = false;
    }
  }

  /** A call that threw has no result, not even null. One that returned has thrown null. */
  private int testOutcome(boolean threw, long bits, @Nullable Object object) {
    int holding = 0;
    for (int index = 0; index < probe.tests.length; index++) {
      PathTest test = probe.tests[index];
      boolean holds =
          test.root == Comparison.THROWN
              ? test.holds(Field.REFERENCE, 0, threw ? object : null)
              : test.root == Comparison.RESULT
                  && !threw
                  && method.resultType != WatchedMethod.VOID
                  && test.holds(method.resultType, bits, object);
      holding |= holds ? 1 << index : 0;
    }
    return holding;
  }
}

package dev.borescope.internal.agent.trace;

import dev.borescope.internal.agent.budget.Meter;
import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.boot.TraceProbe;
import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.recording.box.Box;
import org.jspecify.annotations.Nullable;

/**
 * Stands in front of the engine under a budget, and times a few of the calls to it. For the meter,
 * a method is twice its id, and a tracepoint twice its index and one.
 */
final class MeteredProbe extends TraceProbe {
  private final Engine engine;
  private final Meter meter;

  MeteredProbe(Engine engine, Meter meter) {
    this.engine = engine;
    this.meter = meter;
    RawAccess.preload(Sample.class);
  }

  static boolean isMethod(int probe) {
    return probe % 2 == 0;
  }

  /** A method's id without flags, or a tracepoint's index. */
  static int idOf(int probe) {
    return probe / 2;
  }

  @Override
  protected @Nullable Token onBegin(int method, @Nullable Object receiver) {
    int probe = 2 * Box.methodOf(method);
    if (meter.isOff(probe)) {
      return null;
    }
    Sample sample = meter.isDue() ? newSample(probe) : null;
    Token token = engine.onBegin(method, receiver);
    return sample == null ? token : sample.around(token);
  }

  @Override
  protected @Nullable Token onPoint(int tracepoint) {
    Sample sample = meter.isDue() ? newSample(2 * tracepoint + 1) : null;
    Token token = engine.onPoint(tracepoint);
    return sample == null ? token : sample.around(token);
  }

  @Override
  protected void onThrowable(Throwable created) {
    engine.onThrowable(created);
  }

  /** Null in a full heap. */
  private @Nullable Sample newSample(int probe) {
    try {
      FullHeap.check();
      return new Sample(probe);
    } catch (OutOfMemoryError e) {
      FullHeap.met(e);
      return null;
    }
  }

  private final class Sample extends Token {
    private final int probe;
    private final long start = Meter.start();

    @SuppressWarnings("NullAway.Init") // It is handed out only by around.
    private Token inner;

    Sample(int probe) {
      this.probe = probe;
    }

    @Nullable Token around(@Nullable Token token) {
      if (token == null) {
        return null;
      }
      inner = token;
      return this;
    }

    @Override
    public void onWatched(boolean masked) {
      inner.onWatched(masked);
    }

    @Override
    public void onNumber(long bits, char type) {
      inner.onNumber(bits, type);
    }

    @Override
    public void onObject(@Nullable Object value) {
      inner.onObject(value);
    }

    @Override
    public @Nullable Token onCommit() {
      Token call = inner.onCommit();
      meter.stop(probe, start, true);
      return around(call);
    }

    @Override
    public void onDelegate(int constructor) {
      inner.onDelegate(constructor);
    }

    @Override
    public void onExit(char type, long bits, @Nullable Object object) {
      long exitStart = Meter.start();
      inner.onExit(type, bits, object);
      meter.stop(probe, exitStart, false);
    }
  }
}

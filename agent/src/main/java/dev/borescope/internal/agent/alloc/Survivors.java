package dev.borescope.internal.agent.alloc;

import dev.borescope.internal.agent.core.KeptStacks;
import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.RingReader;
import dev.borescope.internal.agent.core.SampleContext;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.recording.bore.Measurement;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tells which sampled objects have outlived a collection. {@code alloc/collections.h} says how it
 * knows of one, and what a period is.
 *
 * <p>For the feed's thread. A sample changes its state only after it is written, and the list never
 * allocates, so running out of heap loses none.
 */
final class Survivors implements RingReader.Follower {
  private static final int LIVE = 1;
  private static final int GONE = 2;

  /** Marks the token of an object that only {@code --live} follows. */
  private static final long FORCED = 1L << 32;

  private static final long LONG_NANOS = 2_000_000_000;

  private @Nullable Output output;
  private @Nullable Followed newest;
  private @Nullable Followed next;

  /** The period in which the last update began, and the one before. */
  private long lastPeriod;

  private long periodBefore;

  /** Whether the file lacks the objects that were live as it began. */
  private boolean owesRestatement;

  /** About 250 bytes for half a megabyte, apart from its stack. */
  static final class Followed {
    final Measurement measurement;

    final KeptStacks.Stack kept;
    final @Nullable SampleContext context;

    boolean isLive;
    boolean isInFile;
    @Nullable Followed older;

    Followed(Measurement measurement, KeptStacks.Stack kept, @Nullable SampleContext context) {
      this.context = context;
      this.measurement = measurement;
      this.kept = kept;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean is(Object object) {
      return objectOf((int) measurement.token()) == object;
    }
  }

  Survivors() {
    forgetAll();
  }

  void begin(Output output) {
    this.output = output;
    output.ring.sendFollowedTo(this);
  }

  @Override
  public void prepare(
      Measurement measurement, KeptStacks.Stack kept, @Nullable SampleContext context) {
    next = new Followed(measurement, kept, context);
  }

  @Override
  public void written() {
    Followed sample = Objects.requireNonNull(next);
    sample.older = newest;
    newest = sample;
  }

  @Override
  public void dropped(Measurement measurement) {
    forget((int) measurement.token());
  }

  /** The new file must be told of all that is live. */
  void beginFile() {
    for (Followed sample = newest; sample != null; sample = sample.older) {
      sample.isInFile = false;
    }
    owesRestatement = true;
  }

  /** Writes which objects have survived, and which survivors have died, since the last call. */
  void update(boolean evenWithoutCollection) {
    Output output = Objects.requireNonNull(this.output);
    if (owesRestatement) {
      for (Followed sample = newest; sample != null; sample = sample.older) {
        if (sample.isLive && !sample.isInFile) {
          write(output, sample, output.start().nanoTime(), true);
        }
      }
      owesRestatement = false;
    }
    // Twice after a pause, since samples from before it may still have been in the ring.
    long period = period();
    if (period != periodBefore || evenWithoutCollection) {
      sweep(output);
    }
    periodBefore = lastPeriod;
    lastPeriod = period;
  }

  /** The bytes that have outlived a collection, or have waited long for one. */
  long stayingBytes(long now) {
    long bytes = 0;
    for (Followed sample = newest; sample != null; sample = sample.older) {
      boolean stays = sample.isLive || now - sample.measurement.nanoTime() > LONG_NANOS;
      bytes += stays ? sample.measurement.value() : 0;
    }
    return bytes;
  }

  /** By their objects' identity hashes. */
  Map<Integer, Followed> byHash() {
    Map<Integer, Followed> samples = new HashMap<>();
    for (Followed sample = newest; sample != null; sample = sample.older) {
      samples.put(System.identityHashCode(objectOf((int) sample.measurement.token())), sample);
    }
    return samples;
  }

  /** Stops following every object. */
  void close() {
    newest = null;
    forgetAll();
  }

  private void sweep(Output output) {
    // First, so that a collection during the sweep cannot make garbage seem alive.
    long tested = lastTestedPeriod();
    Followed newer = null;
    for (Followed sample = newest; sample != null; sample = sample.older) {
      int token = (int) sample.measurement.token();
      int state = lookAt(token, tested);
      boolean isLive = state == LIVE;
      if (isLive != sample.isLive) {
        write(output, sample, System.nanoTime(), isLive);
      }
      if (state != GONE) {
        newer = sample;
        continue;
      }
      if (newer == null) {
        newest = sample.older;
      } else {
        newer.older = sample.older;
      }
      forget(token);
    }
  }

  private void write(Output output, Followed sample, long nanoTime, boolean isLive) {
    Measurement it = sample.measurement;
    int sign = isLive ? 1 : -1;
    Measurement change =
        new Measurement(
            Kind.LIVE, nanoTime, it.thread(), it.labels(), sign * it.count(), sign * it.value(), 0);
    output.follow(
        change.endingAt(output.since(nanoTime), sample.kept.number()),
        sample.context,
        it.nanoTime(),
        (it.token() & FORCED) != 0,
        isLive == sample.isLive);
    sample.isLive = isLive;
    sample.isInFile = isLive;
  }

  private static native long period();

  private static native long lastTestedPeriod();

  /** {@link #LIVE}, {@link #GONE}, or zero for an object that is younger than that period. */
  private static native int lookAt(int token, long testedPeriod);

  /** Null if it has been freed. */
  private static native @Nullable Object objectOf(int token);

  private static native void forget(int token);

  private static native void forgetAll();
}

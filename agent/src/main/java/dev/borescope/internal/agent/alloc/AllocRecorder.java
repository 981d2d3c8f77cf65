package dev.borescope.internal.agent.alloc;

import dev.borescope.internal.agent.core.Measurements;
import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.Recorder;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.code.Ownership;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.options.Option;
import dev.borescope.jvmti.Jvmti;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Samples allocation, and follows the sampled objects to see whether they live on. The
 * application's threads run only {@code alloc_sampler.c}.
 */
public final class AllocRecorder implements Recorder {
  private static final String HOW_TO_FORCE =
      " To follow every object at that cost, record with --live.";

  /** Whether objects are followed without {@code --live}. */
  private final boolean follows;

  /** Zero if arrays of any size are followed then. */
  private final long unfollowedArraysFrom;

  private final Survivors survivors;
  private final Jvmti jvmti;
  private final String mainClass;
  private @Nullable Keepers keepers;
  private @Nullable Output output;
  private boolean stopped;
  private boolean notedArrays;
  private boolean notedBias;

  public AllocRecorder(Measurements measurements, AgentOptions options, String mainClass) {
    measurements.open();
    jvmti = measurements.jvmti();
    this.mainClass = mainClass;
    follows = !wouldKeepYoungObjects();
    unfollowedArraysFrom = wouldKeepArraysFrom();
    survivors = new Survivors();
    if (!claim()) {
      throw new BadInputException(
          "allocation cannot be sampled while another agent samples it; stop that one first");
    }
    adapt(List.of(options));
  }

  @Override
  public List<Kind> kinds() {
    return List.of(Kind.ALLOC, Kind.LIVE);
  }

  /** Until now the starting thread has allocated for the other recorders. */
  @Override
  public synchronized void started() {
    if (!stopped) {
      start(Thread.currentThread(), follows, unfollowedArraysFrom);
    }
  }

  @Override
  public void begin(Output output) {
    this.output = output;
    survivors.begin(output);
    if (!follows) {
      output.noteUnfollowed(
          Source.UNFOLLOWED_OBJECTS
              + "following one would keep generational ZGC from freeing"
              + " it while it is young."
              + HOW_TO_FORCE);
    }
  }

  @Override
  public long drain() {
    update(false);
    return keepers == null ? Output.CALM_WAIT_NANOS : keepers.work(Objects.requireNonNull(output));
  }

  @Override
  public void flush() {
    Objects.requireNonNull(output).collect();
    update(true);
  }

  @Override
  public Recorder adapt(List<AgentOptions> wishes) {
    boolean followsAll = false;
    AgentOptions walks = null;
    for (AgentOptions options : wishes) {
      followsAll |= options.has(Option.LIVE);
      walks = options.has(Option.KEEPERS) ? options : walks;
    }
    force(followsAll);
    if (walks == null) {
      endWalks();
    } else if (keepers == null) {
      keepers =
          new Keepers(jvmti, new Ownership(walks.appPackages(), List.of(mainClass)), survivors);
    }
    return this;
  }

  @Override
  public void beginFile() {
    survivors.beginFile();
  }

  @Override
  public synchronized void stop() {
    if (!stopped) {
      stopped = true;
      giveBack();
    }
  }

  @Override
  public void finish() {
    update(true);
    abandon();
  }

  @Override
  public void abandon() {
    endWalks();
    survivors.close();
  }

  private void endWalks() {
    if (keepers != null) {
      keepers.close();
      keepers = null;
    }
  }

  private void update(boolean evenWithoutCollection) {
    survivors.update(evenWithoutCollection);
    if (!notedArrays && hasPassedAnArrayBy()) {
      Objects.requireNonNull(output)
          .noteUnfollowed(
              Source.UNFOLLOWED_ARRAYS
                  + (unfollowedArraysFrom >> 10)
                  + " KiB, since following one would keep G1 from freeing it early."
                  + HOW_TO_FORCE);
      notedArrays = true;
    }
    if (!notedBias && isBiased()) {
      Objects.requireNonNull(output)
          .note(
              Kind.ALLOC,
              "This JVM is not laid out as expected, so its sampler could not be corrected: the"
                  + " figures for short threads, and for objects of some sizes, may be 30% off.");
      notedBias = true;
    }
  }

  /** Takes the JVM's sampler, which serves one agent at a time. */
  private static native boolean claim();

  private static native void start(Thread current, boolean follows, long exceptArraysFrom);

  /** Follows the other objects too, and marks their tokens. */
  private static native void force(boolean followsAll);

  private static native void giveBack();

  /** Whether a sampled array has gone unfollowed for its size. */
  private static native boolean hasPassedAnArrayBy();

  /** Whether this JVM's sampler errs and could not be corrected. */
  private static native boolean isBiased();

  private static native boolean wouldKeepYoungObjects();

  /** The size from which a weak reference would delay an array's freeing, or zero. */
  private static native long wouldKeepArraysFrom();
}

package dev.borescope.internal.agent.alloc;

import dev.borescope.internal.agent.Recorder;
import dev.borescope.internal.agent.stacks.Measurements;
import dev.borescope.internal.agent.stacks.Output;
import dev.borescope.internal.jvmti.AllocationEvent;
import dev.borescope.internal.jvmti.Environment;
import dev.borescope.internal.recording.BadInputException;
import dev.borescope.internal.recording.Kind;
import dev.borescope.jvmti.Capability;
import dev.borescope.jvmti.DirectEvent;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.Listener;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Samples allocation, and follows each sampled object to see whether it lives on. */
public final class AllocRecorder implements Recorder, Listener<DirectEvent.SampledObjectAlloc> {
  /** HotSpot's default. A thread adopts another only after its next sample, so we keep to it. */
  private static final int MEAN_GAP_BYTES = 512 * 1024;

  private final Jvmti jvmti;
  private final Measurements measurements;
  private final Survivors survivors = new Survivors();
  private @Nullable Output output;

  /** Until then the starting thread allocates for the other recorders. */
  private volatile boolean started;

  public AllocRecorder(Measurements measurements) {
    this.measurements = measurements;
    try {
      jvmti = Environment.open("borescope", Capability.GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS);
    } catch (JvmtiException e) {
      throw new BadInputException(
          "allocation cannot be sampled while another agent samples it; stop that one first");
    }
    jvmti.heap().setSamplingInterval(MEAN_GAP_BYTES);
    jvmti.events().subscribe(DirectEvent.SampledObjectAlloc.class, this);
  }

  /**
   * The gaps between samples are exponential, so an object of s bytes is sampled with probability 1
   * - exp(-s / gap). Dividing by that is unbiased at every size.
   */
  @Override
  public void onEvent(DirectEvent.SampledObjectAlloc event) {
    if (!started || Output.isOwnThread(Thread.currentThread())) {
      return;
    }
    double objects = -1 / Math.expm1(-(double) event.size() / MEAN_GAP_BYTES);
    // Rounded at random, since a large object stands for only a little more than one.
    double random = ((System.nanoTime() * 0x9E3779B97F4A7C15L) >>> 11) * 0x1p-53;
    long bytes = Math.round(objects * event.size());
    measurements.add(
        survivors.new Sample((AllocationEvent) event, (long) (objects + random), bytes));
  }

  @Override
  public List<Kind> kinds() {
    return List.of(Kind.ALLOC, Kind.LIVE);
  }

  @Override
  public void started() {
    started = true;
  }

  @Override
  public void begin(Output output) {
    this.output = output;
  }

  @Override
  public long drain() {
    survivors.update(Objects.requireNonNull(output), false);
    return Output.CALM_WAIT_NANOS;
  }

  @Override
  public void flush() {
    Objects.requireNonNull(output).collect();
    survivors.update(output, true);
  }

  @Override
  public void beginFile() {
    survivors.forgetAll();
    Objects.requireNonNull(output)
        .note(
            Kind.LIVE,
            "In a rotated file, live objects are those made in its period that lasted to its end.");
  }

  @Override
  public void stop() {
    jvmti.close();
  }

  @Override
  public void finish() {
    survivors.update(Objects.requireNonNull(output), true);
  }
}

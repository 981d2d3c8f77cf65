package dev.borescope.internal.agent.stacks;

import dev.borescope.internal.recording.Kind;
import dev.borescope.jvmti.Location;
import java.util.List;

/** Something that the current thread has just done, on its way to the recording's thread. */
public class Measurement {
  public final Kind kind;
  public final String label;
  public final long count;
  public final long value;
  public final long nanoTime = System.nanoTime();
  public final String thread = Output.nameOf(Thread.currentThread());

  /** The stack, where it does not travel through the ring. */
  List<Location> trace = List.of();

  public Measurement(Kind kind, String label, long count, long value) {
    this.kind = kind;
    this.label = label;
    this.count = count;
    this.value = value;
  }

  /** What a probe allocates is the agent's, but a wait that it reports is the application's. */
  boolean countsInProbes() {
    return kind != Kind.ALLOC;
  }

  /** Called on the recording's thread once this is written, with the number of its stack. */
  protected void written(int stack) {}
}

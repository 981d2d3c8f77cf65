package dev.borescope.internal.agent.alloc;

import dev.borescope.internal.agent.stacks.Measurement;
import dev.borescope.internal.agent.stacks.Output;
import dev.borescope.internal.jvmti.AllocationEvent;
import dev.borescope.internal.recording.Kind;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Tells which sampled objects have outlived a collection. Each gets a twin that is garbage from the
 * start: once the twin is gone, some collection has had the chance to free the object too. That
 * holds whatever the collector, and forces none. Following an object costs about 200 bytes, and it
 * stands for half a megabyte.
 */
final class Survivors {
  // For the recording's thread alone, oldest first.
  private final Deque<Sample> untested = new ArrayDeque<>();
  private final Deque<Sample> live = new ArrayDeque<>();

  /** Cleared by any collection since the live objects were last looked at. */
  private WeakReference<Object> canary = new WeakReference<>(null);

  /** Made on the allocating thread. */
  final class Sample extends Measurement {
    /** The heap analyser knows this field by name, and ignores it. */
    private final WeakReference<Object> object;

    private final WeakReference<Object> twin = new WeakReference<>(new Object());
    private int stack;

    Sample(AllocationEvent event, long objects, long bytes) {
      super(Kind.ALLOC, event.type().getTypeName(), objects, bytes);
      object = event.weakReference();
    }

    @Override
    protected void written(int stack) {
      this.stack = stack;
      untested.add(this);
    }

    private void write(Output output, int sign) {
      output.measure(
          Kind.LIVE, System.nanoTime(), thread, stack, label, sign * count, sign * value);
    }
  }

  /** Stops following the objects sampled so far. */
  void forgetAll() {
    untested.clear();
    live.clear();
  }

  /** Writes which objects have survived, and which survivors have died, since the last call. */
  void update(Output output, boolean evenWithoutCollection) {
    // A canary that was made during a concurrent collection outlives it, but older twins do not.
    boolean collected =
        canary.refersTo(null) || (!untested.isEmpty() && untested.getFirst().twin.refersTo(null));
    if (!evenWithoutCollection && !collected) {
      return;
    }
    canary = new WeakReference<>(new Object());
    // A sample moves only after it is written, so running out of heap loses none.
    for (int left = live.size(); left > 0; left--) {
      Sample sample = live.getFirst();
      if (sample.object.refersTo(null)) {
        sample.write(output, -1);
        live.removeFirst();
      } else {
        live.add(live.removeFirst());
      }
    }
    for (int left = untested.size(); left > 0; left--) {
      Sample sample = untested.getFirst();
      // The twin first: a collection between the two looks must not make garbage seem alive.
      boolean tested = sample.twin.refersTo(null);
      boolean alive = !sample.object.refersTo(null);
      if (tested && alive) {
        sample.write(output, 1);
      }
      untested.removeFirst();
      if (alive) {
        (tested ? live : untested).add(sample);
      }
    }
  }
}

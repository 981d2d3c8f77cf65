package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.StackFrame;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;

/** Finds dead objects that wait while the finalizer thread is held up in a {@code finalize}. */
final class FinalizerLeak {
  /** Small objects often stand for files or native memory. */
  private static final int LEAST_WAITING = 5000;

  private FinalizerLeak() {}

  static List<Finding> find(LeakScene scene) {
    Heap heap = scene.heap();
    Type finalizer = heap.types.find("java.lang.ref.Finalizer");
    int head = heap.follow(Statics.object(heap, finalizer, "queue"), "head");
    if (finalizer == null || head == 0) {
      return List.of();
    }
    for (int thread : scene.threads().all.toIntArray()) {
      if (heap.type(thread).name.equals("java.lang.ref.Finalizer$FinalizerThread")) {
        for (StackFrame frame : scene.threads().stack(thread)) {
          if (frame.method().equals("finalize")) {
            return examine(scene, queue(heap, finalizer, head), thread, frame);
          }
        }
      }
    }
    return List.of();
  }

  /** The last one links to itself. */
  private static IntArrayList queue(Heap heap, Type finalizer, int head) {
    IntArrayList queue = new IntArrayList();
    Field next = finalizer.field("next");
    for (int node = head;
        next != null
            && node != 0
            && heap.graph.type(node) == finalizer.index
            && (queue.isEmpty() || node != queue.topInt())
            && queue.size() < heap.histogram.count(finalizer.index);
        node = heap.slot(node, next.slot())) {
      queue.add(node);
    }
    return queue;
  }

  private static List<Finding> examine(
      LeakScene scene, IntArrayList queue, int thread, StackFrame finalize) {
    Heap heap = scene.heap();
    Finding finding = new Finding(Suspect.Kind.MANY);
    IntArrayList positions = new IntArrayList();
    for (int node : queue.toIntArray()) {
      int referent = heap.follow(node, "referent");
      if (referent != 0) {
        finding.subjects.add(referent);
        positions.add(heap.tree.position(node));
        positions.add(heap.tree.position(referent));
      }
    }
    finding.addOutermost(heap.tree, positions);
    int waiting = finding.subjects.size();
    if (waiting < LEAST_WAITING && finding.bytes < scene.least()) {
      return List.of();
    }
    List<String> classes = new ArrayList<>();
    Finding.spread(finding.subjects, Finding.SAMPLE)
        .forEach((int object) -> classes.add(heap.type(object).name));
    finding.cause = Suspect.Cause.FINALIZER;
    finding.threads = scene.threads().groups(IntArrayList.of(thread));
    String state = finding.threads.get(0).state();
    finding.isCertain = waiting >= LEAST_WAITING || !state.equals("running");
    finding.heldBy.add(finalize.toString());
    finding.say(
        Words.count(waiting, "dead object")
            + ", most often "
            + Words.commonest(classes)
            + ", cannot be freed until they are finalized, and the one finalizer thread is "
            + state
            + " in "
            + finalize
            + ".");
    return List.of(finding);
  }
}

package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.StackFrame;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Tree;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The error for which a JVM wrote its dump. The dump does not have the error's message.
 *
 * @param line the innermost frame of the application's, or else of a library's
 * @param stack innermost frame first
 * @param maxHeapBytes null if the dump does not show it
 * @param heapWasFull true too if that is not known
 */
public record OutOfMemory(
    Item thread,
    @Nullable String line,
    List<String> stack,
    @Nullable Long maxHeapBytes,
    boolean heapWasFull) {
  /** Collectors keep some of the heap for themselves, and Parallel GC gives up early. */
  private static final double FULL_SHARE = 0.7;

  /** G1 gives an array of this size whole regions, and so may leave half the heap unused. */
  private static final long HUMONGOUS_BYTES = 1 << 19;

  private static final int LEAST_HUMONGOUS = 8;
  private static final int MANY_LOADERS = 10;
  private static final int MOST_PROPERTIES = 1000;

  static @Nullable OutOfMemory of(LeakScene scene) {
    Heap heap = scene.heap();
    int thread = failingThread(heap, scene.threads());
    if (thread == 0) {
      return null;
    }
    List<StackFrame> stack = new ArrayList<>(scene.threads().stack(thread));
    stack.remove(0);
    StackFrame line = scene.threads().line(stack);
    long max = maxHeap(heap);
    return new OutOfMemory(
        Item.of(heap, thread),
        line == null ? null : line.toString(),
        stack.stream().map(StackFrame::toString).toList(),
        max > 0 ? Long.valueOf(max) : null,
        heap.facts.bytes() + wastedRegions(heap) >= FULL_SHARE * max);
  }

  /**
   * HotSpot marks that thread by a frame of the error's constructor. Returns 0 if there is none.
   */
  static int failingThread(Heap heap, LiveThreads threads) {
    for (int thread : threads.all.toIntArray()) {
      if (!threads.isVirtual(thread) || heap.follow(thread, "carrierThread") != 0) {
        List<StackFrame> stack = threads.stack(thread);
        if (!stack.isEmpty() && stack.get(0).className().equals("java.lang.OutOfMemoryError")) {
          return thread;
        }
      }
    }
    return 0;
  }

  /**
   * In a heap that was not full, puts first what the thread was enlarging, or the loaders that may
   * have filled Metaspace, or else the request itself.
   */
  void blame(LeakScene scene, List<Finding> suspects, List<Finding> cleared) {
    Heap heap = scene.heap();
    int failing = failingThread(heap, scene.threads());
    IntArrayList locals = LiveThreads.locals(heap, failing);
    List<Finding> all = new ArrayList<>(suspects);
    all.addAll(cleared);
    for (Finding finding : all) {
      boolean isAtHand =
          finding.bytes >= heap.usedBytes() / 5
              && (finding.subjects.intStream().anyMatch(locals::contains)
                  || isWithin(heap.tree, finding, heap.tree.position(failing)));
      if (isAtHand
          || (finding.kind == Suspect.Kind.CLASS_LOADER
              && (isLoading() || finding.subjects.size() >= MANY_LOADERS))) {
        cleared.remove(finding);
        suspects.remove(finding);
        suspects.add(0, finding);
        return;
      }
    }
    Finding request = new Finding(Suspect.Kind.REQUEST);
    request.subjects.add(failing);
    request.say(
        (thread.name() == null ? "A thread" : "Thread \"" + thread.name() + "\"")
            + (isLoading() ? " was loading a class" : " probably asked for one huge array")
            + (line == null ? "" : " in " + line)
            + (isLoading()
                ? ", so it was probably Metaspace that ran out."
                : ", since the heap was far from full."));
    if (line != null) {
      request.heldBy.add(line);
    }
    suspects.add(0, request);
  }

  private boolean isLoading() {
    return !stack.isEmpty()
        && stack
            .get(0)
            .matches("(java\\.lang|jdk\\.internal|sun\\.misc)\\..*(define\\w*Class|forName).*");
  }

  private static boolean isWithin(Tree tree, Finding finding, int position) {
    return !finding.positions.isEmpty()
        && finding.positions.getInt(0) > position
        && finding.positions.getInt(0) < tree.end(position);
  }

  /** As much again as the large arrays take, if there are several. */
  private static long wastedRegions(Heap heap) {
    long count = 0;
    long bytes = 0;
    for (int object = 1; object < heap.graph.size; object++) {
      long size = heap.graph.shallow(object);
      count += size >= HUMONGOUS_BYTES ? 1 : 0;
      bytes += size >= HUMONGOUS_BYTES ? size : 0;
    }
    return count < LEAST_HUMONGOUS ? 0 : bytes;
  }

  /** The limit for direct buffers is the heap's, unless an option sets it. Returns 0 if so. */
  private static long maxHeap(Heap heap) {
    Type vm = heap.types.find("jdk.internal.misc.VM");
    vm = vm != null ? vm : heap.types.find("sun.misc.VM");
    int saved = Statics.object(heap, vm, "savedProps");
    Contents properties = saved == 0 ? null : Contents.first(heap, saved, MOST_PROPERTIES);
    if (properties == null || !properties.isMap()) {
      return 0;
    }
    for (int at = 0; at < properties.keys.size(); at++) {
      if ("sun.nio.MaxDirectMemorySize".equals(Strings.text(heap, properties.keys.getInt(at), 40))
          && !"-1".equals(Strings.text(heap, properties.values.getInt(at), 40))) {
        return 0;
      }
    }
    return Statics.number(heap, Statics.field(vm, "directMemory"));
  }
}

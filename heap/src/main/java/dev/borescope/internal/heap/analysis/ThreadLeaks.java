package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.StackFrame;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.code.Owner;
import dev.borescope.internal.model.code.Ownership;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntLinkedOpenHashSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds threads that pile up. Their stacks are outside the heap, so they are judged by count. */
final class ThreadLeaks {
  /** With fewer, what their locals hold is a pile like any other. */
  private static final int LEAST_THREADS = 4;

  private static final int LEAST_POOLS = 50;
  private static final int LEAST_UNPOOLED = 200;
  private static final int LEAST_POOLED = 1000;
  private static final int LEAST_VIRTUAL = 5000;

  /** More than a thread's own objects take. */
  private static final long LEAST_LADEN_BYTES = 4000;

  /** What the threads of a library hold when all is well. */
  private static final long ORDINARY_BYTES = 16_000_000;

  /** A quarter of the usual reservation for a stack. */
  private static final long STACK_BYTES = 1 << 18;

  private final LeakScene scene;
  private final Heap heap;
  private final LiveThreads threads;

  private ThreadLeaks(LeakScene scene) {
    this.scene = scene;
    heap = scene.heap();
    threads = scene.threads();
  }

  static List<Finding> find(LeakScene scene) {
    return new ThreadLeaks(scene).find();
  }

  private List<Finding> find() {
    Map<String, IntArrayList> families = new LinkedHashMap<>();
    for (int thread : threads.all.toIntArray()) {
      families.computeIfAbsent(family(thread), key -> new IntArrayList()).add(thread);
    }
    List<Finding> findings = new ArrayList<>();
    for (IntArrayList family : families.values()) {
      if (family.size() >= LEAST_THREADS) {
        examine(family, findings);
      }
    }
    return findings;
  }

  /** Threads that one piece of code starts run the same class, or else have like names. */
  private String family(int thread) {
    String task = heap.type(threads.task(thread)).name;
    return threads.isVirtual(thread)
        + " "
        + (scene.isApplicationClass(task) ? task : task + " " + threads.pattern(thread));
  }

  private void examine(IntArrayList family, List<Finding> findings) {
    int first = family.getInt(0);
    boolean isVirtual = threads.isVirtual(first);
    IntLinkedOpenHashSet pools = new IntLinkedOpenHashSet();
    IntArrayList laden = new IntArrayList();
    long ladenBytes = 0;
    for (int thread : family.toIntArray()) {
      long bytes = heap.retained(thread) - Threads.threadLocalBytes(heap, thread);
      // What one thread has much of is a pile, which says more.
      if (bytes >= LEAST_LADEN_BYTES && bytes < scene.least()) {
        laden.add(thread);
        ladenBytes += bytes;
      }
      pools.add(isVirtual ? 0 : pool(thread));
    }
    pools.remove(0);
    // The idle threads of a cached pool end by themselves.
    boolean isBounded =
        pools.isEmpty()
            ? !isVirtual && isInLibrarysPool(first)
            : heap.number(pools.firstInt(), "maximumPoolSize", 1) < Integer.MAX_VALUE
                || LiveThreads.isIdle(threads.stack(first));
    int least = isVirtual ? LEAST_VIRTUAL : isBounded ? LEAST_POOLED : LEAST_UNPOOLED;
    boolean areMany = family.size() >= least || pools.size() >= LEAST_POOLS;
    if (areMany || ladenBytes >= scene.least()) {
      Finding finding = new Finding(Suspect.Kind.THREADS);
      finding.subjects.addAll(areMany ? family : laden);
      IntArrayList positions = new IntArrayList();
      finding.subjects.forEach((int thread) -> positions.add(heap.tree.position(thread)));
      finding.addOutermost(heap.tree, positions);
      finding.unseenBytes = isVirtual || !areMany ? 0 : family.size() * STACK_BYTES;
      finding.isCertain = areMany;
      describe(finding, new IntArrayList(pools));
      findings.add(finding);
    }
  }

  /** A timer is a pool of one. */
  private int pool(int thread) {
    if (heap.type(thread).isA("java.util.concurrent.ForkJoinWorkerThread")) {
      return heap.follow(thread, "pool");
    }
    return heap.type(thread).name.equals("java.util.TimerThread")
        ? thread
        : threads.executor(thread);
  }

  private boolean isInLibrarysPool(int thread) {
    for (StackFrame frame : threads.stack(thread)) {
      if (threads.owner(frame) == Owner.LIBRARY
          && frame.className().matches(".*(Pool|Executor).*")) {
        return !frame.className().contains("SimpleAsync");
      }
    }
    return false;
  }

  private void describe(Finding finding, IntArrayList pools) {
    IntArrayList family = finding.subjects;
    int first = family.getInt(0);
    boolean isVirtual = threads.isVirtual(first);
    String task = heap.type(threads.task(first)).name;
    String pattern = threads.pattern(first);
    finding.threads = threads.groups(family);
    finding.say(
        Words.count(family.size(), isVirtual ? "virtual thread" : "thread")
            + (pattern.isEmpty() ? "" : " named like \"" + pattern + "\"")
            + (Ownership.isJdk(task) ? "" : ", which run " + Words.objects(task) + ",")
            + (finding.isCertain ? " have not ended: " : " hold this between them: ")
            + (family.size() > LiveThreads.SAMPLE
                ? "by a sample of " + Words.number(LiveThreads.SAMPLE) + ", "
                : "")
            + threads.doing(finding.threads.get(0), family.size())
            + ".");
    String line = finding.threads.get(0).line();
    if (line != null && !Ownership.isJdk(line)) {
      finding.heldBy.add(line);
    }
    finding.isLibrarys =
        !finding.isCertain
            && !scene.isApplicationClass(task)
            && (line == null || !scene.isApplicationClass(line));
    finding.ordinaryBytes = finding.isLibrarys ? ORDINARY_BYTES : 0;
    describeLocals(finding);
    if (pools.size() >= LEAST_POOLS) {
      describePools(finding, pools);
    } else if (pools.size() == 1) {
      Places.Place place = scene.places().of(pools);
      if (!Ownership.isJdk(place.name())) {
        finding.say("Their pool is " + place.phrase() + ".");
        finding.setPlace(place);
      }
    }
    int blocker = heap.follow(first, "parkBlocker");
    if (blocker != 0 && finding.threads.get(0).stack().isEmpty()) {
      finding.say("They wait on a " + heap.type(blocker).name + ".");
    }
    if (!isVirtual && finding.isCertain) {
      finding.say("Each has a stack outside the heap, which is not counted.");
    }
  }

  /** Names the largest thing that the largest thread has to itself. */
  private void describeLocals(Finding finding) {
    int thread = heap.tree.position(Suspects.largest(heap, finding.subjects));
    IntArrayList own = new IntArrayList();
    for (int at = thread + 1; at < heap.tree.end(thread); at = heap.tree.end(at)) {
      own.add(heap.tree.object(at));
    }
    int largest = own.isEmpty() ? 0 : Suspects.largest(heap, own);
    if (heap.retained(largest) >= LEAST_LADEN_BYTES) {
      finding.say(
          "The largest has "
              + Words.size(heap.retained(largest))
              + " in a "
              + heap.type(largest).name
              + ".");
    }
  }

  private void describePools(Finding finding, IntArrayList pools) {
    int pool = pools.getInt(0);
    boolean isTimer = finding.subjects.contains(pool);
    finding.say(
        "They belong to "
            + Words.number(pools.size())
            + " different "
            + (isTimer ? "java.util.Timer" : heap.type(pool).name)
            + ", which were never "
            + (isTimer ? "cancelled." : "shut down."));
    int queue = heap.follow(pool, isTimer ? "queue" : "workQueue");
    Contents tasks = queue == 0 ? null : Contents.first(heap, queue, 1);
    int factory = heap.follow(pool, "threadFactory");
    if (tasks != null && !tasks.keys.isEmpty() && tasks.keys.getInt(0) != 0) {
      String task = heap.type(threads.task(tasks.keys.getInt(0))).name;
      finding.say("Their tasks are " + Words.objects(task) + ".");
    } else if (factory != 0 && scene.isApplicationClass(heap.type(factory).name)) {
      finding.say("Their thread factories are " + Words.objects(heap.type(factory).name) + ".");
    }
    Places.Place place = isTimer ? null : scene.places().of(pool);
    if (place != null && scene.isApplicationField(place.name())) {
      finding.say("One is " + place.phrase() + ".");
      finding.setPlace(place);
    }
  }
}

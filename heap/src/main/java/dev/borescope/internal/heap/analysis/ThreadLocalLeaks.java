package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Tree;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Sums each thread-local's values over all threads, since a pool hides them in small shares. */
final class ThreadLocalLeaks {
  /** A buffer for each thread is common, and does not grow. */
  private static final long BUFFER_BYTES = 140_000;

  private static final long ORDINARY_BYTES = 8_000_000;
  private static final int MOST_THREADS = 1000;

  private static final String GONE = "thread-locals that are gone";
  private static final int LEAST_SELF_KEPT = 100;

  private ThreadLocalLeaks() {}

  static List<Finding> find(LeakScene scene, long leastBytes) {
    Heap heap = scene.heap();
    Int2ObjectOpenHashMap<IntArrayList> valuesByKey = new Int2ObjectOpenHashMap<>();
    for (int thread : scene.threads().all.toIntArray()) {
      for (String field : List.of("threadLocals", "inheritableThreadLocals")) {
        int table = heap.follow(heap.follow(thread, field), "table");
        for (long at = 0; heap.isObjectArray(table) && at < heap.arrayLength(table); at++) {
          int entry = heap.slot(table, at);
          int value = heap.tree.position(heap.follow(entry, "value"));
          // A value that something else keeps too is not the thread-local's to free.
          if (value != Tree.TOP && heap.tree.dominator(value) == heap.tree.position(entry)) {
            valuesByKey
                .computeIfAbsent(heap.follow(entry, "referent"), key -> new IntArrayList())
                .add(value);
          }
        }
      }
    }
    // Thread-locals in an instance field are many, each with few values.
    Map<String, IntArrayList> valuesByPlace = new TreeMap<>();
    Map<Long, String> places = new HashMap<>();
    for (Int2ObjectMap.Entry<IntArrayList> values : valuesByKey.int2ObjectEntrySet()) {
      valuesByPlace
          .computeIfAbsent(place(heap, values.getIntKey(), places), key -> new IntArrayList())
          .addAll(values.getValue());
    }
    List<Finding> findings = new ArrayList<>();
    valuesByPlace.forEach(
        (place, values) -> {
          Finding finding = new Finding(Suspect.Kind.THREAD_LOCAL);
          finding.addOutermost(heap.tree, values);
          if (finding.bytes >= leastBytes) {
            describe(scene, finding, place);
            findings.add(finding);
          }
        });
    return findings;
  }

  private static void describe(LeakScene scene, Finding finding, String place) {
    Heap heap = scene.heap();
    finding.positions.forEach((int at) -> finding.subjects.add(heap.tree.object(at)));
    int count = finding.subjects.size();
    int largest = Suspects.largest(heap, finding.subjects);
    String className = heap.type(largest).name;
    finding.setPlace(scene.places().of(finding.subjects));
    finding.heldBy.set(0, place);
    IntOpenHashSet keys = new IntOpenHashSet();
    for (int value : Finding.spread(finding.subjects, Finding.SAMPLE).toIntArray()) {
      keys.add(scene.places().threadLocal(value));
    }
    String subject =
        place.equals(GONE)
            ? "Thread-locals that are gone, and were never removed, still keep"
            : keys.size() == 1
                ? "The thread-local in " + place + " keeps"
                : "Many thread-locals, each in its own " + place + ", keep";
    boolean isContainer = scene.containers().isContainerType(heap.graph.type(largest));
    finding.say(
        subject
            + (count == 1
                ? " one value, a "
                : " " + Words.number(count) + " values, the largest a ")
            + className
            + (isContainer ? " of " + Entries.of(scene, IntArrayList.of(largest)).phrase() : "")
            + ".");
    int key = scene.places().threadLocal(largest);
    if (KeyFaults.isSelfKept(heap, heap.paths.before(largest), key)) {
      finding.cause = Suspect.Cause.WEAK_KEYS;
      finding.isCertain = keys.size() >= LEAST_SELF_KEPT;
      finding.say("Each value leads back to its thread-local, so none is ever dropped.");
    }
    finding.isLibrarys =
        !finding.isCertain
            && !scene.isApplicationClass(className)
            && !place.equals(GONE)
            && !scene.isApplicationField(place);
    boolean isBuffer =
        keys.size() == 1
            && !place.equals(GONE)
            && (heap.type(largest).isArray() || scene.containers().isBuffer(largest));
    if (isBuffer || finding.isLibrarys) {
      finding.ordinaryBytes =
          Math.max(
              ORDINARY_BYTES,
              Math.min(count, MOST_THREADS) * (keys.size() == 1 ? BUFFER_BYTES : 0));
    }
    Piles.excuseIfWeak(heap, finding);
  }

  private static String place(Heap heap, int key, Map<Long, String> known) {
    if (key == 0 || !heap.paths.isStrong(key)) {
      return GONE;
    }
    int owner = heap.paths.before(key);
    int link = Labels.link(heap, owner, key);
    return known.computeIfAbsent(
        Labels.childKey(0, link, Labels.likeness(heap, owner)), unused -> Paths.holder(heap, key));
  }
}

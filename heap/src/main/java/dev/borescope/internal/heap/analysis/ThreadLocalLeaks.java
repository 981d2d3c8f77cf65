package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Tree;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Sums each thread-local's values over all threads, since a pool hides them in small shares. */
final class ThreadLocalLeaks {
  private ThreadLocalLeaks() {}

  static List<Finding> find(Heap heap, long leastBytes) {
    Int2ObjectOpenHashMap<IntArrayList> valuesByKey = new Int2ObjectOpenHashMap<>();
    for (int thread : Threads.all(heap).toIntArray()) {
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
          finding.remark = place;
          if (finding.bytes >= leastBytes) {
            findings.add(finding);
          }
        });
    return findings;
  }

  private static String place(Heap heap, int key, Map<Long, String> known) {
    if (key == 0 || !heap.paths.isStrong(key)) {
      return "Thread-locals that are gone, and were never removed, still keep";
    }
    int owner = heap.paths.before(key);
    int link = owner == 0 ? Labels.NONE : Labels.link(heap, owner, key);
    return known.computeIfAbsent(
        Labels.childKey(0, link, Labels.likeness(heap, owner)),
        unused ->
            "The thread-local in " + new Paths(heap, heap.paths).routeTo(key).holder() + " keeps");
  }
}

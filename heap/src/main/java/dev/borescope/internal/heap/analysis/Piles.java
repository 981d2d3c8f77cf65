package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.store.Workers;
import it.unimi.dsi.fastutil.ints.IntLinkedOpenHashSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Puts accumulations to the containers that have them, and joins those that are one matter. */
final class Piles {
  /** From this share of its bytes, a finding is the collector's to free. */
  private static final double WEAK_SHARE = 0.6;

  /** With more, indexing referrers takes seconds, which a lesser suspect is not worth. */
  private static final int QUICK_OBJECTS = 5_000_000;

  private final LeakScene scene;
  private final Heap heap;

  /** For the findings whose objects are in several structures. */
  private final Map<Finding, List<Holders.Holder>> holders = new HashMap<>();

  Piles(LeakScene scene) {
    this.scene = scene;
    heap = scene.heap();
  }

  List<Finding> explain(List<Finding> accumulations) {
    List<Finding> largestFirst = new ArrayList<>(accumulations);
    largestFirst.sort((one, other) -> Long.compare(other.bytes, one.bytes));
    Map<Object, Finding> merged = new LinkedHashMap<>();
    for (Finding finding : largestFirst) {
      Finding first = merged.putIfAbsent(attribute(finding, largestFirst.get(0)), finding);
      if (first != null) {
        join(first, finding);
      }
    }
    List<Finding> findings = new ArrayList<>(merged.values());
    for (Finding shared : List.copyOf(findings)) {
      for (Holders.Holder holder : holders.getOrDefault(shared, List.of())) {
        // The tables of those structures are part of the same leak.
        Finding own = merged.get(key(holder.containers().iterator().nextInt()));
        if (own != null && own.bytes <= shared.bytes && findings.remove(own)) {
          shared.addAll(own);
        }
      }
    }
    Workers.share(findings.size(), at -> Inside.of(heap, findings.get(at)));
    for (Finding finding : findings) {
      new PileStory(scene, finding).tell(holders.getOrDefault(finding, List.of()));
      excuseIfWeak(heap, finding);
    }
    return findings;
  }

  static void excuseIfWeak(Heap heap, Finding finding) {
    double share = Inside.of(heap, finding).weakShare();
    if (share >= WEAK_SHARE) {
      finding.excuse =
          "Only soft or weak references hold "
              + (share > 0.99 ? "it" : "about " + Math.round(100 * share) + "% of it")
              + ", so the collector can free that.";
    }
  }

  private void join(Finding first, Finding other) {
    first.addAll(other);
    if (first.kind == Suspect.Kind.HOLDER) {
      IntLinkedOpenHashSet subjects = new IntLinkedOpenHashSet(first.subjects);
      subjects.addAll(other.subjects);
      first.subjects.clear();
      first.subjects.addAll(subjects);
    }
  }

  /** Sets a finding's subjects. Returns a key that is equal for findings about the same place. */
  private Object attribute(Finding finding, Finding largest) {
    if (finding.kind == Suspect.Kind.HOLDER) {
      int object = heap.tree.object(finding.positions.getInt(0));
      int container = scene.containers().around(object);
      finding.subjects.add(container == 0 ? object : container);
      return key(finding.subjects.getInt(0));
    }
    int[] objects = finding.positions.toIntArray();
    long most = -1;
    for (int at = 0; at < objects.length; at++) {
      long bytes = heap.tree.retained(objects[at]);
      objects[at] = heap.tree.object(objects[at]);
      if (bytes > most) {
        most = bytes;
        finding.largest = objects[at];
      }
    }
    finding.subjects.addElements(0, objects);
    int first = finding.subjects.getInt(0);
    finding.pileType = heap.graph.type(first);
    boolean isWorthSearch = heap.graph.size < QUICK_OBJECTS || 3 * finding.bytes >= largest.bytes;
    List<Holders.Holder> found =
        isWorthSearch && heap.paths.isStrong(first) && !Holders.isJunction(heap, first)
            ? scene.holders().of(finding.subjects)
            : List.of();
    if (found.size() == 1
        && found.get(0).containers().size() == 1
        && 4 * found.get(0).held() > 3 * found.get(0).sampled()) {
      // The other references to them are weak, or from among themselves.
      finding.kind = Suspect.Kind.HOLDER;
      finding.largest = 0;
      finding.subjects.clear();
      finding.subjects.addAll(found.get(0).containers());
      return key(finding.subjects.getInt(0));
    }
    if (found.isEmpty()) {
      return finding;
    }
    holders.put(finding, found);
    Set<Long> fields = new TreeSet<>();
    found.forEach(holder -> fields.add(holder.field()));
    return fields;
  }

  /** Holders of one class in one place, such as a buffer in each worker, are one suspect. */
  private Object key(int object) {
    return List.of(heap.type(object).name, Paths.holder(heap, object));
  }
}

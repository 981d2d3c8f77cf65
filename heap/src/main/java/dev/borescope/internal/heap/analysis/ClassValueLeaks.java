package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Histogram;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Sums the values of each {@code ClassValue}. A class keeps them in a field that HotSpot leaves out
 * of a dump, so they seem unreachable and are in no dominator tree.
 */
final class ClassValueLeaks {
  private final LeakScene scene;
  private final Heap heap;
  private final BitSet seen = new BitSet();

  private ClassValueLeaks(LeakScene scene) {
    this.scene = scene;
    heap = scene.heap();
  }

  static List<Finding> find(LeakScene scene, long unreachableBytes) {
    Heap heap = scene.heap();
    Type mapType = heap.types.find("java.lang.ClassValue$ClassValueMap");
    if (mapType == null || unreachableBytes < scene.least()) {
      return List.of();
    }
    IntArrayList maps = new IntArrayList();
    // A map's key is the identity of a ClassValue.
    Int2IntOpenHashMap owners = new Int2IntOpenHashMap();
    boolean[] isClassValue = heap.typesWhere(type -> type.isA("java.lang.ClassValue"));
    for (int object = 1; object < heap.graph.size; object++) {
      int type = heap.graph.type(object);
      if (type == mapType.index) {
        maps.add(object);
      } else if (isClassValue[type]) {
        owners.put(heap.follow(object, "identity"), object);
      }
    }
    Map<String, IntArrayList> valuesByOwner = new TreeMap<>();
    for (int map : maps.toIntArray()) {
      Contents entries = Contents.of(heap, map, Integer.MAX_VALUE);
      for (int at = 0; entries != null && at < entries.values.size(); at++) {
        int owner = owners.get(entries.keys.getInt(at));
        int value = heap.follow(entries.values.getInt(at), "value");
        if (owner != 0 && value != 0) {
          IntArrayList pairs =
              valuesByOwner.computeIfAbsent(heap.type(owner).name, key -> new IntArrayList());
          pairs.add(owner);
          pairs.add(value);
        }
      }
    }
    ClassValueLeaks search = new ClassValueLeaks(scene);
    List<Finding> findings = new ArrayList<>();
    valuesByOwner.values().forEach(pairs -> search.examine(pairs, findings));
    return findings;
  }

  /** Takes pairs of a ClassValue and a value, for the ClassValues of one class. */
  private void examine(IntArrayList pairs, List<Finding> findings) {
    Finding finding = new Finding(Suspect.Kind.CLASS_VALUE);
    Histogram histogram = new Histogram(heap.types.size());
    int largest = 0;
    long most = -1;
    for (int at = 1; at < pairs.size(); at += 2) {
      long bytes = measure(pairs.getInt(at), histogram);
      finding.bytes += bytes;
      if (bytes > most) {
        most = bytes;
        largest = at;
      }
    }
    if (finding.bytes < scene.least()) {
      return;
    }
    int owner = pairs.getInt(largest - 1);
    int value = pairs.getInt(largest);
    finding.inside = Inside.of(heap, histogram);
    finding.subjects.add(value);
    String subject = "A ClassValue of the class " + heap.type(owner).name;
    if (heap.isReachable(owner)) {
      finding.setPlace(scene.places().of(owner));
      subject = "The ClassValue in " + finding.heldBy.get(0);
    }
    long size =
        scene.containers().isContainerType(heap.graph.type(value))
            ? scene.containers().size(value)
            : -1;
    finding.say(
        subject
            + (pairs.size() == 2
                ? " keeps one value, a "
                : " keeps " + Words.number(pairs.size() / 2) + " values, the largest a ")
            + heap.type(value).name
            + (size < 0 ? "" : " of " + Words.number(size))
            + ". A value lives as long as the class that it was computed for. The dump lacks that"
            + " reference, so other commands call these objects unreachable.");
    if (!heap.isReachable(owner)) {
      finding.say("Only its own values keep the ClassValue, so they are never dropped.");
    }
    findings.add(finding);
  }

  /** Counts what only seems unreachable from here, and was not counted before. */
  private long measure(int value, Histogram histogram) {
    long bytes = 0;
    IntArrayList pending = IntArrayList.of(value);
    while (!pending.isEmpty()) {
      int object = pending.popInt();
      if (object != 0 && !heap.isReachable(object) && !seen.get(object)) {
        seen.set(object);
        int type = heap.graph.type(object);
        histogram.add(type, 1, heap.graph.shallow(object));
        bytes += heap.graph.shallow(object);
        pending.add(heap.graph.classObject(type));
        for (int at = 0, target; (target = heap.slot(object, at)) >= 0; at++) {
          if (at != heap.graph.weakSlot(type)) {
            pending.add(target);
          }
        }
      }
    }
    return bytes;
  }
}

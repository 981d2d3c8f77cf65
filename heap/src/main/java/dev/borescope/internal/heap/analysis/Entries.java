package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Tree;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What some like containers have: their own count, and a sample of the entries. */
final class Entries {
  private static final int MOST_CONTAINERS = 20;
  private static final int SAMPLE = 400;

  /** How many of the objects that an element retains are searched for the application's. */
  private static final int REACH = 64;

  /** Negative if the containers are of no known kind. */
  long count;

  /** The count of the fullest. */
  long most;

  /** The elements, or a map's keys. Any may be 0. */
  final IntArrayList keys = new IntArrayList();

  final IntArrayList values = new IntArrayList();
  final IntArrayList nodes = new IntArrayList();

  private final LeakScene scene;
  private final Heap heap;
  private @Nullable String unit;

  private Entries(LeakScene scene) {
    this.scene = scene;
    heap = scene.heap();
  }

  static Entries of(LeakScene scene, IntArrayList containers) {
    Entries entries = new Entries(scene);
    Heap heap = scene.heap();
    for (int container : containers.toIntArray()) {
      long size = scene.containers().size(container);
      entries.count += size;
      entries.most = Math.max(entries.most, size);
    }
    int[] sample = Finding.spread(containers, MOST_CONTAINERS).toIntArray();
    for (int container : sample) {
      if (heap.isObjectArray(container)) {
        entries.addElements(container, SAMPLE / sample.length);
      } else {
        entries.add(Contents.first(heap, container, SAMPLE / sample.length));
      }
    }
    if (scene.containers().isBuffer(sample[0])) {
      entries.unit = heap.follow(sample[0], "buf") != 0 ? "bytes" : "characters";
    } else if (heap.type(sample[0]).isArray() && !heap.isObjectArray(sample[0])) {
      entries.unit = "elements";
    }
    return entries;
  }

  boolean isMap() {
    return !values.isEmpty();
  }

  /** Whether they are characters or numbers. */
  boolean arePrimitive() {
    return unit != null;
  }

  @Nullable String keyClass() {
    return commonestClass(keys);
  }

  @Nullable String valueClass() {
    return commonestClass(values);
  }

  /** Such as "2,000 entries, most often from String to Session". */
  String phrase() {
    String key = keyClass();
    String value = valueClass();
    if (count < 0) {
      return "many objects";
    }
    if (key == null) {
      return Words.number(count) + " " + (unit != null ? unit : count == 1 ? "entry" : "entries");
    }
    // A set is a map whose values are one plain object.
    return value == null || value.equals("java.lang.Object")
        ? Words.number(count)
            + (areAlike(key) ? " " : " elements, most often ")
            + Words.objects(key)
        : Words.number(count)
            + (count == 1 ? " entry, from " : " entries, most often from ")
            + Words.objects(key)
            + " to "
            + Words.objects(value);
  }

  /** For each entry that has one, the outermost object of the application's that it is or keeps. */
  IntArrayList applicationObjects() {
    IntArrayList found = new IntArrayList();
    for (int at = 0; at < keys.size(); at++) {
      int object = isMap() ? applicationObject(values.getInt(at)) : 0;
      object = object != 0 ? object : applicationObject(keys.getInt(at));
      if (object != 0) {
        found.add(object);
      }
    }
    return found;
  }

  @Nullable String commonestClass(IntArrayList objects) {
    List<String> names = new ArrayList<>();
    for (int object : objects.toIntArray()) {
      if (object != 0) {
        names.add(heap.type(object).name);
      }
    }
    return Words.commonest(names);
  }

  private boolean areAlike(String className) {
    for (int key : keys.toIntArray()) {
      if (key != 0 && !heap.type(key).name.equals(className)) {
        return false;
      }
    }
    return true;
  }

  private int applicationObject(int element) {
    int position = heap.tree.position(element);
    int end = position == Tree.TOP ? 0 : Math.min(heap.tree.end(position), position + REACH);
    for (int at = position; at < end; at++) {
      String name = heap.types.get(heap.tree.type(at)).name;
      if (scene.isApplicationClass(name) && Words.host(name).equals(name)) {
        return heap.tree.object(at);
      }
    }
    return 0;
  }

  private void add(@Nullable Contents contents) {
    if (contents != null && (keys.isEmpty() || contents.isMap() == isMap())) {
      keys.addAll(contents.keys);
      values.addAll(contents.values);
      nodes.addAll(contents.nodes);
    }
  }

  private void addElements(int array, int most) {
    for (long at = 0, length = heap.arrayLength(array), left = isMap() ? 0 : most;
        at < length && left > 0;
        at++) {
      if (heap.slot(array, at) != 0) {
        keys.add(heap.slot(array, at));
        left--;
      }
    }
  }
}

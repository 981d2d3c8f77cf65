package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.dump.ValueType;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Tree;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Explains a map or a cleaner that cannot lose its keys. Keys are compared, and never printed. */
final class KeyFaults {
  private static final int SAMPLE = 4000;
  private static final int LEAST_SAMPLE = 20;
  private static final int MOST_DEPTH = 3;
  private static final int VALUE_REACH = 16;
  private static final int MOST_TEXT = 1000;
  private static final int MOST_ARRAY_BYTES = 64;

  private KeyFaults() {}

  static void explain(LeakScene scene, Finding finding, int map, Entries entries) {
    Heap heap = scene.heap();
    if (entries.nodes.size() < LEAST_SAMPLE || entries.nodes.size() != entries.keys.size()) {
      return;
    }
    int node = entries.nodes.getInt(0);
    // Caffeine's keys are the references, where other maps' nodes are.
    if (isReference(heap, node)
        || (isReference(heap, heap.follow(node, "key"))
            && heap.follow(node, "key") != entries.keys.getInt(0))) {
      explainWeak(scene, finding, map, entries);
      return;
    }
    String keyClass = entries.keyClass();
    boolean isSuspectClass =
        !heap.outline.isRedacted()
            && keyClass != null
            && !keyClass.startsWith("java.lang.")
            && heap.type(node).field("hash") != null;
    Contents sample = isSuspectClass ? Contents.first(heap, map, SAMPLE) : null;
    String fault = sample == null ? null : fault(heap, sample, String.valueOf(keyClass));
    if (fault != null) {
      finding.cause = Suspect.Cause.KEYS;
      finding.isCertain = true;
      finding.say(fault);
    }
  }

  /** An action that refers to the object that it is to clean up after never runs. */
  static void explainCleaners(LeakScene scene, Finding finding) {
    Heap heap = scene.heap();
    Type type = heap.types.find("jdk.internal.ref.CleanerImpl$PhantomCleanableRef");
    if (type == null || !Inside.of(heap, finding).types().contains(type.index)) {
      return;
    }
    IntArrayList selfKept = new IntArrayList();
    for (int cleanable : Inside.first(heap, finding, type.index, 2 * LEAST_SAMPLE).toIntArray()) {
      int referent = heap.follow(cleanable, "referent");
      if (isSelfKept(heap, cleanable, referent)) {
        selfKept.add(referent);
      }
    }
    if (selfKept.size() > LEAST_SAMPLE) {
      finding.cause = Suspect.Cause.WEAK_KEYS;
      finding.isCertain = true;
      finding.description =
          "The cleaning action of each "
              + heap.type(selfKept.getInt(0)).name
              + " refers to that object, so it never becomes unreachable and the action never runs. "
              + finding.description;
    }
  }

  /** Whether only what has a weak reference to a key leads to it, and strongly. */
  static boolean isSelfKept(Heap heap, int node, int key) {
    Tree tree = heap.tree;
    int position = tree.position(node);
    return heap.paths.isStrong(key)
        && tree.position(key) > position
        && tree.position(key) < tree.end(position);
  }

  private static boolean isReference(Heap heap, int object) {
    return object != 0 && heap.graph.weakSlot(heap.graph.type(object)) >= 0;
  }

  private static boolean leadsTo(Heap heap, int value, int key) {
    int at = key;
    for (int step = 0; step < VALUE_REACH && at != value && at != 0; step++) {
      at = heap.paths.before(at);
    }
    return at == value && at != 0;
  }

  private static void explainWeak(LeakScene scene, Finding finding, int map, Entries entries) {
    Heap heap = scene.heap();
    IntArrayList selfKept = new IntArrayList();
    IntArrayList keptElsewhere = new IntArrayList();
    for (int at = 0; at < entries.keys.size(); at++) {
      int key = entries.keys.getInt(at);

      if (key != 0 && heap.paths.isStrong(key)) {
        (isSelfKept(heap, map, key) && leadsTo(heap, entries.values.getInt(at), key)
                ? selfKept
                : keptElsewhere)
            .add(key);
      }
    }
    if (2 * selfKept.size() > entries.keys.size()) {
      int key = selfKept.getInt(0);
      boolean isValue = entries.values.contains(key);
      String field = isValue ? "" : Paths.holder(heap, key);
      finding.cause = Suspect.Cause.WEAK_KEYS;
      finding.isCertain = true;
      finding.say(
          "Its keys are weak, but "
              + (isValue ? "each is its own value" : "each value holds its key, through " + field)
              + ", so no entry is ever dropped.");
      if (!isValue) {
        finding.heldBy.add(field);
      }
    } else if (2 * keptElsewhere.size() > entries.keys.size()) {
      Places.Place place = scene.places().of(keptElsewhere);
      finding.say("Its keys are weak, but are kept " + place.phrase() + ".");
      finding.heldBy.add(place.name());
    } else if (2 * Collections.frequency(entries.keys, 0) > entries.keys.size()) {
      finding.say("Its weak keys are gone, but it drops their values only when it is next used.");
    }
  }

  private static @Nullable String fault(Heap heap, Contents sample, String keyClass) {
    Map<Object, Integer> hashes = new HashMap<>();
    IntArrayList keys = new IntArrayList();
    IntArrayList stored = new IntArrayList();
    int repeated = 0;
    int sameHash = 0;
    for (int at = 0; at < sample.nodes.size(); at++) {
      int key = sample.keys.getInt(at);
      int node = sample.nodes.getInt(at);
      if (key != 0 && heap.type(key).name.equals(keyClass)) {
        int hash = (int) heap.number(node, "hash", 0);
        // All but Hashtable spread the bits, in a way that is its own inverse.
        hash = heap.type(node).name.startsWith("java.util.Hashtable") ? hash : hash ^ (hash >>> 16);
        keys.add(key);
        stored.add(hash);
        Integer earlier = hashes.putIfAbsent(content(heap, key, 0), hash);
        repeated += earlier != null ? 1 : 0;
        sameHash += earlier != null && earlier == hash ? 1 : 0;
      }
    }
    // Listeners and connections go by identity, and rightly.
    boolean mayBeByIdentity =
        areRandom(stored) && keys.intStream().noneMatch(key -> isValue(heap, key));
    if (repeated < Math.max(LEAST_SAMPLE, keys.size() / 50) || mayBeByIdentity) {
      return KeyHashes.haveChanged(heap, keys, stored)
          ? "Its keys have probably changed since they were put: the stored hashes do not fit the"
              + " fields of "
              + keyClass
              + " any more, so get and remove miss them."
          : null;
    }
    String equal =
        hashes.size() == 1
            ? "The keys in a sample are all equal, field by field"
            : "Of "
                + Words.number(keys.size())
                + " sampled keys, "
                + Words.number(repeated)
                + " are equal to another, field by field";
    if (2 * sameHash > repeated) {
      return equal + ", and have one hash: " + keyClass + " lacks a matching equals.";
    }
    if (keyClass.endsWith("[]")) {
      return equal + ", but arrays are compared by identity, so get and remove miss them.";
    }
    return equal
        + ", but were stored under different hashes, so get and remove miss them: "
        + (areRandom(stored)
            ? keyClass
                + " probably lacks hashCode and equals, or else its objects changed after put."
            : "the " + keyClass + " keys changed after they were put.");
  }

  /** Whether it has a text or a number to be known by. */
  private static boolean isValue(Heap heap, int key) {
    Type type = heap.type(key);
    if (type.isArray() || type.name.contains("$$Lambda") || heap.described(key) != null) {
      return type.isArray();
    }
    for (Field field : type.fields()) {
      int target = field.slot() < 0 ? 0 : heap.slot(key, field.slot());
      if (target != 0
          ? heap.type(target).isA("java.lang.String") || heap.type(target).isA("java.lang.Number")
          : field.type() != ValueType.BOOLEAN && heap.number(key, field, 0) != 0) {
        return true;
      }
    }
    return false;
  }

  /** As identity hashes are: of 31 bits, of which the top four take most of their values. */
  private static boolean areRandom(IntArrayList hashes) {
    int seen = 0;
    for (int hash : hashes.toIntArray()) {
      seen |= 1 << (hash >>> 27);
    }
    return seen >>> 16 == 0 && Integer.bitCount(seen) > 8;
  }

  /** Equal for objects with equal fields. What is deep, large or has no field is only itself. */
  private static Object content(Heap heap, int object, int depth) {
    if (object == 0 || depth >= MOST_DEPTH || Holders.isJunction(heap, object)) {
      return object;
    }
    Type type = heap.type(object);
    long record = heap.record(object);
    if (type.name.equals("java.lang.String")) {
      String text = Strings.text(heap, object, MOST_TEXT);
      return text == null || text.length() == MOST_TEXT ? object : text;
    }
    if (type.name.equals("byte[]") && depth == 0 && heap.body.hasValues(record)) {
      long length = heap.arrayLength(object);
      return length > MOST_ARRAY_BYTES
          ? object
          : ByteBuffer.wrap(heap.body.bytes.bytes(heap.body.primitiveValues(record), (int) length));
    }
    if (type.fields().isEmpty() || record < 0) {
      return object;
    }
    List<Object> fields = new ArrayList<>(List.of(type.index));
    for (Field field : type.fields()) {
      fields.add(
          field.slot() < 0
              ? heap.primitive(object, field)
              : content(heap, heap.slot(object, field.slot()), depth + 1));
    }
    return fields;
  }
}

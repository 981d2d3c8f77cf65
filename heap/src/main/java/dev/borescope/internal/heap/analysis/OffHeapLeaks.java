package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntLinkedOpenHashSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sums the memory of direct and mapped buffers by the container or the field that has them. */
final class OffHeapLeaks {
  private static final String BUFFER = "java.nio.DirectByteBuffer";

  /** So few are an arena or an index, and no pile. */
  private static final int FEW = 4;

  /** What the pools of network libraries, or a buffer in each thread, take when all is well. */
  private static final long POOL_BYTES = 128_000_000;

  private static final long LEAST_BYTES = 4_000_000;

  /** Buffers in one place. */
  private static final class Group {
    final IntArrayList buffers = new IntArrayList();
    final IntLinkedOpenHashSet containers = new IntLinkedOpenHashSet();
    long bytes;
    int mapped;
  }

  private final LeakScene scene;
  private final Heap heap;
  private final Map<List<Long>, Group> groups = new LinkedHashMap<>();

  private OffHeapLeaks(LeakScene scene) {
    this.scene = scene;
    heap = scene.heap();
  }

  /** Adds findings, or adds to those that have the buffers. Returns the bytes of all buffers. */
  static long addTo(List<Finding> findings, LeakScene scene) {
    Heap heap = scene.heap();
    boolean[] types = new boolean[heap.types.size()];
    long count = 0;
    for (String name : List.of(BUFFER, BUFFER + "R")) {
      Type type = heap.types.find(name);
      if (type != null) {
        types[type.index] = true;
        count += heap.histogram.count(type.index);
      }
    }
    OffHeapLeaks search = new OffHeapLeaks(scene);
    if (count > 0) {
      heap.forEachReachable(types, search::add);
    }
    long total = 0;
    List<Finding> earlier = List.copyOf(findings);
    for (Group group : search.groups.values()) {
      total += group.bytes;
      if (group.bytes >= Math.max(scene.least(), LEAST_BYTES)) {
        search.report(group, earlier, findings);
      }
    }
    return total;
  }

  private void add(int buffer) {
    int owner = heap.paths.before(buffer);
    if (!ownsMemory(buffer) || isJdksImage(owner) || isJdksImage(heap.paths.before(owner))) {
      return;
    }
    boolean isStrong = heap.paths.isStrong(buffer);
    int container = isStrong ? scene.holders().from(owner) : 0;
    if (container != 0 && heap.type(container).name.startsWith("java.lang.ThreadLocal$")) {
      // A thread's table has the values of all thread-locals.
      add(buffer, 0, List.of(scene.holders().field(scene.places().threadLocal(buffer))));
      return;
    }
    boolean isInField =
        isStrong && (container == 0 || scene.containers().around(owner) != container);
    add(
        buffer,
        container,
        List.of(
            container == 0 ? 0 : scene.holders().field(container),
            isInField ? scene.holders().field(buffer) : 0));
  }

  private void add(int buffer, int container, List<Long> place) {
    Group group = groups.computeIfAbsent(place, key -> new Group());
    group.buffers.add(buffer);
    group.bytes += Math.max(0, heap.number(buffer, "capacity", 0));
    group.mapped += heap.follow(buffer, "fd") != 0 ? 1 : 0;
    if (container != 0) {
      group.containers.add(container);
    }
  }

  /** The JVM has mapped its own modules, whether or not Java code looks at them. */
  private boolean isJdksImage(int owner) {
    return owner != 0 && heap.ownerType(owner).name.startsWith("jdk.internal.jimage.");
  }

  /** A slice does not, and neither does a buffer that was freed: its cleaner links to itself. */
  private boolean ownsMemory(int buffer) {
    int cleaner = heap.follow(buffer, "cleaner");
    if (cleaner == 0) {
      int attachment = heap.follow(buffer, "att");
      return attachment == 0 && heap.follow(buffer, "viewedBuffer") == 0;
    }
    for (Field field :
        heap.described(cleaner) == null ? heap.type(cleaner).references() : List.<Field>of()) {
      if (field.name().equals("prev") && heap.slot(cleaner, field.slot()) == cleaner) {
        return false;
      }
    }
    return true;
  }

  private void report(Group group, List<Finding> earlier, List<Finding> findings) {
    int count = group.buffers.size();
    int first = group.buffers.getInt(0);
    String buffers =
        Words.count(
                count,
                group.mapped == 0
                    ? "direct buffer"
                    : group.mapped == count ? "mapped buffer" : "direct or mapped buffer")
            + " of "
            + Words.size(group.bytes)
            + (count == 1 ? "" : " in all");
    IntArrayList containers = count > 1 ? new IntArrayList(group.containers) : new IntArrayList();
    for (Finding finding : earlier) {
      if (isBehind(finding, containers, first)) {
        finding.offHeapBytes += group.bytes;
        finding.say("That keeps " + buffers + ".");
        return;
      }
    }
    Finding finding = new Finding(Suspect.Kind.OFF_HEAP);
    finding.offHeapBytes = group.bytes;
    finding.subjects.addAll(containers.isEmpty() ? group.buffers : containers);
    IntArrayList positions = new IntArrayList();
    group.buffers.forEach((int buffer) -> positions.add(heap.tree.position(buffer)));
    containers.forEach((int container) -> positions.add(heap.tree.position(container)));
    finding.addOutermost(heap.tree, positions);
    finding.pileType = heap.graph.type(first);
    finding.pile = new Suspect.Pile(BUFFER, count, null, null);
    findings.add(finding);
    if (!heap.paths.isStrong(first)) {
      finding.say("There " + (count == 1 ? "is " : "are ") + buffers + ".");
      finding.excuse = "No strong reference leads there, so a collection can free that memory.";
      return;
    }
    Places.Place place = scene.places().of(finding.subjects);
    finding.setPlace(place);
    if (containers.isEmpty()) {
      finding.say(buffers + (count == 1 ? " is " : " are ") + place.phrase() + ".");
    } else {
      int container = containers.getInt(0);
      finding.say(
          Words.many(containers.size(), scene.containers().className(container))
              + ", "
              + place.phrase()
              + (containers.size() == 1 ? ", keeps " : ", keep ")
              + buffers
              + ".");
      Places.Place each = scene.places().of(group.buffers);
      if (!each.name().equals(place.name()) && scene.isApplicationField(each.name())) {
        finding.say("They are " + each.phrase() + ".");
        finding.heldBy.add(each.name());
      }
      finding.excuse =
          new Bounds(scene)
              .of(container, scene.containers().size(container), group.bytes / containers.size())
              .excuse();
    }
    if (count <= FEW && finding.excuse == null) {
      finding.excuse = "So few buffers look like a fixed arena or an index.";
    }
    int key = scene.places().threadLocal(first);
    finding.isLibrarys =
        !scene.places().isApplications(first)
            && !scene.places().isApplications(key != 0 ? key : finding.subjects.getInt(0));
    finding.ordinaryBytes = finding.isLibrarys || key != 0 ? POOL_BYTES : 0;
  }

  /** Whether a finding is about these containers, or about what is on the way to a buffer. */
  private boolean isBehind(Finding finding, IntArrayList containers, int buffer) {
    if (finding.cause == Suspect.Cause.FINALIZER || finding.kind == Suspect.Kind.THREADS) {
      IntLinkedOpenHashSet subjects = new IntLinkedOpenHashSet(finding.subjects);
      List<Integer> way = new ArrayList<>();
      for (int at = buffer; at != 0 && way.size() < FEW; at = heap.paths.before(at)) {
        way.add(at);
      }
      return way.stream().anyMatch(at -> subjects.contains((int) at));
    }
    return containers.size() == 1
        && !finding.isLibrarys
        && finding.subjects.contains(containers.getInt(0));
  }
}

package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.code.Ownership;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says what one pile is, which field grows, and whether anything bounds it. */
final class PileStory {
  /** A framework's tables and caches reach this size, or a tenth of the heap. */
  private static final long LIBRARY_BYTES = 8_000_000;

  /** A table, a ring or an embedded database that is larger is worth a look all the same. */
  private static final long FIXED_BYTES = 64_000_000;

  // The mean sizes from which the containers in a pile's objects are what grows.
  private static final int LEAST_NESTED_ENTRIES = 50;
  private static final int LEAST_NESTED_CHARACTERS = 10_000;

  /** The lists in a bounded cache are its results, unless they are this many times longer. */
  private static final int CACHED_FACTOR = 20;

  private static final int MOST_HOLDERS = 3;

  /** They keep their tables, or a cache of their pages, on the heap. */
  private static final List<String> DATABASES =
      List.of("org.h2.mvstore.", "org.hsqldb.index.", "org.hsqldb.Row", "org.apache.derby.impl.store.");

  private final LeakScene scene;
  private final Heap heap;
  private final Containers containers;
  private final Finding finding;
  private final Inside inside;

  PileStory(LeakScene scene, Finding finding) {
    this.scene = scene;
    this.finding = finding;
    heap = scene.heap();
    containers = scene.containers();
    inside = Inside.of(heap, finding);
  }

  /** Takes the structures that share its objects, if any do. */
  void tell(List<Holders.Holder> holders) {
    int first = finding.subjects.getInt(0);
    boolean isApplications;
    if (!holders.isEmpty()) {
      isApplications = tellShared(holders.subList(0, Math.min(holders.size(), MOST_HOLDERS)));
    } else if (finding.kind == Suspect.Kind.HOLDER && containers.around(first) == first && containers.size(first) >= 0) {
      isApplications = tellContainers();
    } else {
      isApplications = tellObjects();
    }
    finding.isLibrarys = !isApplications && !finding.isCertain;
    if (isDatabases()) {
      finding.isLibrarys = true;
      finding.ordinaryBytes = Math.max(FIXED_BYTES, heap.usedBytes() / 2);
      finding.say("This is an embedded database's data.");
    } else if (finding.isLibrarys) {
      finding.ordinaryBytes = Math.max(finding.ordinaryBytes, Math.max(LIBRARY_BYTES, heap.usedBytes() / 10));
    }
  }

  /** Each of these returns whether the pile is the application's, by its holder or its objects. */
  private boolean tellContainers() {
    IntArrayList subjects = finding.subjects;
    int largest = Suspects.largest(heap, subjects);
    Entries entries = Entries.of(scene, subjects);
    Places.Place place = scene.places().of(subjects);
    finding.setPlace(place);
    finding.pile = pile(entries);
    long size = containers.size(largest);
    Bounds.Bound bound =
        new Bounds(scene).of(largest, size, finding.bytes / Math.max(1, entries.count) * size);
    IntArrayList kept = entries.applicationObjects();
    boolean isApplications = 2 * kept.size() > entries.keys.size() || scene.places().isApplications(largest);
    if (Backlog.explain(scene, finding, entries, place)) {
      apply(bound);
      return true;
    }
    String count = subjects.size() == 1 ? "s " : " ";
    finding.say(
        Words.many(subjects.size(), containers.className(largest))
            + ", "
            + place.phrase()
            + (entries.arePrimitive() && subjects.size() == 1 ? ", has " : ", hold" + count)
            + entries.phrase()
            + ".");
    String keptClass = entries.commonestClass(kept);
    if (2 * kept.size() > entries.keys.size() && keptClass != null && !finding.description.contains(keptClass)) {
      finding.say("They keep " + keptClass + " objects.");
    }
    KeyFaults.explain(scene, finding, largest, entries);
    if (!finding.isCertain && bound.excuse() == null) {
      Finished.explain(heap, finding, kept.isEmpty() ? withoutNull(entries) : kept);
    }
    if (!tellNested(subjects, bound)) {
      apply(bound);
    }
    return isApplications;
  }

  private boolean tellShared(List<Holders.Holder> holders) {
    int first = finding.subjects.getInt(0);
    List<String> names = new ArrayList<>();
    List<Places.Place> places = new ArrayList<>();
    IntArrayList all = new IntArrayList();
    boolean isApplications = scene.isApplicationClass(heap.type(first).name);
    String excuse = null;
    int bounded = 0;
    for (Holders.Holder holder : holders) {
      IntArrayList own = new IntArrayList(holder.containers());
      int container = own.getInt(0);
      Places.Place place = scene.places().of(own);
      long size = containers.size(container);
      Bounds.Bound bound = new Bounds(scene).of(container, size, finding.bytes);
      boolean isBounded = own.size() == 1 && (bound.excuse() != null || bound.isFixed());
      // What can grow is named first.
      int at = isBounded ? places.size() : places.size() - bounded;
      places.add(at, place);
      names.add(
          at,
          place.name()
              + " ("
              + (own.size() == 1 ? "a " + containers.className(container) + (size < 0 ? "" : " of " + Words.number(size)) : "several " + containers.className(container))
              + (isBounded ? ", bounded" : "")
              + (holder.held() * 10 >= holder.sampled() * 9 ? "" : ", with " + Words.share(holder.held(), holder.sampled()) + " of them")
              + ")");
      bounded += isBounded ? 1 : 0;
      excuse = bounded == holders.size() ? "What holds them is bounded." : null;
      isApplications |= scene.places().isApplications(container);
      all.addAll(own);
    }
    places.forEach(place -> finding.heldBy.add(place.name()));
    finding.routes = Places.firstRoutes(places);
    finding.routed = 1;
    finding.pile = new Suspect.Pile(heap.type(first).name, finding.subjects.size(), null, null);
    finding.cause = holders.size() > 1 ? Suspect.Cause.SHARED : null;
    finding.say(
        Words.many(finding.subjects.size(), Words.objects(heap.type(first).name))
            + " are held by "
            + (holders.size() == 2 ? "both " : "")
            + Words.list(names)
            + "."
            + (holders.size() > 1 ? " They are freed only when each lets go." : ""));
    Finished.explain(heap, finding, finding.subjects);
    if (!tellNested(all, new Bounds.Bound(excuse, null, false))) {
      finding.excuse = excuse;
    }
    return isApplications;
  }

  private boolean tellObjects() {
    IntArrayList subjects = finding.subjects;
    int largest = Suspects.largest(heap, subjects);
    Type type = heap.type(largest);
    Places.Place place = scene.places().of(subjects);
    finding.setPlace(place);
    String subject = Words.many(subjects.size(), type.name) + ", " + place.phrase() + ", ";
    String s = subjects.size() == 1 ? "s" : "";
    Type piled = inside.piled() < 2 ? null : heap.types.get(finding.pileType);
    Bounds.Bound bound = Bounds.Bound.NONE;
    if (finding.kind == Suspect.Kind.MANY) {
      finding.say(subject + "add up. No single object keeps them all.");
    } else if (piled == null) {
      finding.say(subject + (subjects.size() == 1 ? "is large." : "are large."));
    } else {
      finding.pile = new Suspect.Pile(piled.name, inside.piled(), null, null);
      String link = piled.equals(type) ? link() : null;
      finding.say(
          subject
              + (piled.equals(type)
                  ? "lead" + s + " a linked structure of " + Words.number(inside.piled()) + " of them" + (link == null ? "" : ", through " + link)
                  : "hold" + s + " " + Words.number(inside.piled()) + " " + Words.objects(piled.name))
              + ".");
      if (link != null) {
        finding.heldBy.add(link);
      }
      bound = new Bounds(scene).of(largest, inside.piled(), finding.bytes);
      Finished.explain(heap, finding, inside.pileSample());
    }
    if (!tellNested(new IntArrayList(), bound)) {
      apply(bound);
    }
    return scene.isApplicationClass(type.name)
        || (piled != null && scene.isApplicationClass(piled.name))
        || (finding.kind == Suspect.Kind.HOLDER && !type.name.startsWith("com.sun.") && Ownership.isJdk(type.name) && scene.places().isApplications(largest));
  }

  /** The field by which the objects of a linked structure most often lead to each other. */
  private @Nullable String link() {
    List<String> links = new ArrayList<>();
    for (int object : Finding.spread(inside.pileSample(), 100).toIntArray()) {
      int owner = heap.paths.before(object);
      int link = owner == 0 ? Labels.NONE : Labels.link(heap, owner, object);
      if (link >= 0 && heap.described(owner) == null) {
        links.add(heap.type(owner).name + "." + Labels.linkName(heap, owner, link));
      }
    }
    return Words.commonest(links);
  }

  /** Returns whether it is containers inside the pile that grow, and if so names them first. */
  private boolean tellNested(IntArrayList outer, Bounds.Bound bound) {
    Nested nested = finding.isCertain ? null : Nested.in(scene, finding, outer);
    if (nested == null) {
      return false;
    }
    int count = nested.containers.size();
    int largest = Suspects.largest(heap, nested.containers);
    Entries entries = Entries.of(scene, nested.containers);
    int owner = heap.paths.before(largest);
    int link = owner == 0 ? Labels.NONE : Labels.link(heap, owner, largest);
    boolean hasField = link >= 0 && !containers.isPartType(heap.graph.type(owner));
    String field = hasField ? scene.places().ownerType(owner).name + "." + Labels.linkName(heap, owner, link) : null;
    long size = containers.size(largest);
    Bounds.Bound inner = new Bounds(scene).of(largest, size, heap.retained(largest));
    long least =
        (entries.arePrimitive() ? LEAST_NESTED_CHARACTERS : LEAST_NESTED_ENTRIES)
            * (bound.excuse() != null && !bound.isFixed() ? CACHED_FACTOR : 1L);
    boolean areLong = entries.count / count >= least || size >= least * CACHED_FACTOR;
    if (areLong && inner.excuse() != null && !inner.isFixed() && field != null) {
      finding.excuse = "Most of it is in " + field + ", which is bounded. " + inner.excuse();
      return true;
    }
    String contents =
        Words.many(count, containers.className(largest))
            + (field == null ? " inside" : ", in " + field + ",")
            + (count == 1 ? " holds " : " hold ")
            + entries.phrase()
            + (count == 1 ? "." : ": " + Words.number(entries.count / count) + " each on average, and up to " + Words.number(size) + ".");
    if (!areLong || inner.isFixed() || finding.cause == Suspect.Cause.FINISHED) {
      if (field != null && scene.isApplicationClass(field)) {
        finding.say("Most of that is in " + field + ".");
      }
      return false;
    }
    finding.cause = Suspect.Cause.SPREAD;
    if (field == null) {
      finding.say(contents);
      return true;
    }
    finding.description =
        contents + (count == 1 ? " " : " Either that field grows, or their owners should be gone. ") + finding.description;
    finding.heldBy.add(0, field);
    finding.pile = pile(entries);
    return true;
  }

  private void apply(Bounds.Bound bound) {
    if (bound.remark() != null) {
      finding.say(bound.remark());
    }
    finding.excuse = finding.cause == Suspect.Cause.KEYS && !bound.isFixed() ? null : bound.excuse();
    finding.ordinaryBytes = bound.isFixed() && !finding.isCertain ? FIXED_BYTES : 0;
  }

  private Suspect.@Nullable Pile pile(Entries entries) {
    String key = entries.keyClass();
    if (key == null) {
      return null;
    }
    if (entries.nodes.isEmpty() && !entries.isMap()) {
      return new Suspect.Pile(key, entries.count, null, null);
    }
    String node = entries.commonestClass(entries.nodes);
    return new Suspect.Pile(node == null ? key : node, entries.count, key, entries.valueClass());
  }

  private static IntArrayList withoutNull(Entries entries) {
    IntArrayList objects = new IntArrayList(entries.isMap() ? entries.values : entries.keys);
    objects.removeIf((int object) -> object == 0);
    return objects;
  }

  private boolean isDatabases() {
    int owner = heap.paths.before(finding.subjects.getInt(0));
    String name = heap.type(finding.subjects.getInt(0)).name;
    String piled = finding.pileType == Finding.NO_PILE ? name : heap.types.get(finding.pileType).name;
    for (String database : DATABASES) {
      if (name.startsWith(database)
          || piled.startsWith(database)
          || (owner != 0 && heap.type(owner).name.startsWith(database))) {
        return true;
      }
    }
    return false;
  }
}

package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says what one pile is, which field grows, and whether anything bounds it. */
final class PileStory {
  /** A framework's tables and caches reach this size, or a tenth of the heap. */
  private static final long LIBRARY_BYTES = 8_000_000;

  /** The same for its state as a whole, such as a compiler's, or a quarter of the heap. */
  private static final long TANGLE_BYTES = 32_000_000;

  /** A table, a ring or an embedded database that is larger is worth a look all the same. */
  private static final long FIXED_BYTES = 64_000_000;

  // The mean sizes from which the containers in a pile's objects are what grows.
  private static final int LEAST_NESTED_ENTRIES = 50;
  private static final int LEAST_NESTED_CHARACTERS = 10_000;

  /** The lists in a bounded cache are its results, unless they are this many times longer. */
  private static final int CACHED_FACTOR = 20;

  private static final int MOST_HOLDERS = 3;
  private static final int MOST_KEPT_TYPES = 10;
  private static final int DATABASE_REACH = 8;

  /**
   * They keep their tables, or a cache of their pages, on the heap. The build would rewrite a whole
   * name of H2's, as it renames our own copy.
   */
  private static final List<String> DATABASES =
      List.of(".h2.mvstore.", ".hsqldb.index.", ".hsqldb.Row", ".derby.impl.store.");

  private final LeakScene scene;
  private final Heap heap;
  private final Containers containers;
  private final Finding finding;
  private final Inside inside;

  /** Whether it is objects that refer to each other, with no collection or chain to name. */
  private boolean isTangle;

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
    } else if (finding.kind == Suspect.Kind.HOLDER && isReadable(first)) {
      isApplications = tellContainers();
    } else {
      isApplications = tellObjects();
    }
    KeyFaults.explainCleaners(scene, finding);
    finding.isLibrarys = !isApplications && !finding.isCertain;
    if (isDatabases()) {
      finding.isLibrarys = true;
      finding.ordinaryBytes = Math.max(FIXED_BYTES, heap.usedBytes() / 2);
      if (finding.bytes < finding.ordinaryBytes) {
        finding.excuse = "It is an embedded database's data.";
      } else {
        finding.say("It is an embedded database's data.");
      }
    } else if (finding.isLibrarys) {
      long share = isTangle ? heap.usedBytes() / 4 : heap.usedBytes() / 10;
      long least = isTangle ? TANGLE_BYTES : LIBRARY_BYTES;
      finding.ordinaryBytes = Math.max(finding.ordinaryBytes, Math.max(least, share));
    }
  }

  /** Of a container that keeps only a count, the pile in the tree says more, if there is one. */
  private boolean isReadable(int object) {
    return containers.around(object) == object
        && containers.size(object) >= 0
        && (inside.piled() < 2 || Contents.first(heap, object, 0) != null);
  }

  /** Each of these returns whether the pile is the application's, by its holder or its objects. */
  private boolean tellContainers() {
    IntArrayList subjects = finding.subjects;
    int largest = finding.largest(heap);
    Entries entries = Entries.of(scene, subjects);
    Places.Place place = scene.places().of(subjects);
    finding.setPlace(place);
    finding.pile = pile(entries);
    long size = containers.size(largest);
    Bounds.Bound bound =
        new Bounds(scene).of(largest, size, finding.bytes / Math.max(1, entries.count) * size);
    IntArrayList kept = entries.applicationObjects();
    boolean isApplications =
        2 * kept.size() > entries.keys.size() || scene.places().isApplications(largest);
    if (Backlog.explain(scene, finding, entries)) {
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
    if (2 * kept.size() > entries.keys.size()
        && keptClass != null
        && !finding.description.contains(keptClass)) {
      finding.say("They keep " + keptClass + " objects.");
    }
    KeyFaults.explain(scene, finding, largest, entries);
    if (!finding.isCertain && bound.excuse() == null) {
      Finished.explain(heap, finding, kept.isEmpty() ? withoutNull(entries) : kept);
    }
    if (!tellNested(subjects, bound)) {
      tellKept(2 * LEAST_NESTED_ENTRIES * entries.count);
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
              + (own.size() == 1
                  ? "a "
                      + containers.className(container)
                      + (size < 0 ? "" : " of " + Words.number(size))
                  : "several " + containers.className(container))
              + (isBounded ? ", bounded" : "")
              + (holder.held() * 10 >= holder.sampled() * 9
                  ? ""
                  : ", with " + Words.share(holder.held(), holder.sampled()) + " of them")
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
    int largest = finding.largest(heap);
    Type type = heap.type(largest);
    Places.Place place = scene.places().of(subjects);
    finding.setPlace(place);
    String subject = Words.many(subjects.size(), type.name) + ", " + place.phrase() + ", ";
    String s = subjects.size() == 1 ? "s" : "";
    Type piled = inside.piled() < 2 ? null : heap.types.get(finding.pileType);
    Bounds.Bound bound = Bounds.Bound.NONE;
    if (finding.kind == Suspect.Kind.MANY) {
      finding.say(
          subject + "add up. No single object keeps them all; 'heap paths' shows each holder.");
    } else if (piled == null) {
      finding.say(subject + (subjects.size() == 1 ? "is large." : "are large."));
    } else {
      finding.pile = new Suspect.Pile(piled.name, inside.piled(), null, null);
      String link = piled.equals(type) ? link() : null;
      finding.say(
          subject
              + (piled.equals(type)
                  ? "lead"
                      + s
                      + " a linked structure of "
                      + Words.number(inside.piled())
                      + " of them"
                      + (link == null ? "" : ", through " + link)
                  : "hold"
                      + s
                      + " "
                      + Words.number(inside.piled())
                      + " "
                      + Words.objects(piled.name))
              + ".");
      if (link != null) {
        finding.heldBy.add(link);
      }
      bound = new Bounds(scene).of(largest, inside.piled(), finding.bytes);
      Finished.explain(heap, finding, inside.pileSample());
    }
    isTangle = piled == null || !piled.equals(type);
    if (piled != null) {
      tellKept(inside.piled());
    }
    if (!tellNested(new IntArrayList(), bound)) {
      apply(bound);
    }
    isTangle &= finding.cause == null;
    return scene.isApplicationClass(type.name)
        || (piled != null && scene.isApplicationClass(piled.name))
        || (finding.kind == Suspect.Kind.HOLDER
            && type.name.startsWith("java.")
            && scene.places().isApplications(largest));
  }

  /** Names the application's class that takes most, if there are about so many of it. */
  private void tellKept(long least) {
    for (int at = 0; at < Math.min(inside.types().size(), MOST_KEPT_TYPES); at++) {
      String name = heap.types.get(inside.types().getInt(at)).name;
      long count = inside.counts().getLong(at);
      if (2 * count >= least && scene.isApplicationClass(name) && Words.host(name).equals(name)) {
        if (inside.types().getInt(at) != finding.pileType) {
          int first = Inside.first(heap, finding, inside.types().getInt(at), 1).getInt(0);
          String field = Paths.holder(heap, first);
          boolean isNews = !finding.heldBy.contains(field) && scene.isApplicationField(field);
          finding.say(
              "Among what is kept are "
                  + Words.number(count)
                  + " "
                  + name
                  + (isNews ? ", through " + field : "")
                  + ".");
        }
        return;
      }
    }
  }

  /** The field by which the objects of a linked structure most often lead to each other. */
  private @Nullable String link() {
    List<String> links = new ArrayList<>();
    for (int object : Finding.spread(inside.pileSample(), 100).toIntArray()) {
      int owner = heap.paths.before(object);
      int link = Labels.link(heap, owner, object);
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
    int link = Labels.link(heap, owner, largest);
    boolean hasField = link >= 0 && !containers.isPartType(heap.graph.type(owner));
    String field =
        hasField ? heap.ownerType(owner).name + "." + Labels.linkName(heap, owner, link) : null;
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
            + (count == 1
                ? "."
                : ": "
                    + Words.number(entries.count / count)
                    + " each on average, and up to "
                    + Words.number(entries.most)
                    + ".");
    if (!areLong || inner.isFixed() || finding.cause == Suspect.Cause.FINISHED) {
      if (field != null && scene.isApplicationClass(field) && !finding.heldBy.contains(field)) {
        finding.say("Most of that is in " + field + ".");
      }
      return false;
    }
    finding.cause = Suspect.Cause.SPREAD;
    if (field == null || !scene.isApplicationClass(field)) {
      finding.say(contents);
      return true;
    }
    finding.description =
        contents
            + (count == 1 ? " " : " Either that field grows, or their owners should be gone. ")
            + finding.description;
    finding.heldBy.add(0, field);
    finding.pile = pile(entries);
    return true;
  }

  private void apply(Bounds.Bound bound) {
    if (bound.remark() != null) {
      finding.say(bound.remark());
    }
    finding.excuse = bound.excuse();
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
    int object = finding.subjects.getInt(0);
    for (int step = 0; step < DATABASE_REACH && object != 0; step++) {
      for (String database : DATABASES) {
        if (heap.type(object).name.contains(database)) {
          return true;
        }
      }
      object = heap.paths.before(object);
    }
    return false;
  }
}

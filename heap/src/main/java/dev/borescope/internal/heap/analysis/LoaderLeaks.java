package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.code.Ownership;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Finds class loaders that strong references keep although they are closed, or although other
 * loaders define the same classes. Their classes are outside the heap, so small ones count too.
 */
final class LoaderLeaks {
  /** A few copies are often meant: a library in some plug-ins, or a redeployment under way. */
  private static final int LEAST_STRAY_COPIES = 3;

  private static final int LEAST_COPIES = 10;
  private static final long LEAST_COPIES_BYTES = 10_000_000;

  /** So many with classes of their own are generated, as for scripts. */
  private static final int LEAST_LOADERS = 500;

  /** A low guess at a class's metadata. */
  private static final long CLASS_BYTES = 4000;

  private static final int MOST_WAYS = 3;
  private static final int REACH = 64;
  private static final int SAMPLE = 50;

  private final LeakScene scene;
  private final Heap heap;

  private LoaderLeaks(LeakScene scene) {
    this.scene = scene;
    heap = scene.heap();
  }

  static List<Finding> find(LeakScene scene) {
    Heap heap = scene.heap();
    Map<Integer, Map<Integer, List<Type>>> byLoaderType = new TreeMap<>();
    for (Type type : heap.types.all()) {
      int loader = type.loaderId() == 0 ? heap.bootLoader() : heap.loaderOf(type);
      if (loader != heap.bootLoader() && !type.isArray() && heap.paths.isStrong(loader)) {
        byLoaderType
            .computeIfAbsent(heap.graph.type(loader), key -> new TreeMap<>())
            .computeIfAbsent(loader, key -> new ArrayList<>())
            .add(type);
      }
    }
    List<Finding> findings = new ArrayList<>();
    for (Map<Integer, List<Type>> loaders : byLoaderType.values()) {
      new LoaderLeaks(scene).examine(loaders, findings);
    }
    return findings;
  }

  /** Takes the loaders of one class. */
  private void examine(Map<Integer, List<Type>> loaders, List<Finding> findings) {
    Map<String, Integer> definers = new HashMap<>();
    for (List<Type> types : loaders.size() > 1 ? loaders.values() : List.<List<Type>>of()) {
      types.forEach(type -> definers.merge(type.name, 1, Integer::sum));
    }
    IntArrayList closed = new IntArrayList();
    IntArrayList copies = new IntArrayList();
    IntArrayList strays = new IntArrayList();
    for (Map.Entry<Integer, List<Type>> each : loaders.entrySet()) {
      int loader = each.getKey();
      if (isClosed(loader)) {
        closed.add(loader);
      }
      if (!definers.isEmpty() && isCopy(each.getValue(), definers)) {
        copies.add(loader);
        if (isStray(loader)) {
          strays.add(loader);
        }
      }
    }
    String unlessMeant = ". Unless each is meant to run, old ones have leaked";
    Finding stray = measure(strays, loaders);
    Finding all = measure(copies, loaders);
    if (!closed.isEmpty()) {
      findings.add(describe(measure(closed, loaders), loaders, "closed, and cannot be unloaded"));
    } else if (!strays.isEmpty() && areTooMany(stray)) {
      findings.add(describe(stray, loaders, "defining the same classes as others" + unlessMeant));
    } else if (copies.size() >= LEAST_COPIES
        || (copies.size() >= LEAST_STRAY_COPIES
            && all.bytes >= Math.max(scene.least(), LEAST_COPIES_BYTES))) {
      findings.add(describe(all, loaders, "defining the same classes" + unlessMeant));
    } else if (loaders.size() >= LEAST_LOADERS) {
      IntArrayList every = new IntArrayList(loaders.keySet());
      // Before JDK 18, reflection makes a loader for each method that is called often.
      if (!heap.type(every.getInt(0)).name.endsWith(".DelegatingClassLoader")) {
        findings.add(
            describe(measure(every, loaders), loaders, "alive, each with its own classes"));
      }
    }
  }

  /** Lambdas have an address in their names. */
  private static boolean isCopy(List<Type> types, Map<String, Integer> definers) {
    int balance = 0;
    for (Type type : types) {
      if (!type.name.contains("$$Lambda")) {
        balance += definers.getOrDefault(type.name, 0) > 1 ? 1 : -1;
      }
    }
    return balance > 0;
  }

  /** An application may well keep a few plug-ins by their objects alone. */
  private boolean areTooMany(Finding strays) {
    return scene.isApplicationField(way(strays.subjects.getInt(0)))
        ? strays.subjects.size() > LEAST_STRAY_COPIES + 1 || strays.bytes >= LEAST_COPIES_BYTES
        : strays.subjects.size() >= LEAST_STRAY_COPIES || strays.bytes >= scene.least();
  }

  /** A loader in use is in a field. A stray one is reached through its classes, or by a thread. */
  private boolean isStray(int loader) {
    int owner = heap.paths.before(loader);
    if (owner == 0 || scene.containers().isPartType(heap.graph.type(owner))) {
      return false;
    }
    for (int referrer : heap.referrers().of(loader).toIntArray()) {
      Type type = heap.ownerType(referrer);
      int link = Labels.link(heap, referrer, loader);
      if (heap.paths.isStrong(referrer)
          && heap.loaderOf(type) != loader
          && (link == Labels.LOCAL
              || (link >= 0
                  && !Ownership.isJdk(type.name)
                  && !Labels.isWeak(heap, referrer, link)
                  && !type.isA("java.lang.Thread")))) {
        return false;
      }
    }
    return true;
  }

  private boolean isClosed(int loader) {
    return (heap.type(loader).isA("java.net.URLClassLoader")
            && heap.number(heap.follow(loader, "ucp"), "closed", 0) != 0)
        || Finished.sign(heap, loader) != null;
  }

  /** A class with an instance is not dominated by its loader, but goes with it. */
  private Finding measure(IntArrayList chosen, Map<Integer, List<Type>> loaders) {
    Finding finding = new Finding(Suspect.Kind.CLASS_LOADER);
    IntArrayList positions = new IntArrayList();
    for (int loader : chosen.toIntArray()) {
      positions.add(heap.tree.position(loader));
      for (Type type : loaders.getOrDefault(loader, List.of())) {
        positions.add(heap.tree.position(heap.graph.classObject(type.index)));
        finding.unseenBytes += CLASS_BYTES;
      }
    }
    finding.addOutermost(heap.tree, positions);
    finding.subjects.addAll(chosen);
    return finding;
  }

  private Finding describe(Finding finding, Map<Integer, List<Type>> loaders, String state) {
    int count = finding.subjects.size();
    int first = finding.subjects.getInt(0);
    Map<String, Integer> ways = new LinkedHashMap<>();
    finding.setPlace(scene.places().of(finding.subjects));
    String field = finding.heldBy.remove(0);
    for (int loader : Finding.spread(finding.subjects, SAMPLE).toIntArray()) {
      boolean isAtHand = holder(loader).startsWith("a local") && scene.isApplicationField(field);
      ways.merge(isAtHand ? field : way(loader), 1, Integer::sum);
    }
    ways.entrySet().stream()
        .sorted((one, other) -> other.getValue() - one.getValue())
        .limit(MOST_WAYS)
        .forEach(way -> finding.heldBy.add(way.getKey()));
    finding.isCertain = true;
    finding.say(
        Words.many(count, heap.type(first).name)
            + ", with classes such as "
            + Words.host(
                Collections.max(
                        loaders.getOrDefault(first, List.of()),
                        Comparator.comparingLong(
                            type -> heap.retained(heap.graph.classObject(type.index))))
                    .name)
            + (count == 1 ? ", is " : ", are ")
            + state
            + (count == 1 ? ". It is kept by " : ". They are kept by ")
            + Words.list(finding.heldBy)
            + ".");
    return finding;
  }

  /** Names the reference to cut. */
  private String way(int loader) {
    int key = scene.places().threadLocal(loader);
    if (key != 0) {
      return "a value of the thread-local " + holder(key);
    }
    for (int step = 0, at = loader, owner;
        step < REACH && (owner = heap.paths.before(at)) != 0;
        step++, at = owner) {
      if (heap.type(owner).isA("java.lang.Thread")) {
        String thread = "thread \"" + scene.threads().pattern(owner) + "\"";
        boolean isAlive = scene.threads().all.contains(owner);
        String field = Labels.linkName(heap, owner, Labels.link(heap, owner, at));
        if (at == loader && field.equals("contextClassLoader")) {
          return "the context class loader of " + thread + (isAlive ? "" : " in " + holder(owner));
        }
        String holder = holder(loader);
        if (isAlive && (Ownership.isJdk(holder) || holder.startsWith("a root"))) {
          return "the running " + thread;
        }
      }
    }
    return holder(loader);
  }

  private String holder(int object) {
    return Paths.holder(heap, object);
  }
}

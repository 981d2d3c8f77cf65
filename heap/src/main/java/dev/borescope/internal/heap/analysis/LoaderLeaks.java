package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Finds class loaders that strong references keep although they are closed, or although other
 * loaders define the same classes. Their classes are outside the heap, so small ones count too.
 */
final class LoaderLeaks {
  /** Two copies are often meant: a library in two plug-ins, or a redeployment under way. */
  private static final int LEAST_SMALL_COPIES = 3;

  private LoaderLeaks() {}

  static List<Finding> find(Heap heap, long leastBytes) {
    Map<Integer, List<String>> classesByLoader = new TreeMap<>();
    for (Type type : heap.types.all()) {
      int loader = heap.loaderOf(type);
      if (loader != heap.bootLoader() && !type.isArray() && heap.paths.isStrong(loader)) {
        classesByLoader.computeIfAbsent(loader, key -> new ArrayList<>()).add(type.name);
      }
    }
    Map<Integer, Map<Integer, List<String>>> byLoaderType = new TreeMap<>();
    classesByLoader.forEach(
        (loader, names) ->
            byLoaderType
                .computeIfAbsent(heap.graph.type(loader), key -> new TreeMap<>())
                .put(loader, names));
    List<Finding> findings = new ArrayList<>();
    for (Map<Integer, List<String>> loaders : byLoaderType.values()) {
      examine(heap, loaders, leastBytes).ifPresent(findings::add);
    }
    return findings;
  }

  /** Takes the loaders of one class. */
  private static Optional<Finding> examine(
      Heap heap, Map<Integer, List<String>> loaders, long leastBytes) {
    Map<String, Integer> definers = new HashMap<>();
    loaders.values().forEach(names -> names.forEach(name -> definers.merge(name, 1, Integer::sum)));
    IntArrayList closed = new IntArrayList();
    IntArrayList copies = new IntArrayList();
    String example = "";
    for (Map.Entry<Integer, List<String>> loader : loaders.entrySet()) {
      List<String> repeated =
          loader.getValue().stream().filter(name -> definers.getOrDefault(name, 0) > 1).toList();
      if (isClosed(heap, loader.getKey())) {
        closed.add(heap.tree.position(loader.getKey()));
      }
      if (2 * repeated.size() > loader.getValue().size()) {
        copies.add(heap.tree.position(loader.getKey()));
        example = repeated.get(0);
      }
    }
    boolean byClosing = !closed.isEmpty();
    Finding finding = new Finding(Suspect.Kind.CLASS_LOADER);
    finding.addOutermost(heap.tree, byClosing ? closed : copies);
    finding.remark =
        byClosing
            ? "closed, and cannot be unloaded"
            : "defining the same classes, such as "
                + example
                + ". Unless each is meant to run, old ones have leaked";
    boolean isSuspect =
        byClosing
            || copies.size() >= LEAST_SMALL_COPIES
            || (copies.size() > 1 && finding.bytes >= leastBytes);
    return isSuspect ? Optional.of(finding) : Optional.empty();
  }

  private static boolean isClosed(Heap heap, int loader) {
    return heap.type(loader).isA("java.net.URLClassLoader")
        && heap.number(heap.follow(loader, "ucp"), "closed", 0) != 0;
  }
}

package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The suspects in a dump, the largest first.
 *
 * @param leastBytes what a holder must retain to be one
 */
public record Leaks(long usedBytes, long leastBytes, List<Suspect> suspects, long moreSuspects) {
  /** The share of the heap that makes a suspect, unless another is asked for. */
  public static final double DEFAULT_SHARE = 0.05;

  /** The JDK's own tables reach a twentieth of any small heap. */
  private static final long LEAST_DEFAULT_BYTES = 500_000;

  /** Every JVM starts with somewhat less than this in strings from its class data archive. */
  private static final long ARCHIVED_STRING_BYTES = 1_000_000;

  /** Thread-locals are named from a smaller share, as few are meant to be large. */
  private static final int THREAD_LOCAL_DIVISOR = 5;

  /** Looks for holders of the default share. */
  public static Leaks of(Heap heap, int limit) {
    return of(heap, null, limit, null);
  }

  /**
   * Looks for holders of a share of the used heap.
   *
   * @param share null for the default
   * @param survivors a recording's, if the suspects are to have origins
   */
  public static Leaks of(
      Heap heap, @Nullable Double share, int limit, @Nullable Survivors survivors) {
    long floor = share == null ? LEAST_DEFAULT_BYTES : 1;
    long wanted = (long) (heap.usedBytes() * (share == null ? DEFAULT_SHARE : share));
    long least = Math.max(wanted, floor);
    long leastThreadLocal = Math.max(wanted / THREAD_LOCAL_DIVISOR, floor);
    List<Finding> findings = new ArrayList<>(ThreadLocalLeaks.find(heap, leastThreadLocal));
    IntArrayList explained = new IntArrayList();
    findings.forEach(finding -> explained.addAll(finding.positions));
    for (Finding loaders : LoaderLeaks.find(heap, least)) {
      findings.add(loaders);
      // Copies may all be in use, and then a leak inside one must still be found.
      loaders
          .positions
          .intStream()
          .filter(position -> heap.tree.retained(position) < least)
          .forEach(explained::add);
    }
    findings.addAll(mergeAlike(heap, Accumulations.find(heap, least, explained)));
    if (share == null) {
      findings.removeIf(finding -> isJdksOwnStrings(heap, finding));
    }
    findings.sort((one, other) -> Long.compare(other.bytes, one.bytes));
    List<Finding> shown = findings.subList(0, Math.min(findings.size(), limit));
    return new Leaks(
        heap.usedBytes(),
        least,
        new Suspects(heap, survivors).describe(shown),
        (long) findings.size() - shown.size());
  }

  private static boolean isJdksOwnStrings(Heap heap, Finding finding) {
    return finding.kind == Suspect.Kind.MANY
        && finding.bytes < ARCHIVED_STRING_BYTES
        && heap.types
            .get(heap.tree.type(finding.positions.getInt(0)))
            .name
            .equals("java.lang.String");
  }

  /** Holders of one class in one place, such as a buffer in each worker, are one suspect. */
  private static Collection<Finding> mergeAlike(Heap heap, List<Finding> findings) {
    Map<Object, Finding> merged = new LinkedHashMap<>();
    for (Finding finding : findings) {
      int object = heap.tree.object(finding.positions.getInt(0));
      Object key =
          finding.kind == Suspect.Kind.HOLDER
              ? List.of(
                  heap.graph.type(object),
                  finding.pileType,
                  new Paths(heap, heap.paths).routeTo(object).holder())
              : finding;
      Finding first = merged.putIfAbsent(key, finding);
      if (first != null) {
        first.addAll(finding);
      }
    }
    return merged.values();
  }
}

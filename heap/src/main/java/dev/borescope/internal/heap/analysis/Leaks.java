package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The suspects in a dump, the likeliest cause first.
 *
 * @param offHeapBytes of all direct and mapped buffers that can be reached
 * @param unreachableBytes less what a suspect explains
 * @param leastBytes what a holder must retain to be looked at
 * @param outOfMemory null unless the JVM wrote the dump for that error
 * @param cleared the largest of what was looked at and is no suspect
 */
public record Leaks(
    long usedBytes,
    long offHeapBytes,
    long unreachableBytes,
    long leastBytes,
    @Nullable OutOfMemory outOfMemory,
    List<Suspect> suspects,
    long moreSuspects,
    List<Cleared> cleared) {
  /** The share of the heap that makes a suspect, unless another is asked for. */
  public static final double DEFAULT_SHARE = 0.05;

  /** The JDK's own tables reach a twentieth of any small heap. */
  private static final long LEAST_DEFAULT_BYTES = 500_000;

  /** Thread-locals are named from a smaller share, as few are meant to be large. */
  private static final int THREAD_LOCAL_DIVISOR = 5;

  private static final int MOST_CLEARED = 5;

  /** Smaller tables of the JDK's and of libraries are not even mentioned. */
  private static final long LEAST_CLEARED_BYTES = 4_000_000;

  /**
   * Something large that is no suspect.
   *
   * @param id that of its largest object
   */
  public record Cleared(
      String description, String reason, long retainedBytes, long offHeapBytes, String id) {}

  /** Looks for holders of the default share. */
  public static Leaks of(Heap heap, int limit) {
    return of(heap, null, limit, null);
  }

  /**
   * Looks for holders of a share of the used heap.
   *
   * @param share null for the default, which also clears what is too small to matter
   * @param survivors a recording's, if the suspects are to have origins
   */
  public static Leaks of(
      Heap heap, @Nullable Double share, int limit, @Nullable Survivors survivors) {
    long floor = share == null ? LEAST_DEFAULT_BYTES : 1;
    long wanted = (long) (heap.usedBytes() * (share == null ? DEFAULT_SHARE : share));
    LeakScene scene = LeakScene.of(heap, Math.max(wanted, floor));
    List<Finding> findings = new ArrayList<>(LoaderLeaks.find(scene));
    findings.addAll(ThreadLeaks.find(scene));
    findings.addAll(FinalizerLeak.find(scene));
    findings.addAll(ThreadLocalLeaks.find(scene, Math.max(wanted / THREAD_LOCAL_DIVISOR, floor)));
    IntArrayList explained = new IntArrayList();
    for (Finding finding : findings) {
      explained.addAll(finding.positions);
    }
    findings.addAll(new Piles(scene).explain(Accumulations.find(scene, explained)));
    long offHeap = OffHeapLeaks.addTo(findings, scene);
    long unreachable = heap.facts.bytes() - heap.usedBytes();
    for (Finding values : ClassValueLeaks.find(scene, unreachable)) {
      findings.add(values);
      unreachable -= values.bytes;
    }
    OutOfMemory error = OutOfMemory.of(scene);
    Verdict verdict = Verdict.of(scene, findings, share == null, error);
    List<Finding> suspects = verdict.suspects();
    List<Finding> shown = suspects.subList(0, Math.min(suspects.size(), limit));
    List<Cleared> cleared = new ArrayList<>();
    for (Finding finding : verdict.cleared()) {
      if (cleared.size() < MOST_CLEARED
          && !(finding.isLibrarys && finding.totalBytes() < LEAST_CLEARED_BYTES)) {
        cleared.add(
            new Cleared(
                finding.description,
                String.valueOf(finding.excuse),
                finding.bytes,
                finding.offHeapBytes,
                Labels.id(heap, finding.largest(heap))));
      }
    }
    return new Leaks(
        heap.usedBytes(),
        offHeap,
        unreachable,
        scene.least(),
        error,
        Suspects.of(heap, shown, survivors),
        (long) suspects.size() - shown.size(),
        cleared);
  }
}

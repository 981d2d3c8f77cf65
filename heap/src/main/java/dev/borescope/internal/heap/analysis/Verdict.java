package dev.borescope.internal.heap.analysis;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells suspects from what is only large, and ranks both. */
record Verdict(List<Finding> suspects, List<Finding> cleared) {
  /** Unless its piles add up to this, a heap has nothing that is worth a search. */
  private static final long LEAST_TOTAL_BYTES = 5_000_000;

  /** A pile whose cause shows outranks one that is only large, up to this many times its size. */
  private static final int CAUSE_WEIGHT = 4;

  /**
   * Judges the findings.
   *
   * @param clearsSmall false if the user has said how large a suspect is
   */
  static Verdict of(
      LeakScene scene, List<Finding> findings, boolean clearsSmall, @Nullable OutOfMemory error) {
    boolean isFull = error != null && error.heapWasFull();
    long total = 0;
    for (Finding finding : findings) {
      if (finding.excuse == null && !isOrdinary(finding)) {
        total += finding.isCertain ? LEAST_TOTAL_BYTES : finding.totalBytes();
      }
    }
    boolean isQuiet = total < LEAST_TOTAL_BYTES;
    Verdict verdict = new Verdict(new ArrayList<>(), new ArrayList<>());
    for (Finding finding : findings) {
      // A full heap is a fault even if all in it is bounded.
      boolean fills = isFull && finding.bytes >= scene.heap().usedBytes() / 5;
      if (finding.excuse == null && clearsSmall && !fills) {
        if (finding.isLibrarys && isOrdinary(finding)) {
          finding.excuse = "It is the JDK's or a library's own, and small for that.";
        } else if (isQuiet) {
          finding.excuse =
              isOrdinary(finding) ? "Its size looks fixed." : "It is too small to matter.";
        }
      }
      (finding.excuse == null || fills ? verdict.suspects : verdict.cleared).add(finding);
    }
    verdict.suspects.sort(
        (one, other) -> Double.compare(weight(other, isFull), weight(one, isFull)));
    if (error != null && !isFull) {
      error.blame(scene, verdict.suspects, verdict.cleared);
    }
    verdict.cleared.sort((one, other) -> Long.compare(other.totalBytes(), one.totalBytes()));
    return verdict;
  }

  private static boolean isOrdinary(Finding finding) {
    return finding.totalBytes() < finding.ordinaryBytes;
  }

  /** A table of a fixed size comes last. What is outside the heap cannot have filled it. */
  private static double weight(Finding finding, boolean isFull) {
    double bytes = isFull ? finding.bytes : finding.totalBytes() + finding.unseenBytes;
    boolean isFixed = finding.ordinaryBytes > 0 && !finding.isLibrarys;
    if (isFixed && isOrdinary(finding) && finding.kind == Suspect.Kind.HOLDER && !isFull) {
      return bytes / finding.ordinaryBytes;
    }
    if (finding.excuse != null || (isFixed && finding.kind == Suspect.Kind.HOLDER)) {
      return bytes / CAUSE_WEIGHT;
    }
    return finding.isCertain ? bytes * CAUSE_WEIGHT : bytes;
  }
}

package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the findings that are shown into suspects, with their contents, overlaps and origins. */
final class Suspects {
  /** An overlap of less than this part of a suspect is not worth a word. */
  private static final int LEAST_OVERLAP_DIVISOR = 100;

  private Suspects() {}

  static List<Suspect> of(Heap heap, List<Finding> findings, @Nullable Survivors survivors) {
    List<Suspect> suspects = new ArrayList<>();
    for (Finding finding : findings) {
      Inside inside = Inside.of(heap, finding);
      IntArrayList examined =
          inside.pileSample().isEmpty()
              ? Finding.spread(finding.subjects, Finding.SAMPLE)
              : inside.pileSample();
      suspects.add(
          new Suspect(
              finding.kind,
              finding.cause,
              finding.description + (finding.excuse == null ? "" : " " + finding.excuse),
              finding.heldBy,
              finding.bytes,
              finding.offHeapBytes,
              overlaps(heap, finding, findings.subList(0, suspects.size())),
              finding.subjects.size(),
              Item.of(heap, finding.largest(heap)),
              finding.pile,
              inside.contents(),
              finding.routed,
              finding.routes,
              finding.threads,
              Site.of(heap, examined),
              survivors == null
                  ? null
                  : Origins.of(heap, finding, tellingTypes(finding, inside), survivors)));
    }
    return suspects;
  }

  static int largest(Heap heap, IntArrayList objects) {
    int largest = objects.getInt(0);
    long most = -1;
    for (int object : objects.toIntArray()) {
      long retained = heap.retained(object);
      if (retained > most) {
        most = retained;
        largest = object;
      }
    }
    return largest;
  }

  private static List<Suspect.Overlap> overlaps(Heap heap, Finding finding, List<Finding> earlier) {
    List<Suspect.Overlap> overlaps = new ArrayList<>();
    for (int at = 0; at < earlier.size(); at++) {
      Finding other = earlier.get(at);
      long bytes = isPile(finding) && isPile(other) ? 0 : finding.overlap(heap.tree, other);
      if (bytes > finding.bytes / LEAST_OVERLAP_DIVISOR) {
        overlaps.add(new Suspect.Overlap(at + 1, bytes));
      }
    }
    return overlaps;
  }

  /** These come from one walk of the tree, which gives each byte to one of them. */
  private static boolean isPile(Finding finding) {
    return finding.kind == Suspect.Kind.HOLDER || finding.kind == Suspect.Kind.MANY;
  }

  /** What piles up says most about a leak, however small each is. */
  private static IntArrayList tellingTypes(Finding finding, Inside inside) {
    IntArrayList types = new IntArrayList(inside.types().subList(0, inside.contents().size()));
    if (finding.pileType != Finding.NO_PILE) {
      types.rem(finding.pileType);
      types.add(0, finding.pileType);
    }
    return types;
  }
}

package dev.borescope.heap;

import dev.borescope.internal.heap.analysis.Selection;
import dev.borescope.internal.heap.analysis.Suspect;
import dev.borescope.internal.heap.graph.Heap;

/** Something that holds much of a heap, or that should be gone. It may well be meant. */
public final class LeakSuspect {
  private final Heap heap;
  private final Suspect suspect;

  LeakSuspect(Heap heap, Suspect suspect) {
    this.heap = heap;
    this.suspect = suspect;
  }

  /** For people: what it is, who holds it and what piles up there. The wording may change. */
  public String description() {
    return suspect.description();
  }

  /** Less any part that is a suspect of its own. */
  public long retainedBytes() {
    return suspect.retainedBytes();
  }

  /** The holder, or the largest if there are several. */
  public HeapObject holder() {
    return new HeapObject(heap, Selection.object(heap, suspect.largest().id()));
  }

  @Override
  public String toString() {
    return suspect.retainedBytes() + " bytes: " + suspect.description();
  }
}

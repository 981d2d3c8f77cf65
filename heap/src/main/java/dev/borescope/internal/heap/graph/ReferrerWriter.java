package dev.borescope.internal.heap.graph;

import dev.borescope.internal.heap.store.IndexWriter;
import dev.borescope.internal.heap.store.Ints;
import dev.borescope.internal.heap.store.Output;
import dev.borescope.internal.heap.store.Progress;
import dev.borescope.internal.heap.store.Scratch;
import dev.borescope.internal.heap.store.Section;
import dev.borescope.internal.model.BadInputException;

/**
 * Writes the {@link Referrers}, by a counting sort of all references by their targets. That takes
 * two passes over the slots, and a working int for each object and each reference.
 */
final class ReferrerWriter {
  private static final int MOST_REFERENCES = Integer.MAX_VALUE - 8;
  private static final int BATCH = 1 << 10;

  private final Graph graph;
  private final Progress progress;

  /** By object: the count of references to it, then where the next one goes, then their end. */
  private final Ints cursors;

  // References are handled in batches, so that their targets' cursors wait for memory together.
  private final int[] targets = new int[BATCH];
  private final int[] sources = new int[BATCH];

  private interface Batch {
    void accept(int length);
  }

  private ReferrerWriter(Graph graph, Scratch scratch, Progress progress) {
    this.graph = graph;
    this.progress = progress;
    cursors = scratch.ints(graph.size);
  }

  static Referrers write(Graph graph, IndexWriter index, Scratch scratch, Progress progress) {
    ReferrerWriter writer = new ReferrerWriter(graph, scratch, progress);
    writer.forEachBatch(0, writer::count);
    Ints owners = scratch.ints(writer.startLists());
    writer.forEachBatch(1, length -> writer.place(length, owners));
    index.write(Section.REFERRERS, out -> writer.writeDistinct(owners, out));
    index.write(Section.REFERRER_ENDS, writer.cursors);
    return new Referrers(index.index());
  }

  private void forEachBatch(int pass, Batch action) {
    int length = 0;
    for (int owner = 1; owner < graph.size; owner++) {
      if ((owner & Progress.INTERVAL_MASK) == 1) {
        progress.report("indexing referrers", (long) pass * graph.size + owner, 2L * graph.size);
      }
      int target;
      for (long at = graph.firstSlot(owner); (target = graph.slot(at)) >= 0; at++) {
        targets[length] = target;
        sources[length] = owner;
        length += target == 0 ? 0 : 1;
        if (length == BATCH) {
          action.accept(length);
          length = 0;
        }
      }
    }
    action.accept(length);
  }

  private void count(int length) {
    for (int at = 0; at < length; at++) {
      cursors.set(targets[at], cursors.get(targets[at]) + 1);
    }
  }

  /** Returns how many references there are. */
  private int startLists() {
    long total = 0;
    for (int object = 1; object < graph.size; object++) {
      long count = Integer.toUnsignedLong(cursors.get(object));
      cursors.set(object, (int) total);
      total += count;
    }
    if (total > MOST_REFERENCES) {
      throw new BadInputException(
          "the dump has " + total + " references, and referrers are found among 2 billion at most");
    }
    return (int) total;
  }

  private void place(int length, Ints owners) {
    for (int at = 0; at < length; at++) {
      int cursor = cursors.get(targets[at]);
      cursors.set(targets[at], cursor + 1);
      owners.set(cursor, sources[at]);
    }
  }

  /** Owners were placed in ascending order, so repeats are next to each other. */
  private void writeDistinct(Ints owners, Output out) {
    int at = 0;
    int written = 0;
    for (int object = 1; object < graph.size; object++) {
      int last = 0;
      for (int end = cursors.get(object); at < end; at++) {
        int owner = owners.get(at);
        if (owner != last) {
          out.putInt(owner);
          written++;
        }
        last = owner;
      }
      cursors.set(object, written);
    }
  }
}

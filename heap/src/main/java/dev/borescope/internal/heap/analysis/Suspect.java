package dev.borescope.internal.heap.analysis;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that holds much of the heap, or that should be gone.
 *
 * @param description what it is, in a sentence or two
 * @param retainedBytes less any part that is a suspect of its own
 * @param holders how many objects it is
 * @param largest the largest of those
 * @param pile what there are many of, if anything
 * @param contents the classes that take most of its bytes
 * @param routes the commonest ways from a root, for a sample of {@code routedHolders} holders
 * @param allocation from the dump's own traces
 * @param origins from a recording, and null without one
 */
public record Suspect(
    Kind kind,
    String description,
    long retainedBytes,
    long holders,
    Item largest,
    @Nullable Pile pile,
    List<Classes.Row> contents,
    long routedHolders,
    List<Route> routes,
    @Nullable Site allocation,
    @Nullable List<Origin> origins) {
  /** How the memory is held. */
  public enum Kind {
    /** By one object, or a few in the same place. */
    HOLDER,
    /** By many objects of one class, which no single object keeps. */
    MANY,
    /** By the values of one thread-local. */
    THREAD_LOCAL,
    /** By class loaders that are closed, or are copies of each other. */
    CLASS_LOADER
  }

  /**
   * Objects of one class.
   *
   * @param keyClass the commonest among the keys, if they are a map's nodes
   * @param valueClass the same for a map's values, or a linked collection's elements
   */
  public record Pile(
      String className, long objects, @Nullable String keyClass, @Nullable String valueClass) {}
}

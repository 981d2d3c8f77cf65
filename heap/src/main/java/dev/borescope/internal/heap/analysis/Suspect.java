package dev.borescope.internal.heap.analysis;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that holds much memory, or that should be gone.
 *
 * @param cause why it is kept, if the dump shows that
 * @param description what it is, in a few sentences
 * @param heldBy the fields or local variables to look at, the likeliest first
 * @param retainedBytes less any part that is a suspect of its own, unless they overlap
 * @param offHeapBytes of its direct and mapped buffers
 * @param overlaps the earlier suspects that count some of the same bytes
 * @param holders how many objects it is
 * @param largest the largest of those
 * @param pile what there are many of, if anything
 * @param contents the classes that take most of its bytes
 * @param routes the commonest ways from a root, for a sample of {@code routedHolders} holders
 * @param threads those that have leaked, or that should be working it off
 * @param allocation from the dump's own traces
 * @param origins from a recording, and null without one
 */
public record Suspect(
    Kind kind,
    @Nullable Cause cause,
    String description,
    List<String> heldBy,
    long retainedBytes,
    long offHeapBytes,
    List<Overlap> overlaps,
    long holders,
    Item largest,
    @Nullable Pile pile,
    List<Classes.Row> contents,
    long routedHolders,
    List<Route> routes,
    List<LikeThreads> threads,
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
    CLASS_LOADER,
    /** By threads that do not end. */
    THREADS,
    /** By the values of one {@code ClassValue}. */
    CLASS_VALUE,
    /** By direct or mapped buffers. */
    OFF_HEAP,
    /** Not at all: a thread asked for more than there was. */
    REQUEST
  }

  /** Why it is kept. */
  public enum Cause {
    /** Several structures have the same objects. */
    SHARED,
    /** One field grows in each of many objects. */
    SPREAD,
    /** An executor's tasks wait. */
    BACKLOG,
    /** The finalizer thread does not keep up. */
    FINALIZER,
    /** A hash table cannot find its keys again. */
    KEYS,
    /** A weak map's values lead to their keys. */
    WEAK_KEYS,
    /** The objects say that they are closed or done. */
    FINISHED
  }

  /**
   * Objects of one class.
   *
   * @param objects for a collection, its own count
   * @param keyClass the commonest among the keys, if they are a map's nodes
   * @param valueClass the same for a map's values, or a linked collection's elements
   */
  public record Pile(
      String className, long objects, @Nullable String keyClass, @Nullable String valueClass) {}

  /**
   * Bytes that another suspect has too.
   *
   * @param suspect its place in the list, from 1
   */
  public record Overlap(int suspect, long bytes) {}

  /**
   * Threads with one stack and state.
   *
   * @param name that of one of them
   * @param line the innermost frame of the application's, or else of a library's
   * @param stack innermost frame first, and empty if the dump lacks it
   */
  public record LikeThreads(
      long threads,
      @Nullable String name,
      String state,
      @Nullable String line,
      List<String> stack) {}
}

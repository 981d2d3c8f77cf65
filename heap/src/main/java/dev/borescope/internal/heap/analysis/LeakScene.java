package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.graph.Heap;

/**
 * What the rules for leaks share, for one thread.
 *
 * @param least the bytes from which a holder is looked at
 */
record LeakScene(
    Heap heap,
    long least,
    Containers containers,
    Holders holders,
    LiveThreads threads,
    Places places) {
  static LeakScene of(Heap heap, long least) {
    Containers containers = new Containers(heap);
    LiveThreads threads = new LiveThreads(heap);
    return new LeakScene(
        heap,
        least,
        containers,
        new Holders(heap, containers),
        threads,
        new Places(heap, containers, threads));
  }

  /** Takes the name of a place, which may also be a phrase such as "a root (JNI global)". */
  boolean isApplicationField(String place) {
    return place.indexOf(' ') < 0 && isApplicationClass(place);
  }

  /** A lambda belongs to the class that has its code. */
  boolean isApplicationClass(String className) {
    return !className.endsWith("[]")
        && heap.opening.ownership().isApplication(Words.host(className));
  }
}

package dev.borescope.heap;

import dev.borescope.internal.heap.analysis.Leaks;
import dev.borescope.internal.heap.analysis.Warnings;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.OpenOptions;
import dev.borescope.internal.heap.graph.Tree;
import dev.borescope.internal.heap.store.Progress;
import dev.borescope.internal.model.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A heap dump in HPROF format. It and all that it returns may be used from any thread. It holds no
 * open file, only mappings, which end when it is collected; the dump must not change meanwhile.
 */
public final class HeapDump {
  private final Heap heap;

  private HeapDump(Heap heap) {
    this.heap = heap;
  }

  /**
   * Opens the first dump in a file, which may be gzipped. The first time, this reads all of it and
   * writes an index beside it.
   *
   * @throws IOException if the file cannot be read or is no usable dump, or if there is no room for
   *     an index; the message is one line with the cause
   */
  public static HeapDump open(Path file) throws IOException {
    return open(file, 1, null);
  }

  /**
   * Opens one of the dumps in a file.
   *
   * @param number which one, from 1
   * @param indexDirectory where the index is kept, or null for beside the file
   * @throws IOException as {@link #open(Path)} does
   */
  public static HeapDump open(Path file, int number, @Nullable Path indexDirectory)
      throws IOException {
    if (number < 1) {
      throw new IllegalArgumentException("dumps are numbered from 1, not " + number);
    }
    try {
      return new HeapDump(new OpenOptions(file, number, indexDirectory, Progress.NONE).open());
    } catch (BadInputException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** Sentences on what limits the answers, such as that the dump is cut off. */
  public List<String> warnings() {
    return List.copyOf(Warnings.of(heap));
  }

  /** The bytes of the objects that can be reached from a root. */
  public long usedBytes() {
    return heap.usedBytes();
  }

  /** All classes, whether or not they can be reached. */
  public List<HeapClass> classes() {
    return heap.types.all().stream().map(type -> new HeapClass(heap, type)).toList();
  }

  /**
   * The classes with a name, one for each loader that defines it.
   *
   * @param name such as {@code java.util.Map$Entry} or {@code byte[]}
   */
  public List<HeapClass> classes(String name) {
    return classes().stream().filter(type -> type.name().equals(name)).toList();
  }

  /** Finds an object, reachable or not, by its id in the dump. */
  public Optional<HeapObject> object(long id) {
    return HeapObject.of(heap, heap.find(id));
  }

  /**
   * The objects that no other dominates, in no order. What they retain adds up to the used heap.
   */
  public Stream<HeapObject> topLevel() {
    return HeapObject.children(heap, Tree.TOP);
  }

  /** What holds much of the heap or should be gone, the likeliest cause first. */
  public List<LeakSuspect> leakSuspects() {
    return Leaks.of(heap, Integer.MAX_VALUE).suspects().stream()
        .map(suspect -> new LeakSuspect(heap, suspect))
        .toList();
  }
}

package dev.borescope.internal.heap.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.dump.ValueType;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.store.Ints;
import dev.borescope.internal.heap.store.Scratch;
import dev.borescope.internal.heap.store.Workers;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds equal strings and equal primitive arrays. Most have no copy, and a table of them all would
 * wait for memory at each. So each first gets a cheap hash of its ends, and only those whose hash
 * is seen twice are compared in full.
 */
final class Duplicates {
  private static final int SKETCHED_BYTES = 32;

  /** An array's kind is its type, so that of a string is negative. */
  private static final int STRING_KIND = -1;

  private static final int PREVIEW_ELEMENTS = 8;
  private static final int BLOCK = 1 << 12;

  /** An int of a sieve has sixteen bits for "seen", and above each one for "seen again". */
  private static final int SIEVE_BITS = 16;

  /** A hash's lowest bits pick a bit of the sieve, and the next ones the thread that takes it. */
  private static final int THREAD_SHIFT = 4;

  private static final int THREADS = Integer.highestOneBit(Workers.COUNT);

  private static final Comparator<Copies.Group> ORDER =
      Comparator.comparingLong(Copies.Group::wastedBytes).thenComparingInt(group -> -group.first());

  private final Heap heap;
  private final Scratch scratch;
  private final int limit;

  /** By type; null for all but strings. */
  private final @Nullable Strings[] readers;

  /** By object; 0 for one without content. */
  private final Ints hashes;

  final Ranking strings = new Ranking();
  final Ranking arrays = new Ranking();

  Duplicates(Heap heap, int limit) {
    this.heap = heap;
    this.limit = limit;
    scratch = heap.scratch();
    hashes = scratch.ints(heap.graph.size);
    readers = new Strings[heap.types.size()];
  }

  /** Fills the rankings. */
  void find() {
    boolean[] wanted = new boolean[heap.types.size()];
    long count = 0;
    for (Type type : heap.types.all()) {
      boolean isString = type.name.equals("java.lang.String");
      readers[type.index] = isString ? new Strings(heap, type) : null;
      wanted[type.index] = isString || (type.isArray() && type.element != ValueType.OBJECT);

      count += wanted[type.index] ? heap.histogram.count(type.index) : 0;
    }
    heap.shareReachable(wanted, "reading contents", this::sketch);
    // Strings' own arrays are up to half of the count, and get no hash.
    int sieveLength = (int) (count / 2 / THREADS) + 1;
    Workers.run(THREADS, thread -> new Share(thread, sieveLength).compare());
  }

  /** A string's own record is elsewhere in the dump, and is not read where its array will do. */
  private void sketch(int object) {
    Strings reader = readers[heap.graph.type(object)];
    Content content =
        reader != null && reader.fillsArray()
            ? valuesOf(reader.array(object), STRING_KIND)
            : contentOf(object);
    if (content != null) {
      int hash = (int) content.hash(heap.body.bytes, SKETCHED_BYTES);
      hashes.set(object, hash == 0 ? 1 : hash);
    }
  }

  /** Null if the dump lacks it, and for a string's array, which counts with the string. */
  private @Nullable Content contentOf(int object) {
    Type type = heap.type(object);
    Strings reader = readers[type.index];
    if (reader != null) {
      Strings.Chars chars = reader.chars(object);
      return chars == null
          ? null
          : new Content(STRING_KIND * chars.width(), chars.start(), chars.length() * chars.width());
    }
    int owner = heap.paths.before(object);
    boolean isInString = owner != 0 && readers[heap.graph.type(owner)] != null;
    return isInString ? null : valuesOf(object, type.index);
  }

  /** Null for all but a primitive array with values. */
  private @Nullable Content valuesOf(int array, int kind) {
    ValueType element = array == 0 ? null : heap.type(array).element;
    long record = heap.record(array);
    if (element == null || element == ValueType.OBJECT || !heap.body.hasValues(record)) {
      return null;
    }
    long length = heap.body.arrayLength(record) * element.bytes(0);
    return new Content(kind, heap.body.primitiveValues(record), length);
  }

  private Waste.Duplicate describe(Copies.Group group) {
    int object = group.first();
    Type type = heap.type(object);
    String value;
    long length;
    if (type.element == null) {
      value = requireNonNull(Values.quoted(heap, object));
      length = requireNonNull(Strings.chars(heap, object)).length();
    } else {
      length = heap.arrayLength(object);
      value =
          LongStream.range(0, Math.min(length, PREVIEW_ELEMENTS))
              .mapToObj(at -> heap.element(object, at))
              .map(
                  one ->
                      one instanceof Character letter ? Integer.toString(letter) : one.toString())
              .collect(joining(", ", "{", length > PREVIEW_ELEMENTS ? ", ...}" : "}"));
    }
    return new Waste.Duplicate(
        type.name, value, length, group.copies(), group.wastedBytes(), Labels.id(heap, object));
  }

  /** The groups that waste the most, and the sums of all. */
  final class Ranking {
    private final PriorityQueue<Copies.Group> largest = new PriorityQueue<>(ORDER);
    private long wastedBytes;
    private long count;

    private synchronized void add(Copies.Group group) {
      wastedBytes += group.wastedBytes();
      count++;
      largest.add(group);
      if (largest.size() > limit) {
        largest.remove();
      }
    }

    synchronized Waste.Part<Waste.Duplicate> part() {
      return new Waste.Part<>(
          wastedBytes,
          count,
          largest.stream().sorted(ORDER.reversed()).map(Duplicates.this::describe).toList());
    }
  }

  /** The hashes that one thread takes. */
  private final class Share {
    private final int thread;
    private final Ints sieve;
    private final int[] block = new int[BLOCK];
    private final int[] objects = new int[BLOCK];

    Share(int thread, int sieveLength) {
      this.thread = thread;
      sieve = scratch.ints(sieveLength);
    }

    void compare() {
      long repeated = 0;
      for (int from = 0; from < hashes.length(); from += BLOCK) {
        repeated += sift(select(from));
      }
      Copies copies = new Copies(heap, scratch, repeated, Duplicates.this::contentOf);
      for (int from = 0; from < hashes.length(); from += BLOCK) {
        if (thread == 0 && from > 0) {
          heap.opening.progress().report("comparing contents", from, hashes.length());
        }
        copies.addAll(objects, keepRepeated(select(from)));
      }
      copies.forEachGroup(
          group -> (heap.type(group.first()).isArray() ? arrays : strings).add(group));
    }

    /** Gathers this thread's hashes from a block, with no branch to mispredict. */
    private int select(int from) {
      int count = 0;
      for (int object = from, end = Math.min(hashes.length(), from + BLOCK);
          object < end;
          object++) {
        int hash = hashes.get(object);
        block[count] = hash;
        objects[count] = object;
        int difference = ((hash >>> THREAD_SHIFT) ^ thread) & (THREADS - 1);
        count += ((hash | -hash) & (difference - 1)) >>> 31;
      }
      return count;
    }

    /**
     * Marks hashes, and returns by how many that raises the objects that are marked as repeated.
     */
    private int sift(int count) {
      int repeated = 0;
      for (int at = 0; at < count; at++) {
        int index = indexOf(block[at]);
        int bit = block[at] & (SIEVE_BITS - 1);
        int word = sieve.get(index);
        int seen = (word >>> bit) & 1;
        repeated += 2 * seen - ((word >>> (bit + SIEVE_BITS)) & 1);
        sieve.set(index, word | (1 | seen << SIEVE_BITS) << bit);
      }
      return repeated;
    }

    private int keepRepeated(int count) {
      int kept = 0;
      for (int at = 0; at < count; at++) {
        objects[kept] = objects[at];
        kept += (sieve.get(indexOf(block[at])) >>> (block[at] | SIEVE_BITS)) & 1;
      }
      return kept;
    }

    private int indexOf(int hash) {
      return (int) ((Integer.toUnsignedLong(hash) * sieve.length()) >>> Integer.SIZE);
    }
  }
}

package dev.borescope.internal.heap.dump;

import dev.borescope.internal.codecs.hprof.HeapTag;
import dev.borescope.internal.heap.store.Mapped;
import dev.borescope.internal.heap.store.Progress;
import dev.borescope.internal.heap.store.Workers;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * The bytes that hold one dump's sub-records, and the offsets of their parts. After its tag, an
 * object's record has:
 *
 * <pre>
 * instance         id  trace  class id  byte count  values
 * object array     id  trace  length    class id    ids
 * primitive array  id  trace  length    type        values
 * </pre>
 */
public final class Body {
  private static final long BATCH_BYTES = 2 << 20;

  public final Mapped bytes;
  public final int idSize;
  final Outline outline;
  final long[] segments;

  /** Reads the segments where they are. */
  public Body(Outline outline) {
    this(outline, outline.file, outline.segments.toLongArray());
  }

  /** Reads what {@link Outline#joinSegments} wrote. */
  public Body(Outline outline, Mapped joined) {
    this(outline, joined, new long[] {0, joined.size()});
  }

  private Body(Outline outline, Mapped bytes, long[] segments) {
    this.outline = outline;
    this.bytes = bytes;
    this.idSize = outline.idSize;
    this.segments = segments;
  }

  public Outline outline() {
    return outline;
  }

  public long id(long at) {
    return idSize == Long.BYTES ? bytes.s8(at) : bytes.u4(at);
  }

  public long objectId(long record) {
    return id(record + 1);
  }

  public int traceSerial(long record) {
    return bytes.s4(record + 1 + idSize);
  }

  public long arrayLength(long record) {
    return bytes.u4(record + 5 + idSize);
  }

  /**
   * Android can leave the values of a primitive array out. A redacted dump has only those of
   * threads' names, which start with a character that is not zero.
   */
  public boolean hasValues(long record) {
    if (bytes.u1(record) == HeapTag.PRIMITIVE_ARRAY_WITHOUT_DATA) {
      return false;
    }
    if (!outline.isRedacted() || arrayLength(record) == 0) {
      return true;
    }
    long start = primitiveValues(record);
    boolean hasTwoBytes = arrayLength(record) > 1 || bytes.u1(start - 1) == ValueType.CHAR.code;
    return (hasTwoBytes ? bytes.u2(start) : bytes.u1(start)) != 0;
  }

  /** Where the values of an instance or the ids of an object array start. */
  public long values(long record) {
    return record + 9 + 2L * idSize;
  }

  public long primitiveValues(long record) {
    return record + 10 + idSize;
  }

  /**
   * Hands each segment to one of several visitors, each on its own thread. Neighbouring segments
   * stay together, as their objects are neighbours too.
   */
  public void scan(List<? extends Consumer<Records>> visitors, String step, Progress progress) {
    IntArrayList batches = IntArrayList.of(0);
    for (int at = 2; at <= segments.length; at += 2) {
      if (at == segments.length || segments[at] - segments[batches.topInt()] > BATCH_BYTES) {
        batches.add(at);
      }
    }
    AtomicInteger next = new AtomicInteger();
    long size = segments[segments.length - 1] - segments[0];
    Workers.run(
        visitors.size(),
        worker -> {
          try {
            for (int batch; (batch = next.incrementAndGet()) < batches.size(); ) {
              for (int at = batches.getInt(batch - 1); at < batches.getInt(batch); at += 2) {
                progress.report(step, segments[at] - segments[0], size);
                visitors.get(worker).accept(new Records(this, segments[at], segments[at + 1]));
              }
            }
          } finally {
            next.set(batches.size());
          }
        });
  }
}

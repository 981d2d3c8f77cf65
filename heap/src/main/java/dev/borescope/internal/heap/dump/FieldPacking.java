package dev.borescope.internal.heap.dump;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Places fields as HotSpot has since JDK 15: class by class from the top, large primitives first
 * and references last, each in the smallest gap that takes it.
 */
final class FieldPacking {
  private static final int CONTENDED_PADDING = 128;

  /** The sizes of fields that HotSpot adds, which no dump shows. */
  private static final Map<String, List<Integer>> INJECTED =
      Map.of(
          "java.lang.String",
          List.of(1),
          "java.lang.ClassLoader",
          List.of(8),
          "java.lang.Module",
          List.of(8),
          "java.lang.InternalError",
          List.of(1),
          "java.lang.StackFrameInfo",
          List.of(2),
          "java.lang.invoke.MemberName",
          List.of(8),
          "java.lang.invoke.ResolvedMethodName",
          List.of(8),
          Type.STACK_CHUNK,
          List.of(8, 4, 4, 1));

  private static final List<Integer> INJECTED_IN_THREAD = List.of(8, 4, 2, 1);

  /** A dump shows no annotations either. */
  private static final Set<String> CONTENDED =
      Set.of(
          "java.util.concurrent.ConcurrentHashMap$CounterCell",
          "java.util.concurrent.atomic.Striped64$Cell");

  private final int referenceBytes;

  /** The start and the end of each. */
  private final List<long[]> gaps = new ArrayList<>();

  private long end;

  /** Once a class has padded fields, it and its subclasses only append, and end in padding. */
  private boolean isPadded;

  private FieldPacking(int headerBytes, int referenceBytes) {
    this.end = headerBytes;
    this.referenceBytes = referenceBytes;
  }

  static long end(Type type, int headerBytes, int referenceBytes) {
    Deque<Type> topFirst = new ArrayDeque<>();
    for (Type each = type; each != null; each = each.parent) {
      topFirst.push(each);
    }
    FieldPacking packing = new FieldPacking(headerBytes, referenceBytes);
    long end = headerBytes;
    for (Type each : topFirst) {
      end = packing.add(each);
    }
    return end;
  }

  /** Returns the end of an instance of this class. */
  private long add(Type type) {
    List<Field> fields = new ArrayList<>(type.ownFields());
    List<Integer> injected = INJECTED.getOrDefault(type.name, List.of());
    List<Field> padded = new ArrayList<>();
    if (CONTENDED.contains(type.name)) {
      padded.addAll(fields);
    } else if (type.name.equals("java.lang.Thread")) {
      // Virtual threads brought the holder, and ended the padding.
      if (type.field("holder") != null) {
        injected = INJECTED_IN_THREAD;
      } else {
        padded.addAll(fields);
        padded.removeIf(field -> !field.name().startsWith("threadLocalRandom"));
      }
    }
    // Since JDK 24 it can wait for a monitor, and has a pointer to its place in the queue.
    if (type.name.equals("java.lang.VirtualThread") && type.field("onWaitingList") != null) {
      injected = List.of(Long.BYTES);
    }
    if (!padded.isEmpty()) {
      fields.removeAll(padded);
      place(fields, injected);
      isPadded = true;
      end += CONTENDED_PADDING;
      place(padded, List.of());
      return end + CONTENDED_PADDING;
    }
    if (isPadded && fields.isEmpty()) {
      return end + CONTENDED_PADDING;
    }
    end += isPadded ? CONTENDED_PADDING : 0;
    place(fields, injected);
    return end;
  }

  private void place(List<Field> fields, List<Integer> injected) {
    for (int bytes = Long.BYTES; bytes > 0; bytes /= 2) {
      for (int extra = Collections.frequency(injected, bytes); extra > 0; extra--) {
        place(bytes);
      }
      for (Field field : fields) {
        if (field.type().bytes(0) == bytes) {
          place(bytes);
        }
      }
    }
    for (Field field : fields) {
      if (field.type() == ValueType.OBJECT) {
        place(referenceBytes);
      }
    }
  }

  private void place(int bytes) {
    long[] best = null;
    for (long[] gap : isPadded ? List.<long[]>of() : gaps) {
      boolean fits = Layout.roundUp(gap[0], bytes) + bytes <= gap[1];
      if (fits && (best == null || gap[1] - gap[0] <= best[1] - best[0])) {
        best = gap;
      }
    }
    long from = best == null ? end : best[0];
    long start = Layout.roundUp(from, bytes);
    if (best == null) {
      end = start + bytes;
    } else if ((best[0] = start + bytes) == best[1]) {
      gaps.remove(best);
    }
    if (start > from) {
      gaps.add(new long[] {from, start});
    }
  }
}

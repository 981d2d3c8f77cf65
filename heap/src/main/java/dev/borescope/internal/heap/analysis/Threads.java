package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.RootKind;
import dev.borescope.internal.heap.dump.StackFrame;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.RootRecords;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Threads with their stacks and what they retain, the largest first. */
public record Threads(
    long platformThreads, long virtualThreads, long retainedBytes, List<JavaThread> threads) {
  static final String VIRTUAL = "java.lang.VirtualThread";
  private static final int TERMINATED = 99;

  /**
   * A thread.
   *
   * @param frames innermost first; then one with an empty name for locals that have no frame
   */
  public record JavaThread(
      Item thread, boolean virtual, long threadLocalBytes, List<Frame> frames) {}

  /** A frame, and the objects in its locals, the largest first. */
  public record Frame(String name, List<Local> locals) {}

  /**
   * An object in a local variable.
   *
   * @param shared whether something other than this thread keeps it too
   */
  public record Local(Item object, boolean shared) {}

  public static Threads of(Heap heap, int limit) {
    Int2IntOpenHashMap rows = rootRows(heap);
    int[] all = all(heap, rows).toIntArray();
    long virtual = 0;
    IntArrayList positions = new IntArrayList();
    for (int thread : all) {
      virtual += heap.type(thread).name.equals(VIRTUAL) ? 1 : 0;
      positions.add(heap.tree.position(thread));
    }
    // A virtual thread may be no root, and so be retained by another thread.
    Finding outermost = new Finding(Suspect.Kind.MANY);
    outermost.addOutermost(heap.tree, positions);
    IntArrays.stableSort(
        all, (one, other) -> Long.compare(heap.retained(other), heap.retained(one)));
    int[] shown = Arrays.copyOf(all, Math.min(all.length, limit));
    Int2ObjectOpenHashMap<IntArrayList> localRows = new Int2ObjectOpenHashMap<>();
    RootRecords roots = heap.rootRecords;
    for (int thread : shown) {
      if (rows.containsKey(thread)) {
        localRows.put(roots.threadSerial(rows.get(thread)), new IntArrayList());
      }
    }
    for (int row = 0; row < roots.size(); row++) {
      IntArrayList mine = roots.kind(row).isLocal() ? localRows.get(roots.threadSerial(row)) : null;
      if (mine != null) {
        mine.add(row);
      }
    }
    List<JavaThread> threads = new ArrayList<>();
    for (int thread : shown) {
      int row = rows.getOrDefault(thread, -1);
      List<Frame> frames =
          row < 0 ? List.of() : frames(heap, row, localRows.get(roots.threadSerial(row)));

      threads.add(
          new JavaThread(
              item(heap, thread, row),
              heap.type(thread).name.equals(VIRTUAL),
              threadLocalBytes(heap, thread),
              frames));
    }
    return new Threads(all.length - virtual, virtual, outermost.bytes, threads);
  }

  static long threadLocalBytes(Heap heap, int thread) {
    return heap.retained(heap.follow(thread, "threadLocals"))
        + heap.retained(heap.follow(thread, "inheritableThreadLocals"));
  }

  static boolean isOutOfMemory(Heap heap) {
    return OutOfMemory.failingThread(heap, new LiveThreads(heap)) != 0;
  }

  static long virtualThreadCount(Heap heap) {
    Type type = heap.types.find(VIRTUAL);
    return type == null ? 0 : heap.histogram.count(type.index);
  }

  /** A JDK writes the stacks of all virtual threads that have begun, or of none. */
  static long virtualWithoutStacks(Heap heap) {
    Int2IntOpenHashMap rows = rootRows(heap);
    boolean hasAny =
        rows.keySet().intStream().anyMatch(thread -> heap.type(thread).name.equals(VIRTUAL));
    return hasAny ? 0 : all(heap, rows).size() - rows.size();
  }

  /** The threads that were alive, with or without a root record. */
  static IntArrayList all(Heap heap, Int2IntOpenHashMap rows) {
    IntArrayList threads = new IntArrayList(rows.keySet());
    if (virtualThreadCount(heap) > 0) {
      heap.forEachReachable(
          heap.typesWhere(type -> type.name.equals(VIRTUAL)),
          thread -> {
            long state = heap.number(thread, "state", 0);
            if (!rows.containsKey(thread) && state != 0 && state != TERMINATED) {
              threads.add(thread);
            }
          });
    }
    threads.unstableSort(null);
    return threads;
  }

  static Int2IntOpenHashMap rootRows(Heap heap) {
    Int2IntOpenHashMap rows = new Int2IntOpenHashMap();
    for (int row = 0; row < heap.rootRecords.size(); row++) {
      if (heap.rootRecords.kind(row) == RootKind.THREAD) {
        rows.put(heap.rootRecords.object(row), row);
      }
    }
    return rows;
  }

  /** A dump with no values has the name only in a record of its own. */
  private static Item item(Heap heap, int thread, int row) {
    Item item = Item.of(heap, thread);
    String name =
        item.name() != null || row < 0
            ? item.name()
            : heap.outline.threadName(heap.rootRecords.threadSerial(row)).orElse(null);
    return new Item(item.id(), item.className(), name, item.shallowBytes(), item.retainedBytes());
  }

  private static List<Frame> frames(Heap heap, int threadRow, IntArrayList localRows) {
    RootRecords roots = heap.rootRecords;
    List<Frame> frames = new ArrayList<>();
    for (StackFrame frame : heap.outline.trace(roots.place(threadRow))) {
      frames.add(new Frame(frame.toString(), new ArrayList<>()));
    }
    Frame outside = new Frame("", new ArrayList<>());
    int thread = heap.tree.position(roots.object(threadRow));
    Set<Long> seen = new HashSet<>();
    for (int row : localRows.toIntArray()) {
      int depth = roots.place(row);
      int position = heap.tree.position(roots.object(row));
      if (position != thread && seen.add((long) depth << Integer.SIZE | position)) {
        boolean isShared = position < thread || position >= heap.tree.end(thread);
        Frame frame = depth >= 0 && depth < frames.size() ? frames.get(depth) : outside;
        frame.locals.add(new Local(Item.of(heap, roots.object(row)), isShared));
      }
    }
    if (!outside.locals.isEmpty()) {
      frames.add(outside);
    }
    for (Frame frame : frames) {
      frame.locals.sort(
          (one, other) -> Long.compare(other.object.retainedBytes(), one.object.retainedBytes()));
    }
    return frames;
  }
}

package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.StackFrame;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.RootRecords;
import dev.borescope.internal.model.code.Owner;
import dev.borescope.internal.model.code.Ownership;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the threads of a dump were doing, and for whom. */
final class LiveThreads {
  // Bits of a platform thread's status, which are JVMTI's.
  private static final int BLOCKED = 0x400;
  private static final int WAITING = 0x80;
  private static final int SLEEPING = 0x40;

  /** Of more threads, only so many stacks are read. */
  static final int SAMPLE = 10_000;

  private static final int MOST_STACKS = 3;
  private static final int MOST_WRAPPERS = 8;

  /** Where the JDK's threads, futures and adapters keep what they run. */
  private static final List<String> TASK_FIELDS =
      List.of("callable", "task", "runnable", "fn", "cont", "target", "val$task", "holder");

  final IntArrayList all;

  private final Heap heap;
  private final Int2IntOpenHashMap rows;
  private final Int2ObjectOpenHashMap<String> virtualStates = new Int2ObjectOpenHashMap<>();
  private final Int2ObjectOpenHashMap<int[]> taskSlots = new Int2ObjectOpenHashMap<>();
  private final Pattern numbers = Pattern.compile("\\p{XDigit}{8}[-\\p{XDigit}]*|\\d+");

  LiveThreads(Heap heap) {
    this.heap = heap;
    rows = Threads.rootRows(heap);
    all = Threads.all(heap, rows);
  }

  /** The objects in a thread's frames. */
  static IntArrayList locals(Heap heap, int thread) {
    IntArrayList locals = new IntArrayList();
    if (heap.described(thread) == null && !heap.type(thread).isArray()) {
      int local;
      for (int at = heap.type(thread).references().size();
          (local = heap.slot(thread, at)) >= 0;
          at++) {
        locals.add(local);
      }
    }
    return locals;
  }

  boolean isVirtual(int thread) {
    return heap.type(thread).name.equals(Threads.VIRTUAL);
  }

  /** Innermost frame first, and empty if the dump lacks it. */
  List<StackFrame> stack(int thread) {
    return rows.containsKey(thread)
        ? heap.outline.trace(heap.rootRecords.place(rows.get(thread)))
        : List.of();
  }

  /** The innermost frame of the application's, or else of a library's, or else of the JDK's. */
  @Nullable StackFrame line(List<StackFrame> stack) {
    StackFrame best = null;
    for (StackFrame frame : stack) {
      if (best == null || owner(frame).outranks(owner(best)) || isWaiting(best)) {
        best = frame;
      }
    }
    return best;
  }

  /** All threads wait in these, so they say nothing. */
  private static boolean isWaiting(StackFrame frame) {
    return frame.className().endsWith(".misc.Unsafe")
        || frame.className().startsWith("java.util.concurrent.locks.")
        || frame.className().equals("java.lang.Object");
  }

  /** Whether a pool's thread waits for work. */
  static boolean isIdle(List<StackFrame> stack) {
    for (StackFrame frame : stack) {
      if (frame.method().equals("getTask") || frame.method().equals("awaitWork")) {
        return true;
      }
    }
    return false;
  }

  Owner owner(StackFrame frame) {
    return heap.opening.ownership().of(frame.className());
  }

  /** The frames of a thread that have an object in a local, innermost first. */
  List<StackFrame> framesWith(int thread, int object) {
    List<StackFrame> stack = stack(thread);
    List<StackFrame> frames = new ArrayList<>();
    RootRecords roots = heap.rootRecords;
    for (int row = 0; row < roots.size() && !stack.isEmpty(); row++) {
      if (roots.object(row) == object
          && roots.isLocal(row)
          && roots.threadSerial(row) == roots.threadSerial(rows.get(thread))
          && roots.place(row) >= 0
          && roots.place(row) < stack.size()) {
        frames.add(stack.get(roots.place(row)));
      }
    }
    return frames;
  }

  /** Its name, with N for each number. */
  String pattern(int thread) {
    String name = Labels.name(heap, thread);
    return name == null ? "" : numbers.matcher(name).replaceAll("N");
  }

  /** The {@code ThreadPoolExecutor}, or Tomcat's copy of one, that it works for, or else 0. */
  int executor(int thread) {
    int task = heap.follow(thread, "target");
    task = task != 0 ? task : heap.follow(heap.follow(thread, "holder"), "task");
    IntArrayList candidates = locals(heap, thread);
    candidates.add(0, heap.follow(task, "this$0"));
    for (int candidate : candidates.toIntArray()) {
      if (heap.follow(candidate, "workQueue") != 0 && heap.follow(candidate, "workers") != 0) {
        return candidate;
      }
    }
    return 0;
  }

  /** What a thread, a future or an adapter of the JDK's runs in the end. */
  int task(int wrapper) {
    int task = wrapper;
    for (int depth = 0; depth < MOST_WRAPPERS && heap.described(task) == null; depth++) {
      int inner = 0;
      for (int slot :
          taskSlots.computeIfAbsent(heap.graph.type(task), (int type) -> taskSlots(type))) {
        inner = inner != 0 ? inner : heap.slot(task, slot);
      }
      if (inner == 0) {
        break;
      }
      task = inner;
    }
    return task;
  }

  /** A virtual thread's own "cont" comes before the one that it inherits. */
  private int[] taskSlots(int index) {
    Type type = heap.types.get(index);
    return type.references().stream()
        .filter(field -> TASK_FIELDS.contains(field.name()) && Ownership.isJdk(type.name))
        .mapToInt(Field::slot)
        .toArray();
  }

  /** Groups threads by stack and state. Returns the commonest few, the commonest first. */
  List<Suspect.LikeThreads> groups(IntArrayList threads) {
    Map<List<Object>, IntArrayList> byStack = new LinkedHashMap<>();
    IntArrayList sample = Finding.spread(threads, SAMPLE);
    for (int thread : sample.toIntArray()) {
      byStack
          .computeIfAbsent(List.of(state(thread), stack(thread)), key -> new IntArrayList())
          .add(thread);
    }
    List<IntArrayList> alike = new ArrayList<>(byStack.values());
    alike.sort((one, other) -> other.size() - one.size());
    List<Suspect.LikeThreads> groups = new ArrayList<>();
    for (IntArrayList members : alike.subList(0, Math.min(alike.size(), MOST_STACKS))) {
      int thread = members.getInt(0);
      List<StackFrame> stack = stack(thread);
      StackFrame line = line(stack);
      groups.add(
          new Suspect.LikeThreads(
              (long) members.size() * threads.size() / sample.size(),
              Labels.name(heap, thread),
              isIdle(stack) ? "idle" : state(thread),
              line == null || isIdle(stack) ? null : line.toString(),
              stack.stream().map(StackFrame::toString).toList()));
    }
    return groups;
  }

  /** Such as "all are waiting in Smtp.send(Smtp.java:12), under Mail.run(Mail.java:7)". */
  String doing(Suspect.LikeThreads group, long of) {
    String entry = null;
    for (String frame : group.stack()) {
      String className =
          frame.substring(0, Math.max(0, frame.lastIndexOf('.', frame.indexOf('('))));
      if (heap.opening.ownership().isApplication(className) && !frame.contains(".lambda$")) {
        entry = frame;
      }
    }
    return (of == 1 ? "it is " : group.threads() == of ? "all are " : some(group.threads()))
        + group.state()
        + (group.line() == null ? "" : " in " + group.line())
        + (group.line() == null || entry == null || entry.equals(group.line())
            ? ""
            : ", under " + entry);
  }

  private static String some(long count) {
    return count == 1 ? "one is " : Words.number(count) + " are ";
  }

  private String state(int thread) {
    if (isVirtual(thread)) {
      return virtualStates.computeIfAbsent(
          (int) heap.number(thread, "state", 0), (int state) -> virtualState(thread, state));
    }
    long status =
        heap.number(heap.follow(thread, "holder"), "threadStatus", 0)
            | heap.number(thread, "threadStatus", 0);
    if ((status & (BLOCKED | SLEEPING)) != 0) {
      return (status & BLOCKED) != 0 ? "blocked" : "sleeping";
    }
    return (status & WAITING) != 0 ? "waiting" : "running";
  }

  /** The numbers differ between releases, but the class has their names. */
  private String virtualState(int thread, int state) {
    for (Field field : heap.type(thread).statics()) {
      if (field.name().matches("[A-Z_]+(ED|ING|WAIT|ABLE)")
          && Statics.number(heap, field) == state) {
        String name = field.name().replace("TIMED_", "").toLowerCase(Locale.ROOT);
        return name.equals("wait") ? "waiting" : name;
      }
    }
    return "alive";
  }
}

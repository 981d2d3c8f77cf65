package dev.borescope.internal.agent.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.recording.bore.RawSamples;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns a frame that holds an address into one that holds the key of a function or stub. */
final class CodeNames {
  /**
   * Each range costs about 300 bytes of heap. The JIT compiler alone has thousands of functions.
   */
  private static final int MAX_RANGES = 4096;

  /** Libraries and stubs can be unloaded and their addresses used again. */
  private static final long MAX_AGE_NANOS = 60_000_000_000L;

  // Where describe looks.
  private static final int LIBRARIES = 0;
  private static final int BLOBS = 1;
  private static final int ROUTINES = 2;
  private static final int KERNEL = 3;

  private final StackTable stacks;
  private final boolean hasJvmti;
  private final TreeMap<Long, Range> ranges = new TreeMap<>();

  /** By a frame, the number of its range. Most are return addresses, which are few. */
  private final LongIntCache recent = new LongIntCache(2 * MAX_RANGES);

  private final List<Range> numbered = new ArrayList<>();
  private final Map<Long, Method> byKey = new HashMap<>();
  private final long[] bounds = new long[2];
  private long clearedAt = System.nanoTime();

  /**
   * @param mayCopy whether it may be a stub that copies arrays. C2 makes the calls of those after
   *     it has noted where code comes from, and may give them the notes of some other code
   */
  private record Range(long end, long frame, int number, boolean mayCopy) {}

  /**
   * Without JVMTI a routine bears its blob's name, since asking would slow every virtual thread.
   */
  CodeNames(StackTable stacks, boolean hasJvmti) {
    this.stacks = stacks;
    this.hasJvmti = hasJvmti;
  }

  /**
   * Copies frames, with a key in place of each address. Returns how many, which may be one more.
   */
  int name(long[] frames, int from, int to, long[] named) {
    if (numbered.size() >= MAX_RANGES || System.nanoTime() - clearedAt > MAX_AGE_NANOS) {
      ranges.clear();
      recent.clear();
      numbered.clear();
      byKey.clear();
      clearedAt = System.nanoTime();
    }
    int count = 0;
    for (int index = from; index < to; ) {
      long frame = frames[index++];
      Range range = RawSamples.isAddress(frame) ? rangeOf(frame) : null;
      named[count++] = range == null ? frame : range.frame();
      int caller =
          range != null && range.mayCopy() && count == 1 ? compiledCaller(frames, index, to) : -1;
      if (caller >= 0) {
        named[count++] = RawSamples.INLINED_MISSING;
        named[count++] = RawSamples.frame(RawSamples.key(frames[caller]), 0, FrameKind.C2);
        index = caller + 1;
      }
    }
    return count;
  }

  /**
   * The index of the method into which the one at an index is inlined, or -1 unless that is C2's.
   */
  private static int compiledCaller(long[] frames, int from, int to) {
    int index = from;
    while (index < to && RawSamples.kind(frames[index]) == FrameKind.INLINED) {
      index++;
    }
    return index < to && RawSamples.kind(frames[index]) == FrameKind.C2 ? index : -1;
  }

  /** What a key stands for, if the last call of {@link #name} gave it. */
  @Nullable Method named(long key) {
    return byKey.get(key);
  }

  private Range rangeOf(long frame) {
    int number = recent.get(frame);
    if (number == LongIntCache.ABSENT) {
      long pc = RawSamples.address(frame);
      Map.Entry<Long, Range> below = ranges.floorEntry(pc);
      Range range =
          below != null && pc < below.getValue().end()
              ? below.getValue()
              : find(pc, RawSamples.kind(frame));
      number = range.number();
      recent.put(frame, number);
    }
    return numbered.get(number);
  }

  private Range find(long pc, FrameKind kind) {
    String text = textOf(pc, kind == FrameKind.STUB ? BLOBS : pc < 0 ? KERNEL : LIBRARIES);
    if (hasJvmti && kind == FrameKind.STUB && text.startsWith("StubRoutines")) {
      String routine = textOf(pc, ROUTINES);
      text = routine.startsWith("\0") ? text : routine;
    }
    String[] parts = text.split("\0", -1);
    String name = parts[0];
    if (name.isEmpty()) {
      name = parts[1].isEmpty() ? "(unknown code)" : parts[1];
    } else if (name.equals("vtable chunks")) {
      name = "vtable or itable stub";
    }
    Method method = new Method("", name, parts[2], parts[1]);
    long key = stacks.describe(method);
    byKey.put(key, method);
    boolean mayCopy =
        kind == FrameKind.STUB && (name.contains("arraycopy") || name.contains("final stubs"));
    Range range = new Range(bounds[1], RawSamples.frame(key, 0, kind), numbered.size(), mayCopy);
    numbered.add(range);
    ranges.put(bounds[0], range);
    return range;
  }

  private String textOf(long pc, int source) {
    return new String(describe(pc, source, bounds), UTF_8);
  }

  /**
   * Returns a name, a library and its build id, each ending in a zero byte. Bound in {@code
   * code_names.c}.
   */
  private static native byte[] describe(long pc, int source, long[] bounds);
}

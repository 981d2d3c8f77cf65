package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.StackFrame;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.code.Ownership;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where objects were allocated. Only dumps from an HPROF agent say.
 *
 * @param line the innermost frame of the application's that is not the object's own constructor
 * @param objects how many of the {@code examined} objects come from that line
 * @param stack one of their stacks, innermost frame first
 */
public record Site(String line, long objects, long examined, List<String> stack) {
  /** Returns the commonest site of some objects, or null if none has one. */
  static @Nullable Site of(Heap heap, IntArrayList objects) {
    // Each object would cost a page of the dump, which may have to come from the disk.
    if (!heap.facts.hasSites()) {
      return null;
    }
    Map<Long, Integer> counts = new TreeMap<>();
    for (int object : objects.toIntArray()) {
      if (heap.record(object) >= 0) {
        long serial = heap.body.traceSerial(heap.record(object));
        counts.merge(serial << Integer.SIZE | heap.graph.type(object), 1, Integer::sum);
      }
    }
    Map<String, Site> sites = new LinkedHashMap<>();
    counts.forEach(
        (key, count) -> {
          List<StackFrame> stack = heap.outline.trace((int) (key >> Integer.SIZE));
          if (!stack.isEmpty()) {
            String line =
                line(stack, heap.types.get(key.intValue()), heap.opening.ownership()).toString();
            Site earlier = sites.get(line);
            List<String> frames = stack.stream().map(StackFrame::toString).toList();
            sites.put(
                line,
                new Site(
                    line, count + (earlier == null ? 0 : earlier.objects), objects.size(), frames));
          }
        });
    return sites.values().stream().max(Comparator.comparingLong(Site::objects)).orElse(null);
  }

  /** Takes a stack that is not empty, innermost frame first. */
  static StackFrame line(List<StackFrame> stack, Type type, Ownership ownership) {
    List<StackFrame> callers =
        stack.stream()
            .dropWhile(frame -> frame.method().equals("<init>") && type.isA(frame.className()))
            .toList();
    return callers.stream()
        .reduce(
            (best, it) ->
                ownership.of(it.className()).outranks(ownership.of(best.className())) ? it : best)
        .orElse(stack.get(stack.size() - 1));
  }
}

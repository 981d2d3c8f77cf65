package dev.borescope.internal.report;

import dev.borescope.internal.recording.Frame;
import dev.borescope.internal.recording.FrameKind;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The methods of a profile as a report shows them, numbered in order of name. Frames that differ
 * only in line, in how they were compiled or in their parameters are one method.
 */
final class MethodTable {
  private static final List<String> JDK_PACKAGES = List.of("java.", "javax.", "jdk.", "sun.");

  /**
   * @param kind {@link FrameKind#JAVA} for every Java method that has bytecode
   * @param file the source file of a Java method, the library of a native function, or empty
   */
  record Entry(String name, FrameKind kind, String file) {
    boolean isApplication() {
      return kind == FrameKind.JAVA
          && !name.contains("$$Lambda")
          && JDK_PACKAGES.stream().noneMatch(name::startsWith);
    }
  }

  private final List<Entry> entries;
  private final int[] byFrame;

  MethodTable(List<Frame> frames) {
    List<Entry> ofFrames = frames.stream().map(MethodTable::entryOf).toList();
    Map<Entry, Integer> numbers =
        new TreeMap<>(
            Comparator.comparing(Entry::name)
                .thenComparing(Entry::kind)
                .thenComparing(Entry::file));
    ofFrames.forEach(entry -> numbers.put(entry, 0));
    int next = 0;
    for (Map.Entry<Entry, Integer> numbered : numbers.entrySet()) {
      numbered.setValue(next++);
    }
    entries = List.copyOf(numbers.keySet());
    byFrame = ofFrames.stream().mapToInt(numbers::get).toArray();
  }

  int size() {
    return entries.size();
  }

  Entry get(int method) {
    return entries.get(method);
  }

  int ofFrame(int frameId) {
    return byFrame[frameId];
  }

  private static Entry entryOf(Frame frame) {
    FrameKind kind = frame.kind();
    boolean hasBytecode = kind.isJava() && kind != FrameKind.NATIVE_METHOD;
    return new Entry(
        frame.method().qualifiedName(), hasBytecode ? FrameKind.JAVA : kind, frame.method().file());
  }
}

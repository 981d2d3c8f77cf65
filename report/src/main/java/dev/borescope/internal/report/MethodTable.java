package dev.borescope.internal.report;

import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.code.Owner;
import dev.borescope.internal.model.code.Ownership;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The methods of a profile as a report shows them, numbered in order of name. Frames that differ
 * only in line, in how they were compiled or in their parameters are one method.
 */
final class MethodTable {
  /**
   * @param kind {@link FrameKind#JAVA} for every Java method that has bytecode
   * @param file the source file of a Java method, the library of a native function, or empty
   * @param owner the JDK for all that has no bytecode
   */
  record Entry(String name, FrameKind kind, String file, Owner owner) {}

  private final List<Entry> entries = new ArrayList<>();
  private final int[] byFrame;

  MethodTable(Profiles profiles) {
    Ownership ownership = profiles.application().ownership();
    Entry[] ofFrames =
        profiles.stacks().frames().stream().map(it -> entryOf(it, ownership)).toArray(Entry[]::new);
    Integer[] byName = new Integer[ofFrames.length];
    Arrays.setAll(byName, frame -> frame);
    Arrays.sort(byName, (one, other) -> compare(ofFrames[one], ofFrames[other]));
    byFrame = new int[ofFrames.length];
    for (int frame : byName) {
      if (entries.isEmpty() || compare(entries.get(entries.size() - 1), ofFrames[frame]) != 0) {
        entries.add(ofFrames[frame]);
      }
      byFrame[frame] = entries.size() - 1;
    }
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

  private static int compare(Entry one, Entry other) {
    int order = one.name().compareTo(other.name());
    if (order == 0) {
      order = one.kind().compareTo(other.kind());
    }
    return order != 0 ? order : one.file().compareTo(other.file());
  }

  private static Entry entryOf(Frame frame, Ownership ownership) {
    FrameKind kind = frame.kind();
    boolean hasBytecode = kind.isJava() && kind != FrameKind.NATIVE_METHOD;
    String name = frame.method().qualifiedName();
    return hasBytecode
        ? new Entry(name, FrameKind.JAVA, frame.method().file(), ownership.of(name))
        : new Entry(name, kind, frame.method().file(), Owner.JDK);
  }
}

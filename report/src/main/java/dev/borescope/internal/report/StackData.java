package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.StackTree;
import dev.borescope.internal.report.findings.StackSums;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Encodes the stacks of every kind for the page, where {@code stacks.js} decodes them. Nothing is
 * pruned, so a search or a filter is exact. Stacks come in the order of {@link CallTree}, which
 * lets the page merge those of one method without hashing:
 *
 * <pre>
 * steps    by stack: 0 if it is in the node of the stack before, else 1 + the levels to go up first
 * frames   by stack: its innermost frame
 * parents  only where the caller's node has several stacks: which of them this one extends
 * tips     the stacks that events end in, each as a step from the one before
 * </pre>
 */
final class StackData {
  /** Stands for the stacks of a node that has only one. */
  private static final int[] ALONE = {};

  private final StackTree stacks;
  private final MethodTable methods;
  private final StackSums withRows;
  private final Column steps = new Column();
  private final Column frames = new Column();
  private final Column parents = new Column();
  private final Column tips = new Column();

  /** By depth: the stacks of the node last visited there, which come in ascending order. */
  private final List<int[]> path = new ArrayList<>();

  /** For each stack that has a row, its number among the tips. */
  private final int[] tipNumbers;

  private int previousDepth = -1;
  private int previousTip;

  /** The profiles are of one family. */
  StackData(List<Profile> profiles) {
    stacks = profiles.get(0).stacks();
    methods = new MethodTable(profiles.get(0).family());
    withRows = new StackSums(profiles);
    tipNumbers = new int[withRows.size()];
    new CallTree(stacks, methods, IntStream.range(0, withRows.size()).map(withRows::stack))
        .walk(this::add);
  }

  /** The number by which an event refers to its stack. */
  int tipOf(int stack) {
    return tipNumbers[withRows.indexOf(stack)];
  }

  private void add(CallTree.Node node) {
    int depth = node.depth();
    int[] callers = depth == 0 ? ALONE : path.get(depth - 1);
    int[] own = node.stackCount() == 1 ? ALONE : new int[node.stackCount()];
    for (int index = 0; index < node.stackCount(); index++) {
      int stack = node.stack(index);
      steps.add(index > 0 ? 0 : previousDepth + 2L - depth);
      frames.add(stacks.frameId(stack));
      if (own.length > 0) {
        own[index] = stack;
      }
      if (callers.length > 0) {
        parents.add(Arrays.binarySearch(callers, stacks.parent(stack)));
      }
      int tip = withRows.indexOf(stack);
      if (tip >= 0) {
        tipNumbers[tip] = tips.length();
        tips.add(steps.length() - previousTip);
        previousTip = steps.length();
      }
    }
    if (depth == path.size()) {
      path.add(own);
    }
    path.set(depth, own);
    previousDepth = depth;
  }

  void writeFields(JsonGenerator json) throws IOException {
    json.writeArrayFieldStart("kinds");
    for (FrameKind kind : FrameKind.values()) {
      json.writeArray(new String[] {Wording.id(kind), Wording.label(kind)}, 0, 2);
    }
    json.writeEndArray();
    json.writeArrayFieldStart("methods");
    for (int method = 0; method < methods.size(); method++) {
      MethodTable.Entry entry = methods.get(method);
      json.writeStartArray();
      json.writeString(Page.shown(entry.name()));
      json.writeString(Page.shown(entry.file()));
      json.writeNumber(originOf(entry));
      json.writeEndArray();
    }
    json.writeEndArray();
    Column frameMethods = new Column();
    Column frameLines = new Column();
    Column frameKinds = new Column();
    for (Frame frame : stacks.frames()) {
      frameMethods.add(methods.ofFrame(frameMethods.length()));
      frameLines.add(frame.line());
      frameKinds.add(frame.kind().code());
    }
    json.writeObjectFieldStart("stacks");
    frameMethods.writeTo("frameMethods", json);
    frameLines.writeTo("frameLines", json);
    frameKinds.writeTo("frameKinds", json);
    steps.writeTo("steps", json);
    frames.writeTo("frames", json);
    parents.writeTo("parents", json);
    tips.writeTo("tips", json);
    json.writeEndObject();
  }

  /** As {@code code.js} names them. */
  private static int originOf(MethodTable.Entry entry) {
    if (entry.kind() == FrameKind.JAVA) {
      return switch (entry.owner()) {
        case JDK -> 2;
        case LIBRARY -> 3;
        case APPLICATION -> 4;
      };
    }
    return entry.kind().isJava() ? 1 : 0;
  }
}

package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.recording.Frame;
import dev.borescope.internal.recording.FrameKind;
import dev.borescope.internal.recording.Profile;
import dev.borescope.internal.recording.StackTree;
import java.io.IOException;
import java.util.List;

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
  private final StackTree stacks;
  private final MethodTable methods;
  private final long[] isTip;
  private final Column steps;
  private final Column frames;
  private final Column parents = new Column();
  private final Column tips = new Column();

  /** By stack: its place in its node, or -1 if it is alone there; and its number among the tips. */
  private final int[] places;

  private final int[] tipNumbers;
  private int previousDepth = -1;
  private int previousTip;

  /** The profiles are of one family. */
  StackData(List<Profile> profiles) {
    stacks = profiles.get(0).stacks();
    methods = new MethodTable(stacks.frames());
    isTip = new long[stacks.size()];
    for (Profile profile : profiles) {
      for (int row = 0; row < profile.rowCount(); row++) {
        isTip[profile.stack(row)] = 1;
      }
    }
    steps = new Column(stacks.size());
    frames = new Column(stacks.size());
    places = new int[stacks.size()];
    places[StackTree.ROOT] = -1;
    tipNumbers = new int[stacks.size()];
    new CallTree(stacks, methods, isTip.clone()).walk(this::add);
  }

  /** The number by which an event refers to its stack. */
  int tipOf(int stack) {
    return tipNumbers[stack];
  }

  private void add(CallTree.Node node) {
    for (int index = 0; index < node.stackCount(); index++) {
      int stack = node.stack(index);
      steps.add(index > 0 ? 0 : previousDepth + 2L - node.depth());
      frames.add(stacks.frameId(stack));
      places[stack] = node.stackCount() > 1 ? index : -1;
      if (places[stacks.parent(stack)] >= 0) {
        parents.add(places[stacks.parent(stack)]);
      }
      if (isTip[stack] != 0) {
        tipNumbers[stack] = tips.length();
        tips.add(steps.length() - previousTip);
        previousTip = steps.length();
      }
    }
    previousDepth = node.depth();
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
      json.writeString(Text.printable(entry.name()));
      json.writeString(Text.printable(entry.file()));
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

  /** As {@code stacks.js} names them. */
  private static int originOf(MethodTable.Entry entry) {
    if (entry.kind() == FrameKind.JAVA) {
      return entry.isApplication() ? 3 : 2;
    }
    return entry.kind().isJava() ? 1 : 0;
  }
}

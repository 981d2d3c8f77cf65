package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.stacks.StackTree;
import dev.borescope.internal.report.places.Places;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Says what each stack of a tree is {@link Doing}. */
final class Doings {
  private static final int KNOWN = 1 << 31;
  private static final Pattern POOL = Pattern.compile("Pool|DataSource|Connection");

  private final StackTree stacks;

  private final Map<String, Integer> byName = new HashMap<>();
  private final int[] byFrame;
  private final int[] byStack;

  Doings(StackTree stacks, Places places) {
    this.stacks = stacks;

    byFrame = new int[stacks.frames().size()];
    byStack = new int[stacks.size()];
    int lasting = 0;
    for (Doing doing : Doing.values()) {
      lasting |= doing.outlastsCallbacks ? doing.bit() : 0;
    }
    for (int stack = 1; stack < byStack.length; stack++) {
      int frame = stacks.frameId(stack);
      int outer = byStack[stacks.parent(stack)];
      boolean isOwn = places.isApplicationFrame(frame);
      byFrame[frame] = byFrame[frame] == 0 ? bitsOf(frame, isOwn) : byFrame[frame];
      byStack[stack] = byFrame[frame] | (isOwn ? outer & lasting : outer);
    }
  }

  /** Whether it is doing any of them. */
  boolean is(int stack, Doing... any) {
    for (Doing doing : any) {
      if ((byStack[stack] & doing.bit()) != 0) {
        return true;
      }
    }
    return false;
  }

  /** The stack up to the call with which it began doing so. */
  int before(int stack, Doing doing) {
    int node = stack;
    while (is(node, doing) && stacks.parent(node) != StackTree.ROOT) {
      node = stacks.parent(node);
    }
    return node;
  }

  /** The class of the outermost method that it is in for that. */
  String classOf(int stack, Doing doing) {
    String name = "";
    for (int node = stack; node != StackTree.ROOT && is(node, doing); node = stacks.parent(node)) {
      name = stacks.leaf(node).method().className();
    }
    return name;
  }

  /** An application may well have statements, and lend books. */
  private int bitsOf(int frame, boolean isOwn) {
    String name = stacks.frames().get(frame).method().qualifiedName();
    int bits = byName.computeIfAbsent(name, Doings::match);
    return isOwn
        ? bits
            & ~(Doing.SQL.bit()
                | Doing.EXECUTING.bit()
                | (POOL.matcher(name).find() ? 0 : Doing.BORROWING.bit()))
        : bits;
  }

  private static int match(String method) {
    int bits = KNOWN;
    for (Doing doing : Doing.in(method)) {
      bits |= doing.bit();
    }
    return bits;
  }
}

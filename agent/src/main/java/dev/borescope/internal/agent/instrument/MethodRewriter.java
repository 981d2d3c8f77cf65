package dev.borescope.internal.agent.instrument;

import dev.borescope.internal.agent.instrument.ConstructorFlow.Phase;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Puts probes into one method, as if by {@code token = enter(); try {...} finally {exit(token);}}.
 * The token takes new last locals. Stack map frames are patched and never computed, since computing
 * them loads classes.
 */
final class MethodRewriter {
  private static final String OBJECT = "java/lang/Object";

  private final MethodNode method;
  private final Advice advice;
  private final boolean hasFrames;
  private final int token;

  /** The verifier wants a handler of its own for the code before {@code super()}. */
  private @Nullable LabelNode earlyHandler;

  private @Nullable LabelNode handler;

  /** The method's frames must be expanded. */
  MethodRewriter(MethodNode method, Advice advice, boolean hasFrames) {
    this.method = method;
    this.advice = advice;
    this.hasFrames = hasFrames;
    token = method.maxLocals;
  }

  /** Takes the phase of each instruction for a constructor, and null for another method. */
  void rewrite(MethodName name, Phase @Nullable [] phases) {
    AbstractInsnNode[] original = method.instructions.toArray();
    MethodNode leaf = new MethodNode();
    if (isLeaf(name, original) && advice.enterLeaf(name, leaf)) {
      prepend(leaf.instructions, original);
      method.maxStack = Math.max(method.maxStack, advice.maxStack());
      return;
    }
    markHandlers();
    Phase open = Phase.UNREACHABLE;
    LabelNode start = new LabelNode();
    for (int index = 0; index < original.length; index++) {
      AbstractInsnNode instruction = original[index];
      if (instruction instanceof FrameNode frame) {
        frame.local = withToken(frame.local);
      }
      int opcode = instruction.getOpcode();
      if (opcode < 0) {
        continue;
      }
      Phase phase = phases == null ? Phase.INITIALISED : phases[index];
      if (phase != open) {
        LabelNode boundary = new LabelNode();
        method.instructions.insertBefore(instruction, boundary);
        guard(open, start, boundary);
        open = phase;
        start = boundary;
      }
      if (phase == Phase.DELEGATION) {
        markDelegation((MethodInsnNode) instruction);
      } else if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
        method.instructions.insertBefore(instruction, exit(name, false));
      }
    }
    LabelNode end = new LabelNode();
    method.instructions.add(end);
    guard(open, start, end);
    appendHandler(name, earlyHandler, List.of(Opcodes.UNINITIALIZED_THIS));
    appendHandler(name, handler, List.of());
    prepend(entry(name), original);
    method.maxLocals = slotAfter(advice.token().size());
    method.maxStack = Math.max(method.maxStack, 1) + advice.maxStack();
  }

  /**
   * Whether no code but the JVM's own runs inside it. Another class's field may initialise that.
   */
  private static boolean isLeaf(MethodName name, AbstractInsnNode[] code) {
    String owner = name.className().replace('.', '/');
    for (AbstractInsnNode instruction : code) {
      int opcode = instruction.getOpcode();
      if (opcode == Opcodes.INVOKEDYNAMIC
          || (instruction instanceof MethodInsnNode call
              && !(call.owner.equals(OBJECT) && call.name.equals("<init>")))
          || ((opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC)
              && !((FieldInsnNode) instruction).owner.equals(owner))) {
        return false;
      }
    }
    return true;
  }

  /** A handler of everything throws again, and may be one that must not be touched: a monitor's. */
  private void markHandlers() {
    Set<AbstractInsnNode> marked = new HashSet<>();
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      AbstractInsnNode first = block.handler;
      while (first.getOpcode() < 0) {
        first = first.getNext();
      }
      MethodNode code = loadToken();
      if (block.type != null && marked.add(block.handler) && advice.caught(code)) {
        method.instructions.insertBefore(first, code.instructions);
      }
    }
  }

  private InsnList entry(MethodName name) {
    MethodNode code = new MethodNode();
    advice.enter(name, (method.access & Opcodes.ACC_STATIC) != 0, code);
    for (int part = advice.token().size() - 1; part >= 0; part--) {
      code.visitVarInsn(isLong(part) ? Opcodes.LSTORE : Opcodes.ASTORE, slotAfter(part));
    }
    return code.instructions;
  }

  /**
   * The first line and the parameters' scopes grow to cover the probe, so that a stack trace taken
   * inside it has a line, and a breakpoint on that line stops once. A first line that heads a loop
   * stays where it is, or a breakpoint there would miss the later turns.
   */
  private void prepend(InsnList probe, AbstractInsnNode[] original) {
    LabelNode start = new LabelNode();
    List<LineNumberNode> lines = new ArrayList<>();
    // Only a frame tells that a jump leads here.
    boolean jumpedTo = !hasFrames;
    for (int index = 0; original[index].getOpcode() < 0; index++) {
      jumpedTo |= original[index] instanceof FrameNode;
      if (original[index] instanceof LineNumberNode line) {
        lines.add(line);
      }
      for (LocalVariableNode variable : method.localVariables) {
        variable.start = variable.start == original[index] ? start : variable.start;
      }
    }
    method.instructions.insert(probe);
    for (int index = lines.size() - 1; index >= 0 && !jumpedTo; index--) {
      method.instructions.remove(lines.get(index));
      method.instructions.insert(new LineNumberNode(lines.get(index).line, start));
    }
    method.instructions.insert(start);
  }

  private InsnList exit(MethodName name, boolean thrown) {
    MethodNode code = new MethodNode();
    advice.beforeExit(name, thrown, code);
    code.instructions.add(loadToken().instructions);
    advice.exit(name, thrown, code);
    return code.instructions;
  }

  private void markDelegation(MethodInsnNode call) {
    if (call.owner.equals(OBJECT) || !advice.marksDelegation()) {
      return;
    }
    MethodNode before = loadToken();
    advice.beforeDelegation(
        new MethodName(call.owner.replace('/', '.'), call.name, call.desc), before);
    method.instructions.insertBefore(call, before.instructions);
    MethodNode after = loadToken();
    advice.afterDelegation(after);
    method.instructions.insert(call, after.instructions);
  }

  private MethodNode loadToken() {
    MethodNode code = new MethodNode();
    for (int part = 0; part < advice.token().size(); part++) {
      code.visitVarInsn(isLong(part) ? Opcodes.LLOAD : Opcodes.ALOAD, slotAfter(part));
    }
    return code;
  }

  private boolean isLong(int part) {
    return Opcodes.LONG.equals(advice.token().get(part));
  }

  /** The first local that this many parts of the token leave free. */
  private int slotAfter(int parts) {
    int slot = token;
    for (int part = 0; part < parts; part++) {
      slot += isLong(part) ? 2 : 1;
    }
    return slot;
  }

  /** Our handlers come last in the table, so the method's own are tried first. */
  private void guard(Phase phase, LabelNode start, LabelNode end) {
    if (phase == Phase.UNINITIALISED) {
      earlyHandler = earlyHandler == null ? new LabelNode() : earlyHandler;
      method.tryCatchBlocks.add(new TryCatchBlockNode(start, end, earlyHandler, null));
    } else if (phase == Phase.INITIALISED) {
      handler = handler == null ? new LabelNode() : handler;
      method.tryCatchBlocks.add(new TryCatchBlockNode(start, end, handler, null));
    }
  }

  private void appendHandler(MethodName name, @Nullable LabelNode label, List<Object> locals) {
    if (label == null) {
      return;
    }
    method.instructions.add(label);
    if (hasFrames) {
      Object[] all = withToken(locals).toArray();
      Object[] stack = {"java/lang/Throwable"};
      method.instructions.add(new FrameNode(Opcodes.F_NEW, all.length, all, 1, stack));
    }
    method.instructions.add(exit(name, true));
    method.instructions.add(new InsnNode(Opcodes.ATHROW));
  }

  /** The slots that a type of a stack map frame takes. */
  static int sizeOf(Object type) {
    return Opcodes.LONG.equals(type) || Opcodes.DOUBLE.equals(type) ? 2 : 1;
  }

  private List<Object> withToken(List<Object> locals) {
    List<Object> extended = new ArrayList<>(locals);
    int slots = 0;
    for (Object type : locals) {
      slots += sizeOf(type);
    }
    for (; slots < token; slots++) {
      extended.add(Opcodes.TOP);
    }
    extended.addAll(advice.token());
    return extended;
  }
}

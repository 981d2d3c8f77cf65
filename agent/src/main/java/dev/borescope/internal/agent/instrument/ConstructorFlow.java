package dev.borescope.internal.agent.instrument;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.Interpreter;

/**
 * Finds, by data flow, where a constructor's {@code this} is initialised. Order alone does not
 * tell: arguments construct other objects, and some compilers call {@code super()} in each branch.
 */
final class ConstructorFlow extends Analyzer<BasicValue> {
  /** Where an instruction stands. */
  enum Phase {
    UNINITIALISED,
    /** It is the call of {@code super()} or {@code this()}. */
    DELEGATION,
    INITIALISED,
    UNREACHABLE
  }

  private static final BasicValue BLANK_THIS = new BasicValue(Type.getObjectType("<blank>"));

  private ConstructorFlow() {
    super(
        new BasicInterpreter(Opcodes.ASM9) {
          @Override
          public BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
            return local == 0 ? BLANK_THIS : newValue(type);
          }
        });
  }

  /** Returns each instruction's phase, or null if local 0 does not hold the blank object. */
  static Phase @Nullable [] phases(String owner, MethodNode constructor) {
    Frame<BasicValue>[] frames;
    try {
      frames = new ConstructorFlow().analyze(owner, constructor);
    } catch (AnalyzerException e) {
      throw new IllegalArgumentException(e);
    }
    Phase[] phases = new Phase[frames.length];
    for (int index = 0; index < frames.length; index++) {
      State state = (State) frames[index];
      if (state == null) {
        phases[index] = Phase.UNREACHABLE;
      } else if (state.initialised) {
        phases[index] = Phase.INITIALISED;
      } else if (!BLANK_THIS.equals(state.getLocal(0))) {
        return null;
      } else {
        boolean delegates = state.delegatesAt(constructor.instructions.get(index));
        phases[index] = delegates ? Phase.DELEGATION : Phase.UNINITIALISED;
      }
    }
    return phases;
  }

  @Override
  protected Frame<BasicValue> newFrame(int locals, int stack) {
    return new State(locals, stack);
  }

  @Override
  protected Frame<BasicValue> newFrame(Frame<? extends BasicValue> frame) {
    return new State(frame.getLocals(), frame.getMaxStackSize()).init(frame);
  }

  private static final class State extends Frame<BasicValue> {
    boolean initialised;

    State(int locals, int stack) {
      super(locals, stack);
    }

    @Override
    public Frame<BasicValue> init(Frame<? extends BasicValue> frame) {
      initialised = ((State) frame).initialised;
      return super.init(frame);
    }

    @Override
    public void execute(AbstractInsnNode instruction, Interpreter<BasicValue> interpreter)
        throws AnalyzerException {
      initialised |= delegatesAt(instruction);
      super.execute(instruction, interpreter);
    }

    boolean delegatesAt(AbstractInsnNode instruction) {
      return instruction instanceof MethodInsnNode call
          && call.name.equals("<init>")
          && BLANK_THIS.equals(getStack(getStackSize() - 1 - Type.getArgumentCount(call.desc)));
    }
  }
}

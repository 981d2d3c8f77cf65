package dev.borescope.internal.agent.instrument;

import dev.borescope.internal.agent.instrument.ConstructorFlow.Phase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodNode;

/**
 * Puts probes into one class file. It adds no member and only appends to the constant pool, so the
 * result can replace a loaded class. A method that cannot take probes is left as it was, and the
 * others still get theirs.
 */
public final class ClassRewriter {
  /** HotSpot's HugeMethodLimit: a longer method is interpreted for ever. */
  private static final int MAX_COMPILED_LENGTH = 8000;

  private static final int MAX_SLOTS = 0xFFFF;

  private final ClassReader reader;
  private final Advice advice;
  private final String className;
  private final Map<MethodName, SkipReason> skipped = new HashMap<>();

  /** Of those. */
  private final Set<MethodName> statics = new HashSet<>();

  /** Every method, in the order of the file. */
  private final List<MethodName> methods = new ArrayList<>();

  private final List<MethodName> changed = new ArrayList<>();
  private final CallTargets targets;
  private boolean changedCalls;
  private String sourceFile = "";

  /** Throws an unchecked exception, here or later, for a file that ASM cannot read. */
  public ClassRewriter(byte[] classFile, Advice advice) {
    this(classFile, advice, CallTargets.NONE);
  }

  /** The same, with probes around the calls of some methods too. */
  ClassRewriter(byte[] classFile, Advice advice, CallTargets targets) {
    this.targets = targets;
    this.advice = advice;
    reader = new ClassReader(classFile);
    className = reader.getClassName().replace('/', '.');
  }

  /** Returns the new class file, or null if no method changed. */
  public byte @Nullable [] rewrite() {
    while (true) {
      try {
        byte[] result = attempt();
        if (result == null || !excludeUncompilable(result)) {
          return result;
        }
      } catch (MethodTooLargeException e) {
        MethodName method = new MethodName(className, e.getMethodName(), e.getDescriptor());
        if (skipped.put(method, SkipReason.TOO_LARGE) != null) {
          throw e;
        }
      } catch (ClassTooLargeException e) {
        skipAll(SkipReason.TOO_LARGE);
        return null;
      }
    }
  }

  /** Takes back what {@link #rewrite} did, for a caller that will not use its result. */
  void skipAll(SkipReason reason) {
    for (MethodName method : changed) {
      skipped.put(method, reason);
    }
    changed.clear();
  }

  /** Tells the advice what became of each method that it wanted. */
  public void report() {
    for (MethodName method : changed) {
      advice.instrumented(method, sourceFile);
    }
    for (Map.Entry<MethodName, SkipReason> entry : skipped.entrySet()) {
      if (entry.getValue() == SkipReason.NATIVE) {
        advice.foundNative(entry.getKey(), statics.contains(entry.getKey()));
      } else {
        advice.skipped(entry.getKey(), entry.getValue());
      }
    }
  }

  private byte @Nullable [] attempt() {
    methods.clear();
    changed.clear();
    changedCalls = false;
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new Visitor(writer), ClassReader.EXPAND_FRAMES);
    return changed.isEmpty() && !changedCalls ? null : writer.toByteArray();
  }

  private boolean excludeUncompilable(byte[] result) {
    if (result.length <= MAX_COMPILED_LENGTH) {
      return false;
    }
    int[] before = CodeLengths.of(reader);
    int[] after = CodeLengths.of(new ClassReader(result));
    boolean excluded = false;
    for (int index = 0; index < before.length; index++) {
      if (before[index] <= MAX_COMPILED_LENGTH && after[index] > MAX_COMPILED_LENGTH) {
        excluded |= skipped.put(methods.get(index), SkipReason.TOO_LARGE_TO_COMPILE) == null;
      }
    }
    return excluded;
  }

  private @Nullable SkipReason obstacle(MethodNode method) {
    SkipReason reason = Untouchable.reason(className, method);
    SkipReason ofClass = Untouchable.reason(className);
    if (ofClass != null && (reason == null || reason == SkipReason.NATIVE)) {
      reason = ofClass;
    }
    boolean full = Math.max(method.maxLocals, method.maxStack) + advice.maxStack() > MAX_SLOTS;
    return reason == null && full ? SkipReason.TOO_LARGE : reason;
  }

  /** Returns why the method was left alone, or null if it now has probes. */
  private @Nullable SkipReason instrument(MethodName name, MethodNode method, boolean hasFrames) {
    SkipReason reason = obstacle(method);
    if (reason != null) {
      return reason;
    }
    Phase[] phases = null;
    if (name.isConstructor()) {
      phases = ConstructorFlow.phases(reader.getClassName(), method);
      if (phases == null) {
        return SkipReason.ODD_CONSTRUCTOR;
      }
    }
    new MethodRewriter(method, advice, hasFrames).rewrite(name, phases);
    return null;
  }

  private final class Visitor extends ClassVisitor {
    private boolean hasFrames;

    Visitor(ClassWriter writer) {
      super(Opcodes.ASM9, writer);
    }

    @Override
    public void visit(
        int version, int access, String name, String signature, String parent, String[] faces) {
      hasFrames = (version & 0xFFFF) >= Opcodes.V1_6;
      super.visit(version, access, name, signature, parent, faces);
    }

    @Override
    public void visitSource(@Nullable String source, String debug) {
      sourceFile = source == null ? "" : source;
      super.visitSource(source, debug);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      MethodVisitor target = super.visitMethod(access, name, descriptor, signature, exceptions);
      MethodName method = new MethodName(className, name, descriptor);
      methods.add(method);
      boolean wanted = advice.wantsMethod(method);
      // A bridge only passes the call on, which would then count twice.
      if ((access & Opcodes.ACC_BRIDGE) != 0
          || skipped.containsKey(method)
          || (!wanted && targets.isEmpty())) {
        return target;
      }
      return new MethodNode(Opcodes.ASM9, access, name, descriptor, signature, exceptions) {
        @Override
        public void visitEnd() {
          if (!targets.isEmpty() && obstacle(this) == null) {
            changedCalls |=
                new CallRewriter(this, advice, hasFrames).rewrite(reader.getClassName(), targets);
          }
          SkipReason reason = wanted ? instrument(method, this, hasFrames) : null;
          if (reason != null) {
            skipped.put(method, reason);
            if ((access & Opcodes.ACC_STATIC) != 0) {
              statics.add(method);
            }
          } else if (wanted) {
            changed.add(method);
          }
          accept(target);
        }
      };
    }
  }
}

package dev.borescope.internal.agent.time;

import dev.borescope.internal.agent.instrument.Advice;
import dev.borescope.internal.agent.instrument.MethodName;
import dev.borescope.internal.agent.instrument.SkipReason;
import dev.borescope.internal.boot.TimeProbe;
import dev.borescope.internal.recording.timing.MethodPatterns;
import dev.borescope.internal.recording.timing.MethodPatterns.Pattern;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListSet;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Puts timing probes into the methods that match, and keeps track of those that got none. */
final class TimeAdvice implements Advice {
  private static final String PROBE = Type.getInternalName(TimeProbe.class);

  record Skip(MethodName method, SkipReason reason) {}

  /** Waits for the recording's thread. A method enters once. */
  final Queue<Skip> skips = new ConcurrentLinkedQueue<>();

  private final MethodPatterns patterns;
  private final List<Pattern> included;
  private final Timer timer;
  private final Set<String> matched = new ConcurrentSkipListSet<>();
  private final Set<String> skipped = new ConcurrentSkipListSet<>();

  TimeAdvice(MethodPatterns patterns, Timer timer) {
    this.patterns = patterns;
    this.included = patterns.included();
    this.timer = timer;
  }

  /** The patterns that have, or have not, matched a method so far, with commas between them. */
  String patterns(boolean havingMatched) {
    StringJoiner list = new StringJoiner(",");
    for (Pattern pattern : included) {
      if (matched.contains(pattern.text()) == havingMatched) {
        list.add(pattern.text());
      }
    }
    return list.toString();
  }

  @Override
  public Class<?> probe() {
    return TimeProbe.class;
  }

  @Override
  public boolean wantsClass(String className) {
    return patterns.reaches(className);
  }

  @Override
  public boolean wantsMethod(MethodName method) {
    return patterns.matches(method.className(), method.name());
  }

  @Override
  public void enter(MethodName method, MethodVisitor code) {
    push(timer.methods.named(method).id, code);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, PROBE, "enter", "(I)Ljava/lang/Object;", false);
  }

  @Override
  public void exit(boolean thrown, MethodVisitor code) {
    String name = thrown ? "thrown" : "exit";
    code.visitMethodInsn(Opcodes.INVOKESTATIC, PROBE, name, "(Ljava/lang/Object;)V", false);
  }

  @Override
  public void beforeDelegation(MethodName target, MethodVisitor code) {
    push(timer.methods.named(target).id, code);
    delegate(code);
  }

  @Override
  public void afterDelegation(MethodVisitor code) {
    code.visitInsn(Opcodes.ICONST_M1);
    delegate(code);
  }

  @Override
  public void instrumented(MethodName method, String sourceFile) {
    timer.methods.named(method).sourceFile = sourceFile;
    markMatched(method, false);
  }

  @Override
  public void skipped(MethodName method, SkipReason reason) {
    // Nobody expects a wildcard to time abstract methods, and listing them would bury the rest.
    if (markMatched(method, reason == SkipReason.ABSTRACT) && skipped.add(method.toString())) {
      skips.add(new Skip(method, reason));
    }
  }

  @Override
  public void working(boolean begins) {
    timer.mute(begins);
  }

  private boolean markMatched(MethodName method, boolean onlyIfSpelled) {
    boolean any = false;
    for (int index = 0; index < included.size(); index++) {
      Pattern pattern = included.get(index);
      boolean matches =
          method.descriptor().isEmpty()
              ? pattern.reaches(method.className())
              : pattern.matches(method.className(), method.name());
      if (matches && (!onlyIfSpelled || pattern.spells(method.name()))) {
        matched.add(pattern.text());
        any = true;
      }
    }
    return any;
  }

  private static void delegate(MethodVisitor code) {
    code.visitMethodInsn(Opcodes.INVOKESTATIC, PROBE, "delegate", "(Ljava/lang/Object;I)V", false);
  }

  /** Avoids the constant pool, which the JVM would let grow with every recording. */
  private static void push(int id, MethodVisitor code) {
    code.visitIntInsn(Opcodes.SIPUSH, id & Short.MAX_VALUE);
    if (id > Short.MAX_VALUE) {
      code.visitIntInsn(Opcodes.SIPUSH, (short) (id >> 15));
      code.visitIntInsn(Opcodes.BIPUSH, 15);
      code.visitInsn(Opcodes.ISHL);
      code.visitInsn(Opcodes.IOR);
    }
  }
}

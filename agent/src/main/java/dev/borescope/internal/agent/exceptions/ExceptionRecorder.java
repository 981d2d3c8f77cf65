package dev.borescope.internal.agent.exceptions;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.agent.core.Measurements;
import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.Recorder;
import dev.borescope.internal.agent.instrument.Advice;
import dev.borescope.internal.agent.instrument.Instrumenter;
import dev.borescope.internal.agent.instrument.MethodName;
import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.instrument.SkipReason;
import dev.borescope.internal.boot.ExceptionProbe;
import dev.borescope.internal.model.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Counts the exceptions that are made, whether they are then caught or not. */
public final class ExceptionRecorder implements Recorder, Advice {
  private final ExceptionSampler sampler;
  private final Instrumenter instrumenter = new Instrumenter(this);
  private volatile @Nullable String trouble;
  private @Nullable Output output;
  private long dueAt = System.nanoTime();
  private boolean isStopped;

  public ExceptionRecorder(Measurements measurements) {
    measurements.open();
    sampler = new ExceptionSampler(measurements);
    // Loading a class can make an exception.
    RawAccess.preload(
        RawAccess.class, Thread.class, System.class, Kind.class, Measurements.class, Class.class);
    instrumenter.start();
  }

  @Override
  public synchronized void started() {
    if (!isStopped) {
      ExceptionProbe.install(sampler);
    }
  }

  @Override
  public List<Kind> kinds() {
    return List.of(Kind.EXCEPTIONS);
  }

  @Override
  public void begin(Output output) {
    this.output = output;
  }

  @Override
  public long drain() {
    long now = System.nanoTime();
    if (now - dueAt >= 0) {
      sampler.relax();
      instrumenter.catchUp();
      restored();
      dueAt = now + Output.CALM_WAIT_NANOS;
    }
    return dueAt - now;
  }

  @Override
  public synchronized void stop() {
    isStopped = true;
    ExceptionProbe.install(null);
  }

  @Override
  public void stopAtExit() {
    stop();
    instrumenter.abandon();
  }

  @Override
  public void finish() {
    restored();
  }

  @Override
  public void restore() {
    instrumenter.close();
  }

  @Override
  public void restored() {
    String sentence = trouble;
    if (sentence != null) {
      requireNonNull(output).note(Kind.EXCEPTIONS, sentence);
    }
  }

  @Override
  public Class<?> probe() {
    return ExceptionProbe.class;
  }

  @Override
  public boolean wantsClass(String className) {
    return className.equals("java.lang.Throwable");
  }

  /** None of them calls another. */
  @Override
  public boolean wantsMethod(MethodName method) {
    return method.isConstructor();
  }

  @Override
  public void exit(boolean thrown, MethodVisitor code) {
    code.visitInsn(Opcodes.POP);
    if (!thrown) {
      code.visitVarInsn(Opcodes.ALOAD, 0);
      code.visitMethodInsn(
          Opcodes.INVOKESTATIC,
          "dev/borescope/internal/boot/ExceptionProbe",
          "created",
          "(Ljava/lang/Throwable;)V",
          false);
    }
  }

  @Override
  public void skipped(MethodName method, SkipReason reason) {
    trouble = "Exceptions are missing, since Throwable lacks its probes: " + reason.text() + '.';
  }

  @Override
  public void keepsProbes(String className, SkipReason reason) {
    trouble = reason.keptIn(className);
  }
}

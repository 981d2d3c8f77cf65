package dev.borescope.internal.agent.jmh;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.Recorder;
import dev.borescope.internal.agent.instrument.Advice;
import dev.borescope.internal.agent.instrument.Instrumenter;
import dev.borescope.internal.agent.instrument.MethodName;
import dev.borescope.internal.boot.IterationProbe;
import dev.borescope.internal.model.Iterations;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.recording.bore.Bore;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Marks when each of JMH's iterations begins and ends. Its one probe is in the method that starts
 * the benchmark's threads and waits for them, so no measured code changes.
 */
public final class IterationRecorder extends IterationProbe implements Recorder, Advice, Runnable {
  private static final String HANDLER = "org.openjdk.jmh.runner.BenchmarkHandler";
  private static final String ARGUMENTS =
      "(Lorg/openjdk/jmh/infra/BenchmarkParams;Lorg/openjdk/jmh/infra/IterationParams;";
  private static final String PROBE = "dev/borescope/internal/boot/IterationProbe";

  private final Instrumenter instrumenter = new Instrumenter(this);
  private final Queue<Mark> marks = new ConcurrentLinkedQueue<>();
  private final boolean isFork;
  private @Nullable Output output;

  private record Mark(long nanoTime, String text) {}

  /** A JVM that is no fork has iterations only under {@code -f 0}. */
  public IterationRecorder(boolean isFork) {
    this.isFork = isFork;
    IterationProbe.install(this);
    instrumenter.start();
  }

  @Override
  protected void onBegin(Object benchmark, Object iteration) {
    String text;
    try {
      String type = call(iteration, "getType").toString().toLowerCase(Locale.ROOT);
      text = type + ' ' + call(benchmark, "getBenchmark") + ' ' + paramsOf(benchmark);
    } catch (ReflectiveOperationException unknownVersion) {
      text = "";
    }
    marks.add(new Mark(System.nanoTime(), text));
  }

  @Override
  protected void onEnd() {
    marks.add(new Mark(System.nanoTime(), Iterations.NONE));
  }

  private static String paramsOf(Object benchmark) throws ReflectiveOperationException {
    StringJoiner params = new StringJoiner(",");
    for (Object key : (Collection<?>) call(benchmark, "getParamsKeys")) {
      Object value =
          benchmark.getClass().getMethod("getParam", String.class).invoke(benchmark, key);
      params.add(key + "=" + value);
    }
    return params.toString();
  }

  private static Object call(Object target, String getter) throws ReflectiveOperationException {
    return requireNonNull(target.getClass().getMethod(getter).invoke(target));
  }

  @Override
  public List<Kind> kinds() {
    return List.of();
  }

  @Override
  public void begin(Output output) {
    this.output = output;
    if (isFork) {
      output.writer.property(Bore.ITERATION, "0 " + Iterations.NONE);
    }
    output.beforeCollecting(this);
  }

  /** Writes the marks, which a reader must have before the samples that follow them. */
  @Override
  public void run() {
    Output to = requireNonNull(output);
    for (Mark mark = marks.peek(); mark != null; mark = marks.peek()) {
      long epochNanos = to.start().epochMillis() * 1_000_000 + to.since(mark.nanoTime());
      to.writer.property(Bore.ITERATION, epochNanos + " " + mark.text());
      marks.remove();
    }
  }

  @Override
  public long drain() {
    return Output.CALM_WAIT_NANOS;
  }

  @Override
  public void stop() {
    IterationProbe.install(null);
  }

  @Override
  public void stopAtExit() {
    stop();
    instrumenter.abandon();
  }

  @Override
  public void finish() {
    abandon();
  }

  @Override
  public void abandon() {
    if (output != null) {
      output.beforeCollecting(null);
    }
  }

  /** The idle probe stays, since restoring its class could disturb a benchmark that runs on. */
  @Override
  public void restore() {
    instrumenter.abandon();
  }

  @Override
  public Class<?> probe() {
    return IterationProbe.class;
  }

  @Override
  public boolean wantsClass(String className) {
    return className.equals(HANDLER);
  }

  @Override
  public boolean wantsMethod(MethodName method) {
    return method.name().equals("runIteration") && method.descriptor().startsWith(ARGUMENTS);
  }

  @Override
  public void enter(MethodName method, MethodVisitor code) {
    code.visitVarInsn(Opcodes.ALOAD, 1);
    code.visitVarInsn(Opcodes.ALOAD, 2);
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC, PROBE, "begin", "(Ljava/lang/Object;Ljava/lang/Object;)V", false);
    code.visitInsn(Opcodes.ACONST_NULL);
  }

  @Override
  public void exit(boolean thrown, MethodVisitor code) {
    code.visitInsn(Opcodes.POP);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, PROBE, "end", "()V", false);
  }
}

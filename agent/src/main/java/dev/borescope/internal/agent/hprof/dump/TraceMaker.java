package dev.borescope.internal.agent.hprof.dump;

import dev.borescope.internal.codecs.hprof.Trace;
import dev.borescope.internal.codecs.hprof.Traces;
import dev.borescope.internal.model.stacks.DisplayNames;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Turns the JVM's stacks into the file's traces, as {@code depth} and {@code thread} say. */
public final class TraceMaker {
  public final Traces traces;
  public final boolean byThread;
  public int depth;

  public TraceMaker(Traces traces, boolean byThread, int depth) {
    this.traces = traces;
    this.byThread = byThread;
    this.depth = depth;
  }

  /** Takes frames innermost first. Whatever the agent was doing at the top is left out. */
  public Trace of(List<Frame> stack, int threadSerial) {
    int first = stack.size();
    while (first > 0 && !isOwn(stack.get(first - 1))) {
      first--;
    }
    int thread = byThread && depth > 0 ? threadSerial : Trace.ANY_THREAD;
    return traces.of(stack.subList(first, stack.size()), depth, thread);
  }

  public static boolean isOwn(Frame frame) {
    return Bore.isOwnClass(frame.method().className());
  }

  public static List<Frame> framesOf(List<Location> stack) {
    List<Frame> frames = new ArrayList<>();
    for (Location location : stack) {
      JvmMethod method = location.method();
      boolean isNative = location.bytecodeIndex() < 0;
      frames.add(
          frame(
              new Method(
                  method.declaringClass().getName(),
                  method.name(),
                  method.descriptor(),
                  method.sourceFile().orElse("")),
              isNative ? Frame.NO_LINE : location.lineNumber(),
              isNative));
    }
    return frames;
  }

  public static List<Frame> framesOf(StackTraceElement[] stack) {
    List<Frame> frames = new ArrayList<>();
    for (StackTraceElement element : stack) {
      String file = Objects.requireNonNullElse(element.getFileName(), "");
      frames.add(
          frame(
              new Method(element.getClassName(), element.getMethodName(), "", file),
              element.getLineNumber(),
              element.isNativeMethod()));
    }
    return frames;
  }

  public static Frame frame(Method method, int line, boolean isNative) {
    return new Frame(
        DisplayNames.of(method),
        Math.max(Frame.NO_LINE, line),
        isNative ? FrameKind.NATIVE_METHOD : FrameKind.JAVA);
  }
}

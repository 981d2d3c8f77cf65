package dev.borescope.internal.agent.trace;

import java.util.Arrays;
import java.util.List;

/** The current thread's stack as the JVM has it, seen from inside a probe. */
public final class CurrentStack {
  /** The JVM's default limit on the length of a trace. */
  private static final int MAX_FRAMES = 1024;

  private CurrentStack() {}

  /** The innermost first, without the agent's own or anything that the agent called. */
  public static List<StackTraceElement> ofApplication() {
    StackTraceElement[] frames = new Throwable().getStackTrace();
    int first = 0;
    for (int index = 0; index < frames.length; index++) {
      String name = frames[index].getClassName();
      if (name.startsWith("dev.borescope.internal.") || name.startsWith("dev.borescope.trace.")) {
        first = index + 1;
      }
    }
    return Arrays.asList(frames).subList(first, frames.length);
  }

  /** Whether so many of a class's constructors are below the method that is being entered. */
  static boolean mayHoldConstructors(String className, int count) {
    List<StackTraceElement> frames = ofApplication();
    int found = 0;
    for (int index = 1; index < frames.size(); index++) {
      StackTraceElement frame = frames.get(index);
      found +=
          frame.getMethodName().equals("<init>") && frame.getClassName().equals(className) ? 1 : 0;
    }
    return found >= count || frames.isEmpty() || frames.size() > MAX_FRAMES - 16;
  }

  /** As J9 has it: without the module. */
  public static String textOf(StackTraceElement frame) {
    String file = frame.getFileName() == null ? "Unknown Source" : frame.getFileName();
    String place =
        frame.isNativeMethod()
            ? "Native Method"
            : frame.getLineNumber() < 0 ? file : file + ':' + frame.getLineNumber();
    return frame.getClassName() + '.' + frame.getMethodName() + " (" + place + ')';
  }
}

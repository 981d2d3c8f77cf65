package dev.borescope.internal.report;

import dev.borescope.internal.recording.FrameKind;
import dev.borescope.internal.recording.Profile;
import dev.borescope.internal.recording.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The figures that every view of a profile shows. Lists are complete and start with the hottest.
 * Names are still raw text from the target.
 *
 * @param cpuNanos all recorded time, broken and missed samples included: what shares are shares of
 */
public record Summary(
    List<Source> sources,
    long samples,
    long cpuNanos,
    List<HotMethod> methods,
    List<HotLine> lines,
    List<HotThread> threads,
    Accuracy accuracy) {

  /**
   * A method, function, stub or marker, with its overloads.
   *
   * @param totalNanos the time with the method anywhere on the stack, counted once per sample
   * @param outsideJavaNanos the part of the self time in stacks with no Java frame
   * @param depth the least depth at which it was seen
   * @param javaCaller for code without bytecode, the Java method behind most of its self time
   * @param applicationCaller for code outside the application, the application's method behind most
   *     of its self time
   */
  public record HotMethod(
      String name,
      FrameKind kind,
      String file,
      long selfNanos,
      long totalNanos,
      long outsideJavaNanos,
      int depth,
      @Nullable Caller javaCaller,
      @Nullable Caller applicationCaller) {
    long selfNanosUnderJava() {
      return selfNanos - outsideJavaNanos;
    }
  }

  /** A caller, and the part of a method's self time that was spent for it. */
  public record Caller(String name, long nanos) {}

  /**
   * The time in a line of the application and in the JDK and native code that it calls. A stack
   * with no method of the application counts for its innermost Java line.
   */
  public record HotLine(String method, String file, int line, long nanos) {}

  /** The time of all threads with one name. */
  public record HotThread(String name, long nanos, long outsideJavaNanos) {}

  public static Summary of(Profile profile) {
    return new Summarizer(profile).summarize();
  }
}

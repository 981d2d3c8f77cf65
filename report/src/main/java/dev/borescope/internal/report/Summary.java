package dev.borescope.internal.report;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.report.requests.RequestFigures;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The figures that every view of a profile shows. Lists are complete and start with the hottest.
 * Names are still raw text from the target, and amounts are in the kind's unit.
 *
 * @param count the sum of the rows' counts: samples, objects or waits
 * @param total all that was recorded, broken and missed stacks included: what shares are shares of
 * @param by the key that the user asked to sum by, if any
 * @param byValues its values. What lacks the label has the empty name
 * @param companion what is still live, for allocation; what the holders were doing, for locks
 * @param timing each method's calls and their durations, for time and calls
 * @param requests for the kinds whose tables are made from them
 */
public record Summary(
    Kind kind,
    List<Source> sources,
    long count,
    long total,
    List<HotMethod> methods,
    List<HotLine> lines,
    List<HotThread> threads,
    List<Label> labels,
    @Nullable String by,
    List<Label> byValues,
    Accuracy accuracy,
    @Nullable Summary companion,
    @Nullable TimingTable timing,
    @Nullable RequestFigures requests,
    boolean isFiltered) {

  /**
   * A method, function, stub or marker, with its overloads.
   *
   * @param total the time with the method anywhere on the stack, counted once per sample
   * @param outsideJava the part of the self time in stacks with no Java frame
   * @param depth the least depth at which it was seen
   * @param javaCaller for code without bytecode, the Java method behind most of its self time
   * @param applicationCaller for code outside the application, the application's method behind most
   *     of its self time
   */
  public record HotMethod(
      String name,
      FrameKind kind,
      String file,
      long self,
      long total,
      long outsideJava,
      int depth,
      @Nullable Caller javaCaller,
      @Nullable Caller applicationCaller) {
    long selfUnderJava() {
      return self - outsideJava;
    }
  }

  /** A caller, and the part of a method's self time that was spent for it. */
  public record Caller(String name, long value) {}

  /**
   * The time in a line of the application and in the JDK and native code that it calls. A stack
   * with no method of the application counts for its innermost Java line.
   */
  public record HotLine(String method, String file, int line, long value, long count) {}

  /** One value of a label, such as a state or a class. */
  public record Label(String name, long value, long count) {}

  /** The time of all threads with one name. */
  public record HotThread(String name, long value, long outsideJava) {}

  /** Whether any call was counted, which a short run's samples may all have missed. */
  boolean hasCalls() {
    return timing != null && !timing.rows().isEmpty();
  }

  /** Whether this is the time of counted methods, taken from CPU samples. */
  boolean isSampledTime() {
    return Kind.TIME.equals(kind) && timing != null && timing.isSampled();
  }

  /** Whether every input is in another tool's format. */
  boolean isForeign() {
    return sources.stream().allMatch(Source::isForeign);
  }

  /** Whether threads are told apart. */
  boolean hasThreads() {
    return Wording.isSampled(kind)
        && !Wording.isMeasured(kind)
        && threads.stream().noneMatch(thread -> thread.name().equals(Profile.UNKNOWN_THREAD));
  }

  public static Summary of(Profile profile) {
    return new Summarizer(profile).summarize();
  }
}

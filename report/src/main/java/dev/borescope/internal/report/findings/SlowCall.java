package dev.borescope.internal.report.findings;

import dev.borescope.internal.model.Call;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Moment;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.report.places.Places;
import dev.borescope.internal.report.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of the slowest traced calls, and what happened inside it. Texts hold raw names and values.
 *
 * @param isLoop whether it is like {@code main}, long only because it runs the others
 * @param calls how many calls of its method ended in the trace
 * @param medianNanos of those
 * @param around the traced calls that it was inside, the innermost first
 * @param inside the traced methods that it called, the most time first
 * @param pausedNanos the time for which collections stopped it
 * @param samples for each kind that was recorded, if samples can be matched to its thread
 * @param reason a sentence that sums those up
 */
public record SlowCall(
    Call call,
    Timeline.Lane lane,
    boolean isLoop,
    int calls,
    long medianNanos,
    List<Call> around,
    List<Callee> inside,
    long pausedNanos,
    List<Samples> samples,
    String reason) {

  /** With fewer calls, a median says little. */
  private static final int LEAST_CALLS = 3;

  /** A method's calls inside the slow one. Recursion counts once in their time. */
  public record Callee(Call slowest, int calls, long nanos) {}

  /** What one profile has inside the call, and the largest parts of that. */
  public record Samples(Kind kind, long value, long count, List<Place> places) {}

  /**
   * Where some of an amount was.
   *
   * @param label a state or a class; may be empty
   * @param line as in a stack trace, less the package; empty for a kind without stacks
   * @param innermost the Java method in which most of the amount was; empty if there is none
   */
  public record Place(String label, String line, String innermost, long value) {
    public String text() {
      if (line.isEmpty()) {
        return label;
      }
      boolean isOwn =
          innermost.isEmpty() || line.equals(innermost) || line.startsWith(innermost + '(');
      return (label.isEmpty() ? "" : label + " at ") + line + (isOwn ? "" : ", in " + innermost);
    }
  }

  /** The method with its arguments, if they were recorded. */
  public static String text(Call call) {
    List<String> values = call.entry().detail().get().values();
    return call.name() + (values == null ? "" : "(" + String.join(", ", values) + ")");
  }

  /** As {@link #text}, without the package. */
  public static String briefText(Call call) {
    return Places.brief(call.name()) + text(call).substring(call.name().length());
  }

  /** The result or the exception, or null if it was not recorded. */
  public @Nullable String result() {
    Moment exit = call.exit();
    List<String> values = exit == null ? null : exit.detail().get().values();
    return values == null || values.isEmpty() ? null : String.join(", ", values);
  }

  /** How it ended, as a sentence's predicate. */
  public String ending() {
    String result = result() == null ? "" : " " + result();
    return call.exit() == null ? "had not ended" : (call.threw() ? "threw" : "returned") + result;
  }

  public String length() {
    return (call.exit() == null ? "at least " : "") + Text.duration(call.nanos());
  }

  /** A sentence, or empty if the method was seldom called. */
  public String comparison() {
    return calls < LEAST_CALLS
        ? ""
        : "The median of its "
            + Text.count(calls, "call")
            + " is "
            + Text.duration(medianNanos)
            + ".";
  }
}

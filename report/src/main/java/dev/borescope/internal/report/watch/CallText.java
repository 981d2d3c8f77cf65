package dev.borescope.internal.report.watch;

import dev.borescope.internal.model.ClockTimes;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.watch.Snapshot;
import dev.borescope.internal.model.watch.Snapshot.Chars;
import dev.borescope.internal.model.watch.Snapshot.Extent;
import dev.borescope.internal.model.watch.Snapshot.Instance;
import dev.borescope.internal.model.watch.Snapshot.Shape;
import dev.borescope.internal.model.watch.WatchedCall;
import dev.borescope.internal.report.text.Parameters;
import dev.borescope.internal.report.text.Text;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes a watched call for people: a heading, then its values and callers. */
public final class CallText {
  private CallText() {}

  /** It ends in a blank line, and is safe to show. */
  public static String of(WatchedCall call, ClockTimes clock) {
    ThreadIdentity thread = call.thread();
    String heading =
        clock.format("HH:mm:ss.SSS", call.start())
            + "  "
            + call.method().qualifiedName()
            + Parameters.of(call.method())
            + (call.threw() ? "  threw after " : "  took ")
            + Text.duration(call.nanos())
            + "  on \""
            + thread.name()
            + "\" #"
            + thread.javaId()
            + (thread.virtual() ? " virtual" : "");
    StringBuilder out = new StringBuilder(Text.printable(heading)).append('\n');
    Snapshot receiver = call.receiver();
    if (receiver != null) {
      append("this", receiver, out);
    }
    for (int index = 0; index < call.arguments().size(); index++) {
      append("arg" + index, call.arguments().get(index), out);
    }
    if (call.readAtExit()
        && (mayHaveChanged(receiver)
            || call.arguments().stream().anyMatch(CallText::mayHaveChanged))) {
      out.append("  (objects as the call left them)\n");
    }
    Snapshot outcome = call.outcome();
    if (outcome != null) {
      append(call.threw() ? "thrown" : "result", outcome, out);
    }
    call.callers()
        .forEach(frame -> out.append("    at ").append(Text.printable(frame)).append('\n'));
    return out.append('\n').toString();
  }

  private static void append(String name, Snapshot value, StringBuilder out) {
    ValueText.append("  ", String.format(Locale.ROOT, "%-6s = ", name), value, out);
  }

  private static boolean mayHaveChanged(@Nullable Snapshot value) {
    if (value instanceof Instance object) {
      return (object.extent() != Extent.CLOSED || object.shape() != Shape.OBJECT);
    }
    return value instanceof Chars chars && !chars.type().equals("java.lang.String");
  }
}

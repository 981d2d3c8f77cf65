package dev.borescope.internal.report.threads;

import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;

import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.model.threads.ThreadDump.Held;
import dev.borescope.internal.model.threads.ThreadDump.JavaThread;
import dev.borescope.internal.model.threads.ThreadDump.Wait;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongFunction;

/** The whole stack of one thread, after that of any virtual thread that it carries. */
public final class StackText {
  private StackText() {}

  /**
   * The lines are not yet safe to print.
   *
   * @param nameOf names a lock's holder, which is not in the dump
   */
  public static List<String> of(ThreadDump dump, LongFunction<String> nameOf) {
    List<String> lines = new ArrayList<>();
    dump.threads().stream()
        .sorted(Comparator.comparing(thread -> !thread.virtual()))
        .forEach(thread -> add(thread, dump, nameOf, lines));
    return lines;
  }

  private static void add(
      JavaThread thread, ThreadDump dump, LongFunction<String> nameOf, List<String> lines) {
    if (!lines.isEmpty()) {
      lines.add("");
    }
    lines.add(Names.of(thread) + ", " + thread.state() + (thread.pinned() ? ", pinned" : ""));
    Wait wait = dump.waits().get(thread.id());
    if (wait != null) {
      lines.add("  waits for " + Names.of(wait.lock(), wait.type()));
      if (wait.holder() != NOBODY) {
        lines.add("  which is held by " + nameOf.apply(wait.holder()));
      }
    }
    for (int depth = 0; depth < thread.stack().size(); depth++) {
      lines.add("    at " + thread.stack().get(depth));
      for (Held held : thread.monitors()) {
        if (held.depth() == depth) {
          lines.add("      holding " + Names.of(held.lock(), Wait.Type.MONITOR));
        }
      }
    }
    if (thread.stack().isEmpty()) {
      lines.add("    It has no Java frame.");
    }
  }
}

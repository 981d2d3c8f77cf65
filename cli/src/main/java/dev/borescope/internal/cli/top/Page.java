package dev.borescope.internal.cli.top;

import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;

import dev.borescope.internal.cli.attach.AgentConnection;
import dev.borescope.internal.cli.attach.Target;
import dev.borescope.internal.cli.launch.AgentLibrary;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.report.threads.StackText;
import dev.borescope.internal.report.top.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Lines to read, in place of a table: a stack, or the help.
 *
 * @param thread whose stack it is, if that can be taken again; else {@code NOBODY}
 */
record Page(String title, long thread, CompletableFuture<Content> content) {
  /**
   * What there is to read.
   *
   * @param holder of the lock that the thread waits for, or {@code NOBODY}
   */
  record Content(List<String> lines, long holder) {}

  private static final Content PENDING = new Content(List.of("Waiting for the JVM..."), NOBODY);

  private static final Pattern LINE = Pattern.compile("\\S.{0,76}(?= |$)|\\S+");

  private static final String HELP =
      """
      t p v m g  threads, pools, virtual threads, methods, GC pauses
      e          endpoints, which need probes; again takes the probes out
      Tab        the next table
      Up Down    choose a row; also j, k, PgUp, PgDn, Home, End
      Enter      a thread's stack, a pool's threads, a method's usual stack
      s  r       sort by the next column; reverse
      /          keep the rows with some text in a name, state or method
      Esc        back; clear the filter
      Space      pause, and go on
      q          quit

      CPU% is of one core. Threads are measured over the last second, and
      methods, endpoints and virtual threads over the last five.
      BUSY IN and UNDER name the application's innermost method, if there is one.

      running    on a CPU, or waiting for one
      blocked    on a monitor or a lock
      native     runnable to Java but asleep in the kernel, as in I/O
      pinned     a virtual thread that waits and keeps its carrier
      queued     a virtual thread that waits for a carrier
      """;

  static Page help(List<String> notes) {
    Stream<String> wrapped =
        notes.stream().flatMap(note -> LINE.matcher(note).results().map(MatchResult::group));
    return of("Help", Stream.concat((HELP + "\n").lines(), wrapped).toList());
  }

  /** Taken once, since it costs the JVM a short pause. */
  static Page ofThread(Target target, long id, Snapshot snapshot) {
    return new Page(
        "The stack of " + nameOf(id, snapshot) + ", when it was opened",
        id,
        CompletableFuture.supplyAsync(() -> take(target, id, snapshot)));
  }

  /** Takes a stack of samples, root first. */
  static Page ofSamples(String subject, List<Frame> stack) {
    List<String> lines = new ArrayList<>();
    for (Frame frame : stack) {
      String file = frame.method().file();
      String place =
          file.substring(file.lastIndexOf('/') + 1) + (frame.line() > 0 ? ":" + frame.line() : "");
      lines.add(
          0,
          "    at " + frame.method().qualifiedName() + (place.isEmpty() ? "" : "(" + place + ")"));
    }
    return of(
        "The most sampled stack of " + subject,
        lines.isEmpty()
            ? List.of("It runs no Java, and has no CPU sample in the last seconds.")
            : lines);
  }

  Content now() {
    return content.getNow(PENDING);
  }

  private static Page of(String title, List<String> lines) {
    return new Page(title, NOBODY, CompletableFuture.completedFuture(new Content(lines, NOBODY)));
  }

  private static Content take(Target target, long id, Snapshot snapshot) {
    try {
      ThreadDump dump = AgentConnection.dumpThread(target, AgentLibrary.find(), id);
      List<String> lines = StackText.of(dump, holder -> nameOf(holder, snapshot));
      return new Content(
          lines.isEmpty() ? List.of("The thread has ended.") : lines,
          dump.waits().values().stream().mapToLong(ThreadDump.Wait::holder).max().orElse(NOBODY));
    } catch (BadInputException e) {
      return new Content(List.of(String.valueOf(e.getMessage())), NOBODY);
    }
  }

  private static String nameOf(long id, Snapshot snapshot) {
    return Stream.concat(snapshot.threads.platform.stream(), snapshot.threads.virtual.stream())
            .filter(row -> row.id() == id)
            .map(row -> '"' + row.name() + "\" ")
            .findAny()
            .orElse("")
        + "#"
        + id;
  }
}

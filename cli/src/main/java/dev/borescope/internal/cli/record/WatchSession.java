package dev.borescope.internal.cli.record;

import dev.borescope.internal.cli.attach.AgentConnection;
import dev.borescope.internal.cli.launch.SignalTrap;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.ClockTimes;
import dev.borescope.internal.model.watch.WatchedCall;
import dev.borescope.internal.options.watch.WatchOptions;
import dev.borescope.internal.recording.control.WatchReader;
import dev.borescope.internal.report.text.Text;
import dev.borescope.internal.report.watch.CallJson;
import dev.borescope.internal.report.watch.CallText;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Follows a watch to its end: prints calls on standard output, and all else on standard error. */
final class WatchSession implements WatchReader.Listener {
  private static final int INTERRUPTED = 130;

  /** How long a JVM that should be finishing, or a reader of the output, may keep us. */
  private static final long PATIENCE_NANOS = 30_000_000_000L;

  private final AgentConnection agent;
  private final String subject;
  private final WatchOptions options;
  private final long durationNanos;
  private final boolean json;
  private final ClockTimes clock = ClockTimes.local();
  private final AtomicInteger signals = new AtomicInteger();
  private long shown;
  private boolean hasReader = true;

  WatchSession(
      AgentConnection agent,
      String subject,
      WatchOptions options,
      long durationNanos,
      boolean json) {
    this.agent = agent;
    this.subject = subject;
    this.options = options;
    this.durationNanos = durationNanos;
    this.json = json;
  }

  void follow() {
    List<SignalTrap> traps = SignalTrap.ofEndings(this::onSignal);
    try {
      WatchReader.End end = new WatchReader(agent.input(durationNanos)).read(this);
      if (hasReader) {
        Terminal.remark(
            end == null ? "The JVM exited or hung up, after " + calls() + ".\n" : summary(end));
      }
    } catch (IOException e) {
      throw new BadInputException(
          "cannot read the agent's answer (" + e.getMessage() + "); please report it");
    } finally {
      traps.forEach(SignalTrap::close);
    }
  }

  @Override
  public void started(int methods) {
    String what =
        methods == 0
            ? "Waiting for " + options.methods
            : "Watching " + Text.count(methods, "method");
    String limits = Text.count(options.count, "call") + ", " + Text.duration(durationNanos);
    Terminal.remark(
        Text.printable(what + " in " + subject) + ", until " + limits + " or Ctrl-C.\n");
  }

  @Override
  public void note(String sentence) {
    Terminal.error(sentence);
  }

  @Override
  public void call(WatchedCall call) {
    if (hasReader) {
      hasReader =
          json
              ? Terminal.plainResult(CallJson.of(call))
              : Terminal.result(CallText.of(call, clock));
      shown++;
      if (!hasReader) {
        agent.stop();
      }
    }
  }

  /** The agent restores the JVM by itself, so a second signal need not wait for that. */
  private void onSignal() {
    agent.stop();
    if (signals.incrementAndGet() == 1) {
      LockSupport.parkNanos(PATIENCE_NANOS);
    }
    Runtime.getRuntime().halt(INTERRUPTED);
  }

  private String summary(WatchReader.End end) {
    String stopped =
        switch (end.ending()) {
          case COUNT -> "Stopped after " + calls() + "; --count allows more.";
          case DURATION ->
              "Stopped after " + Text.duration(durationNanos) + ", with " + calls() + '.';
          case ASKED -> "Stopped, with " + calls() + '.';
          case BUDGET -> "Stopped by the budget, with " + calls() + "; --budget allows more.";
          case MASKS_GONE ->
              "Stopped, with " + calls() + ", since the trace has ended whose masks applied.";
        };
    boolean sawNothing = shown == 0 && end.dropped() == 0 && end.failed() == 0;
    return stopped
        + (!sawNothing
            ? ""
            : !end.called()
                ? " No watched method was called."
                : options.condition.comparisons().isEmpty()
                    ? " No call that began has ended."
                    : " There were calls, but none matched.")
        + lost(end.dropped(), "matched faster than they were read")
        + lost(end.failed(), "lacked the stack or heap to be read")
        + '\n';
  }

  private static String lost(long count, String why) {
    return count == 0 ? "" : " Left out: " + Text.count(count, "call") + " that " + why + '.';
  }

  private String calls() {
    return Text.count(shown, "call");
  }
}

package dev.borescope.internal.cli.record;

import dev.borescope.internal.cli.attach.AgentConnection;
import dev.borescope.internal.cli.launch.SignalTrap;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.recording.control.Protocol;
import dev.borescope.internal.report.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Follows a recording to its end: copies its stream, shows progress, and stops it on a signal. */
final class AttachSession {
  private static final Duration TICK = Duration.ofMillis(200);

  /** How long a JVM that should be finishing may stay silent. */
  private static final long PATIENCE_NANOS = 30_000_000_000L;

  private final AgentConnection agent;
  private final long durationNanos;
  private final AtomicInteger signals = new AtomicInteger();
  private final @Nullable PrintedLines printed;
  private boolean showsProgress = Terminal.errorIsTerminal();
  private String progress = "";

  AttachSession(AgentConnection agent, long durationNanos, @Nullable PrintedLines printed) {
    this.printed = printed;
    this.agent = agent;
    this.durationNanos = durationNanos;
  }

  void copyTo(OutputStream out, String subject) throws IOException {
    List<SignalTrap> traps = SignalTrap.ofEndings(this::onSignal);
    String until =
        durationNanos == Protocol.UNLIMITED
            ? ", until Ctrl-C.\n"
            : ", for " + Text.duration(durationNanos) + " or until Ctrl-C.\n";
    Terminal.remark(Text.printable(subject) + until);
    boolean agentEnded;
    try {
      if (printed != null) {
        printed.start(this::hideProgress, this::onSignal);
      }
      agentEnded = copy(out);
      if (printed != null && agentEnded) {
        printed.awaitEnd(() -> signals.get() > 1);
      }
    } finally {
      show("");
      traps.forEach(SignalTrap::close);
    }
    if (!agentEnded) {
      Terminal.error("the JVM has not finished the recording; its agent stops as soon as it runs");
    } else if (!isEnding()) {
      Terminal.error(
          "the recording ended after "
              + Text.duration(agent.elapsedNanos())
              + "; the JVM ended it or exited");
    }
  }

  /** Returns false if it gave up waiting. */
  private boolean copy(OutputStream out) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
    long bytes = 0;
    long waitingSince = System.nanoTime();
    for (int count; (count = agent.receive(buffer.clear(), TICK)) != AgentConnection.END; ) {
      out.write(buffer.array(), 0, count);
      out.flush();
      bytes += count;
      if (count > 0 || !isEnding()) {
        waitingSince = System.nanoTime();
      } else if (signals.get() > 1 || System.nanoTime() - waitingSince > PATIENCE_NANOS) {
        return false;
      }
      String of = durationNanos == Protocol.UNLIMITED ? "" : " of " + Text.duration(durationNanos);
      String time = isEnding() ? "finishing" : agent.elapsedNanos() / 1_000_000_000 + " s" + of;
      show(String.format(Locale.ROOT, "%s, %,d kB", time, bytes / 1000));
    }
    return true;
  }

  private void onSignal() {
    signals.incrementAndGet();
    agent.stop();
  }

  private boolean isEnding() {
    return signals.get() > 0 || agent.elapsedNanos() >= durationNanos;
  }

  private synchronized void hideProgress() {
    show("");
    showsProgress = false;
  }

  private synchronized void show(String line) {
    if (showsProgress && !line.equals(progress)) {
      progress = line;
      Terminal.remark(Terminal.ERASE_LINE + line);
    }
  }
}

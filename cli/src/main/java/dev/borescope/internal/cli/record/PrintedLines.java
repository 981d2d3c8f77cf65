package dev.borescope.internal.cli.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.cli.attach.AgentConnection;
import dev.borescope.internal.cli.attach.Target;
import dev.borescope.internal.cli.launch.AgentLibrary;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.recording.control.Protocol;
import dev.borescope.internal.report.text.Text;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.channels.ClosedSelectorException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Shows here what an attached trace sends to {@code print} and {@code iprint}. It has a connection
 * and a thread of its own, so a slow terminal holds up no recording.
 */
final class PrintedLines implements AutoCloseable {
  private static final long POLL_NANOS = 5_000_000;

  private final @Nullable AgentConnection agent;
  private final boolean toStandardError;
  private volatile boolean isCopying;

  /** Comes after the trace has started. */
  PrintedLines(Target target, boolean toStandardError) {
    agent = AgentConnection.printed(target, AgentLibrary.find());
    this.toStandardError = toStandardError;
  }

  /**
   * @param beforeLine clears the terminal's line
   * @param onReaderGone runs if the lines can no longer be written, as after {@code | head}
   */
  void start(Runnable beforeLine, Runnable onReaderGone) {
    AgentConnection source = agent;
    if (source != null) {
      isCopying = true;
      Thread thread = new Thread(() -> copy(source, beforeLine, onReaderGone), "printed lines");
      thread.setDaemon(true);
      thread.start();
    }
  }

  /** Waits for the last line of a trace that has ended. */
  void awaitEnd(BooleanSupplier givesUp) {
    while (isCopying && !givesUp.getAsBoolean()) {
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  @Override
  public void close() {
    if (agent != null) {
      agent.close();
    }
  }

  private void copy(AgentConnection source, Runnable beforeLine, Runnable onReaderGone) {
    try {
      BufferedReader lines =
          new BufferedReader(new InputStreamReader(source.input(Protocol.UNLIMITED), UTF_8));
      for (String line; (line = lines.readLine()) != null; ) {
        beforeLine.run();
        String text = Text.printable(line) + "\n";
        if (toStandardError) {
          Terminal.remark(text);
        } else if (!Terminal.plainResult(text)) {
          onReaderGone.run();
          return;
        }
      }
    } catch (BadInputException e) {
      Terminal.error(String.valueOf(e.getMessage()));
    } catch (IOException | ClosedSelectorException e) {
      // The command is ending.
    } finally {
      isCopying = false;
    }
  }
}

package dev.borescope.internal.agent.control;

import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.agent.core.Outbox;
import dev.borescope.internal.agent.feed.DryRun;
import dev.borescope.internal.agent.feed.Recording;
import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.agent.platform.PlainName;
import dev.borescope.internal.agent.platform.PlatformThreads;
import dev.borescope.internal.agent.plugin.Plugin;
import dev.borescope.internal.agent.threads.ThreadDumper;
import dev.borescope.internal.agent.threads.ThreadPoller;
import dev.borescope.internal.agent.trace.RunningTrace;
import dev.borescope.internal.agent.trace.TraceRecorder;
import dev.borescope.internal.agent.watch.Watch;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.options.watch.WatchOptions;
import dev.borescope.internal.recording.control.Protocol;
import dev.borescope.jvmti.Jvmti;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** Answers one request of the {@link Protocol}, on a thread that exists for that alone. */
final class Control {
  private static final int MAX_MESSAGE_LENGTH = 2000;

  private final Connection connection;
  private boolean answered;

  private Control(Connection connection) {
    this.connection = connection;
  }

  /** Called from {@code connection.c}, which closes the socket afterwards. */
  static void serve(int socket) throws IOException {
    Control control = new Control(new Connection(socket));
    try {
      PlainName.repairFilePermission();
      control.answer();
    } catch (BadInputException e) {
      control.refuse(String.valueOf(e.getMessage()));
    } catch (OutOfMemoryError e) {
      control.refuse("the JVM is out of memory (" + e.getMessage() + "); try again, or use jcmd");
    } catch (RuntimeException | Error e) {
      control.refuse("the agent failed (" + e + "); please report it");
    }
  }

  private void answer() throws IOException {
    DataInputStream in = new DataInputStream(connection.input());
    if (in.readInt() != Protocol.VERSION) {
      throw new BadInputException(
          "this JVM has loaded another version of Borescope; use that one, or restart the JVM");
    }
    byte request = in.readByte();
    long durationNanos = in.readLong();
    String options = in.readUTF();
    switch (request) {
      case Protocol.RECORD -> run(new AgentOptions(options, Linux.pid()), durationNanos);
      case Protocol.THREADS -> {
        accept();
        ThreadDumper.dump(new Answer(true), options.isEmpty() ? NOBODY : Long.parseLong(options));
      }
      case Protocol.POLL_THREADS -> pollThreads();
      case Protocol.CONFIGURE_TRACE ->
          new Answer(true).write(TraceRecorder.configureRunning(options).getBytes(UTF_8));
      case Protocol.WATCH -> watch(WatchOptions.parse(options), durationNanos);
      case Protocol.PRINTED -> sendPrinted();
      default -> throw new BadInputException("the agent knows no such request; update it");
    }
  }

  private void pollThreads() throws IOException {
    ThreadPoller poller;
    try {
      poller = new ThreadPoller(new Answer(true));
    } catch (ReflectiveOperationException e) {
      throw new BadInputException("this JDK keeps its threads in an unknown way; update Borescope");
    }
    connection.bePatient();
    accept();
    while (connection.awaitByte()) {
      poller.poll();
    }
  }

  private void watch(WatchOptions options, long durationNanos) throws IOException {
    connection.bePatient();
    new Watch(options).run(new Answer(true), durationNanos, connection::awaitHangUp);
  }

  private void sendPrinted() throws IOException {
    RunningTrace trace = TraceRecorder.running();
    Outbox printed = trace == null ? null : trace.printed();
    connection.bePatient();
    accept();
    if (printed != null) {
      printed.deliverTo(new Answer(true));
    }
  }

  /** The user's own agents live as long as the command stays. */
  private void run(AgentOptions options, long durationNanos) throws IOException {
    if (options.isDryRun()) {
      accept();
      OutputStream out = new BufferedOutputStream(new Answer(false));
      new DryRun(options, out).listLoaded();
      out.flush();
      return;
    }
    List<Jvmti> agents = new ArrayList<>();
    try {
      for (String agent : options.agents()) {
        agents.add(Plugin.start(agent));
      }
      if (options.records()) {
        record(options, durationNanos);
      } else {
        accept();
        connection.awaitEnd(durationNanos, () -> true);
      }
    } finally {
      agents.forEach(Jvmti::close);
    }
  }

  private void record(AgentOptions options, long durationNanos) throws IOException {
    if (options.isLight() ? PlatformThreads.hasVirtualThreads() : PlatformThreads.haveCarriers()) {
      options = options.withVirtualThreads();
    }
    Recording recording = start(options);
    try {
      accept();
      if (options.trace() == null || connection.input().read() == Protocol.HOLDING_BOX) {
        connection.awaitEnd(durationNanos, recording::isRecording);
      }
    } finally {
      // The socket's number must not be reused while the recording can still write to it.
      recording.finish();
    }
  }

  /**
   * The recording's thread may have something to write before its start has returned. The lock
   * makes it wait, since the command takes the acceptance to mean that every probe is on.
   */
  private synchronized Recording start(AgentOptions options) {
    connection.bePatient();
    return Recording.start(options, new Answer(false), -1);
  }

  private synchronized void accept() {
    if (!answered) {
      answered = true;
      connection.write(Protocol.ACCEPTED);
    }
  }

  private synchronized void refuse(String message) throws IOException {
    if (!answered) {
      answered = true;
      DataOutputStream out = new DataOutputStream(connection);
      out.writeByte(Protocol.REFUSED);
      out.writeUTF(message.substring(0, Math.min(message.length(), MAX_MESSAGE_LENGTH)));
    }
  }

  /** What follows the acceptance. */
  private final class Answer extends OutputStream {
    private final boolean failsWhenLost;

    Answer(boolean failsWhenLost) {
      this.failsWhenLost = failsWhenLost;
    }

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      accept();
      connection.write(bytes, offset, length);
      if (failsWhenLost && connection.isLost()) {
        throw new IOException("the command has gone");
      }
    }

    @Override
    public void close() {
      connection.close();
    }
  }
}

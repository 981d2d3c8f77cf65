package dev.borescope.internal.cli.attach;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.options.AgentArguments;
import dev.borescope.internal.options.watch.WatchOptions;
import dev.borescope.internal.recording.control.Protocol;
import dev.borescope.internal.recording.control.ThreadDumpReader;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UTFDataFormatException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One request to the agent in a running JVM. The agent is loaded only if its socket is not there
 * yet, so a JVM is signalled at most once. Every failure is a {@link BadInputException}.
 */
public final class AgentConnection implements AutoCloseable {
  /** What {@link #receive} returns once the agent has finished, or the JVM has gone. */
  public static final int END = -1;

  /** The agent has this thread for as long as it traces. */
  private static final String TRACE_THREAD = "borescope trace";

  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Target target;
  private final LocalSocket socket;
  private long requestedAt;

  private AgentConnection(Target target, LocalSocket socket) {
    this.target = target;
    this.socket = socket;
  }

  /** Starts a recording, whose {@code .bore} stream {@link #receive} then gives. */
  public static AgentConnection record(
      Target target, Path library, String options, long durationNanos) {
    RoomCheck.require(target, library, Need.of(options, target.threadCount()), options);
    AgentConnection connection = open(target, library);
    connection.request(Protocol.RECORD, durationNanos, options);
    return connection;
  }

  /** Starts a watch, whose stream {@link #input} then gives. */
  public static AgentConnection watch(
      Target target, Path library, WatchOptions options, long durationNanos) {
    String timed = "time=" + AgentArguments.escape(options.methods.toString());
    RoomCheck.require(target, library, Need.WATCH, timed);
    AgentConnection connection = open(target, library);
    connection.request(Protocol.WATCH, durationNanos, options.text());
    return connection;
  }

  /** Asks for what an attached trace prints. Null if the JVM's agent is too old to send it. */
  public static @Nullable AgentConnection printed(Target target, Path library) {
    AgentConnection connection = open(target, library);
    try {
      if (connection.send(Protocol.PRINTED, 0, "") == null) {
        return connection;
      }
      connection.close();
      return null;
    } catch (IOException e) {
      connection.close();
      throw explained(target, e);
    }
  }

  /** {@link ThreadDumps} has checked the room. */
  static ThreadDump dumpThreads(Target target, Path library) {
    try (AgentConnection connection = open(target, library)) {
      connection.request(Protocol.THREADS, 0, "");
      return ThreadDumpReader.read(connection.socket);
    } catch (IOException e) {
      throw explained(target, e);
    }
  }

  /** Its threads are the one with that id, if it lives, and any virtual thread that it carries. */
  public static ThreadDump dumpThread(Target target, Path library, long id) {
    RoomCheck.require(target, library, Need.SAMPLERS, "");
    try (AgentConnection connection = open(target, library)) {
      connection.request(Protocol.THREADS, 0, Long.toString(id));
      return ThreadDumpReader.read(connection.socket);
    } catch (IOException e) {
      throw explained(target, e);
    }
  }

  /** Opens a connection on which each {@link #prompt} brings one poll of the threads. */
  public static AgentConnection pollThreads(Target target, Path library) {
    RoomCheck.require(target, library, Need.of("", target.threadCount()), "");
    AgentConnection connection = open(target, library);
    connection.request(Protocol.POLL_THREADS, 0, "");
    return connection;
  }

  public void prompt() throws IOException {
    socket.send(new byte[1]);
  }

  /** Returns the lines of a dry run. */
  public static String dryRun(Target target, Path library, String options) {
    RoomCheck.require(target, library, Need.PROBES, options);
    return ask(target, library, Protocol.RECORD, options);
  }

  /** False if the first probe would, or might, make the JVM discard all its compiled code. */
  public static boolean takesProbesCheaply(Target target, Path library) {
    RoomCheck.require(target, library, Need.SAMPLERS, "");
    try (AgentConnection connection = open(target, library)) {
      return connection.send(Protocol.DIAGNOSE, 0, Protocol.PROBES_COMMAND) == null
          && connection.socket.readAllBytes().length > 0;
    } catch (IOException e) {
      throw explained(target, e);
    }
  }

  /** Changes the options of a running trace, and returns the agent's answer. */
  public static String configureTrace(Target target, Path library, String options) {
    // Loading or waking the agent would only have it say the same.
    if (!target.hasThread(TRACE_THREAD)) {
      throw new BadInputException(
          "JVM "
              + target.pid()
              + " is not being traced; start with 'borescope attach PID --trace OPTIONS'");
    }
    RoomCheck.requireForTrace(target, library, options);
    return ask(target, library, Protocol.CONFIGURE_TRACE, options);
  }

  /** Null if no agent listens, and empty if it is of a version that cannot answer. */
  static @Nullable String diagnose(Target target, String command) throws IOException {
    try (AgentConnection connection = new AgentConnection(target, connect(target))) {
      return connection.send(Protocol.DIAGNOSE, 0, command) == null
          ? new String(connection.socket.readAllBytes(), UTF_8)
          : "";
    } catch (ConnectException absent) {
      return null;
    }
  }

  private static AgentConnection open(Target target, Path library) {
    try {
      return new AgentConnection(target, connectOrLoad(target, library));
    } catch (IOException e) {
      throw explained(target, e);
    }
  }

  private static String ask(Target target, Path library, byte kind, String options) {
    try (AgentConnection connection = open(target, library)) {
      connection.request(kind, 0, options);
      return new String(connection.socket.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw explained(target, e);
    }
  }

  void acknowledge() throws IOException {
    socket.send(new byte[] {Protocol.HOLDING_BOX});
  }

  /** The time since the request, which is never less than the agent has counted. */
  public long elapsedNanos() {
    return System.nanoTime() - requestedAt;
  }

  /** Returns the number of bytes read, which is 0 if none came in time, or {@link #END}. */
  public int receive(ByteBuffer buffer, Duration limit) {
    try {
      return socket.read(buffer, limit);
    } catch (SocketTimeoutException e) {
      return 0;
    } catch (IOException e) {
      return END;
    }
  }

  /**
   * The rest of the answer. A read gives up only on a JVM that is silent well past the duration.
   */
  public InputStream input(long durationNanos) {
    return new InputStream() {
      @Override
      public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? END : one[0] & 0xFF;
      }

      @Override
      public int read(byte[] bytes, int offset, int length) {
        int count = 0;
        while (count == 0 && length > 0) {
          count = receive(ByteBuffer.wrap(bytes, offset, length), PATIENCE);
          if (count == 0 && elapsedNanos() - PATIENCE.toNanos() > durationNanos) {
            throw silent(target);
          }
        }
        return count;
      }
    };
  }

  /** Asks the agent to end the recording. What it still has to say follows. */
  public void stop() {
    try {
      socket.finishSending();
    } catch (IOException e) {
      // It has ended already.
    }
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      // Nothing was waiting to be sent.
    }
  }

  static String socketName(Target target) throws IOException {
    return Protocol.socketName(target.innerPid(), target.pidNamespace());
  }

  public static BadInputException silent(Target target) {
    return new BadInputException(
        "JVM "
            + target.pid()
            + " does not answer; it may be frozen, in a long pause or out of heap, so try"
            + " again later");
  }

  private static LocalSocket connectOrLoad(Target target, Path library) throws IOException {
    try {
      return connect(target);
    } catch (ConnectException absent) {
      DynamicLoad.into(target, library);
      return connect(target);
    }
  }

  private static LocalSocket connect(Target target) throws IOException {
    String name = socketName(target);
    try (TargetDirectory tmp = TargetDirectory.open(target, "/tmp")) {
      if (!tmp.hasSocket(name)) {
        throw new ConnectException("no socket at /tmp/" + name);
      }
      return new LocalSocket(target, tmp, name, PATIENCE);
    }
  }

  private void request(byte kind, long durationNanos, String options) {
    try {
      String refusal = send(kind, durationNanos, options);
      if (refusal != null) {
        close();
        throw new BadInputException(refusal);
      }
    } catch (IOException e) {
      close();
      throw explained(target, e);
    }
  }

  /** Returns the agent's refusal, if any. */
  private @Nullable String send(byte kind, long durationNanos, String options) throws IOException {
    ByteArrayOutputStream request = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(request);
    out.writeInt(Protocol.VERSION);
    out.writeByte(kind);
    out.writeLong(durationNanos);
    out.writeUTF(options);
    requestedAt = System.nanoTime();
    socket.send(request.toByteArray());
    DataInputStream in = new DataInputStream(socket);
    return in.readByte() == Protocol.ACCEPTED ? null : in.readUTF();
  }

  public static BadInputException explained(Target target, IOException failure) {
    String jvm = "JVM " + target.pid();
    if (failure instanceof SocketTimeoutException) {
      target.again();
      return silent(target);
    }
    if (failure instanceof UTFDataFormatException) {
      return new BadInputException("the options are too long for " + jvm + "; give fewer");
    }
    if (failure instanceof EOFException || "Connection reset".equals(failure.getMessage())) {
      return target.unlessEnded(
          "the agent in " + jvm + " hung up; the JVM may be ending, or out of memory or threads");
    }
    if (failure instanceof FileSystemException file) {
      String reason =
          file instanceof AccessDeniedException
              ? "permission denied"
              : file instanceof NoSuchFileException ? "it is missing" : file.getReason();
      return target.unlessEnded(
          "cannot use the /tmp of "
              + jvm
              + " ("
              + reason
              + "); attaching needs a writable"
              + " directory there, and the JVM's user or root");
    }
    return target.unlessEnded(
        "cannot talk to "
            + jvm
            + " ("
            + failure.getMessage()
            + (target.trustsUs()
                ? "); see if it still runs"
                : "); try again, as its user or root"));
  }
}

package dev.borescope.internal.cli.attach;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.recording.BadInputException;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.FileAlreadyExistsException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * HotSpot's own attach mechanism. The JDK's client for it signals any pid that it is given, and
 * cannot reach into every namespace.
 */
final class AttachListener {
  private static final Duration START_PATIENCE = Duration.ofSeconds(3);
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final Duration DUMP_PATIENCE = Duration.ofHours(6);
  private static final long POLL_NANOS = 5_000_000;
  private static final int MAX_ANSWER_BYTES = 8192;

  private final Target target;
  private final String socketName;

  AttachListener(Target target) {
    this.target = target;
    this.socketName = ".java_pid" + target.innerPid();
  }

  /** Has the JVM load an agent, by a path in its own file system, and returns its answer. */
  String load(String library) throws IOException {
    try (LocalSocket socket = connect(PATIENCE)) {
      return ask(socket, "load", library, "true", "");
    }
  }

  LocalSocket connectForDump() throws IOException {
    return connect(DUMP_PATIENCE);
  }

  /** Has the JVM write a heap dump, by a path in its own file system, and returns its answer. */
  static String dumpHeap(
      LocalSocket socket, String file, boolean keepsGarbage, boolean isCompressed)
      throws IOException {
    return ask(socket, "dumpheap", file, keepsGarbage ? "-all" : "-live", isCompressed ? "1" : "");
  }

  /** Takes an operation's name and its three arguments. */
  private static String ask(LocalSocket socket, String... operation) throws IOException {
    socket.send(("1\0" + String.join("\0", operation) + "\0").getBytes(UTF_8));
    return new String(socket.readNBytes(MAX_ANSWER_BYTES), UTF_8);
  }

  private LocalSocket connect(Duration patience) throws IOException {
    if (new JvmFacts(target).disablesAttach()) {
      throw DynamicLoad.denied(target, "-XX:+DisableAttachMechanism");
    }
    try (TargetDirectory tmp = TargetDirectory.open(target, "/tmp")) {
      if (!listens(tmp)) {
        wake(tmp);
      }
      return new LocalSocket(target, tmp, socketName, patience);
    }
  }

  private void wake(TargetDirectory tmp) throws IOException {
    // Each look is fresh, and the last one comes just before the signal.
    if (!await(START_PATIENCE, () -> Target.runningJvm(target.pid()).handlesQuit())) {
      throw new BadInputException(
          "JVM "
              + target.pid()
              + " does not handle SIGQUIT, by which attaching begins; wait if it"
              + " is starting, or "
              + DynamicLoad.DORMANT_ADVICE);
    }
    try {
      tmp.createEmpty(".attach_pid" + target.innerPid());
    } catch (FileAlreadyExistsException e) {
      // Another tool is attaching, or was killed while it did. Its file serves as well.
    }
    sendQuit();
    BooleanSupplier answered =
        () -> {
          Target.runningJvm(target.pid());
          return listens(tmp);
        };
    if (!await(PATIENCE, answered)) {
      throw AgentConnection.silent(target);
    }
  }

  /** A killed JVM with the same pid leaves a socket that refuses. */
  private boolean listens(TargetDirectory tmp) {
    if (!tmp.hasSocket(socketName)) {
      return false;
    }
    try {
      new LocalSocket(target, tmp, socketName, PATIENCE).close();
      return true;
    } catch (ConnectException e) {
      return false;
    } catch (IOException e) {
      // It is there, and the real attempt will say what is wrong.
      return true;
    }
  }

  /** Java can send no signal but TERM and KILL. */
  private void sendQuit() throws IOException {
    Process kill =
        new ProcessBuilder("/bin/sh", "-c", "kill -s QUIT " + target.pid())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    if (kill.onExit().join().exitValue() != 0) {
      throw new BadInputException(
          "cannot signal JVM " + target.pid() + "; run this as its user or as root");
    }
  }

  private static boolean await(Duration limit, BooleanSupplier condition) {
    long deadline = System.nanoTime() + limit.toNanos();
    for (long wait = POLL_NANOS; !condition.getAsBoolean(); wait += wait / 4) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      LockSupport.parkNanos(Math.min(wait, 50 * POLL_NANOS));
    }
    return true;
  }
}

package dev.borescope.internal.agent.trace;

import static dev.borescope.internal.options.trace.Tracepoints.*;

import java.util.ArrayList;
import java.util.List;

/**
 * A method of the JDK that fires a tracepoint when it is called.
 *
 * @param signature its name and the start of its descriptor
 * @param values a digit for that argument, t for {@code this}, p for its path, n for null; a native
 *     method passes all its arguments
 */
record Hook(String className, String signature, int tracepoint, String values) {
  private static final String BUFFER = "(Ljava/nio/ByteBuffer;";
  private static final String CHANNEL = "sun.nio.ch.FileChannelImpl";
  private static final String SOCKET = "sun.nio.ch.NioSocketImpl";
  private static final String SOCKET_CHANNEL = "sun.nio.ch.SocketChannelImpl";
  private static final String LOCK_SUPPORT = "java.util.concurrent.locks.LockSupport";

  /**
   * By tracepoint: that of a return, and that of a throw. Zero for a tracepoint that is no call.
   */
  private static final int[] EXITS = new int[2 * COUNT];

  static {
    exits(SLEPT, SLEEP_FAILED, SLEEP, SLEEP_DURATION);
    exits(COLLECTED, COLLECTED, COLLECT);
    exits(RESERVED, RESERVE_FAILED, RESERVE);
    exits(PARKED, PARKED, PARK, PARK_NANOS, PARK_UNTIL);
    exits(FILE_OPENED, OPEN_FAILED, FILE_OPEN);
    exits(FILE_WAS_READ, FILE_FAILED, FILE_READ);
    exits(FILE_WRITTEN, FILE_FAILED, FILE_WRITE);
    exits(FILE_FORCED, FILE_FAILED, FILE_FORCE);
    exits(CONNECTED, SOCKET_FAILED, CONNECT);
    exits(ACCEPTED, SOCKET_FAILED, ACCEPT);
    exits(RECEIVED, SOCKET_FAILED, RECEIVE);
    exits(SENT, SOCKET_FAILED, SEND);
    exits(LIBRARY_LOADED, LIBRARY_FAILED, LIBRARY);
  }

  /** The tracepoint that ends a call, or the one given if that begins none. For a probe. */
  static int exitOf(int entry, boolean thrown) {
    int at = 2 * entry + (thrown ? 1 : 0);
    return at < EXITS.length && EXITS[at] != 0 ? EXITS[at] : entry;
  }

  /** Whether the tracepoint of its return shows the result. */
  boolean hasResult() {
    return tracepoint == FILE_READ || tracepoint == RECEIVE || tracepoint == LIBRARY;
  }

  static List<Hook> all() {
    List<Hook> hooks = new ArrayList<>();
    hooks.add(new Hook("java.lang.Thread", "sleep(J)", SLEEP, "0"));
    // On JDK 17 this one calls the other, which is native.
    if (Runtime.version().feature() > 17) {
      hooks.add(new Hook("java.lang.Thread", "sleep(JI)", SLEEP, "0"));
    }
    hooks.add(new Hook("java.lang.Thread", "sleep(Ljava/time/Duration;)", SLEEP_DURATION, "0"));
    hooks.add(new Hook("java.lang.Thread", "dispatchUncaughtException(", UNCAUGHT, "0"));
    hooks.add(new Hook("java.lang.Runtime", "gc()", COLLECT, ""));
    hooks.add(new Hook(LOCK_SUPPORT, "unpark(", UNPARK, "0"));
    hooks.add(new Hook("java.lang.Throwable", "<init>(", THROWABLE, ""));
    hooks.add(new Hook(LOCK_SUPPORT, "park()", PARK, "n"));
    hooks.add(new Hook(LOCK_SUPPORT, "park(L", PARK, "0"));
    hooks.add(new Hook(LOCK_SUPPORT, "parkNanos(J", PARK_NANOS, "n0"));
    hooks.add(new Hook(LOCK_SUPPORT, "parkNanos(L", PARK_NANOS, "01"));
    hooks.add(new Hook(LOCK_SUPPORT, "parkUntil(J", PARK_UNTIL, "n0"));
    hooks.add(new Hook(LOCK_SUPPORT, "parkUntil(L", PARK_UNTIL, "01"));
    addFiles(hooks);
    addSockets(hooks);
    hooks.add(
        new Hook(
            "jdk.internal.loader.NativeLibraries",
            "loadLibrary(Ljava/lang/Class;Ljava/lang/String;Z)",
            LIBRARY,
            "1"));
    hooks.add(new Hook("java.nio.Bits", "reserveMemory(", RESERVE, "0"));
    hooks.add(new Hook("java.nio.Bits", "unreserveMemory(", RELEASE, "0"));
    hooks.add(new Hook("sun.misc.Unsafe", "allocateMemory(", ALLOCATE, "0"));
    hooks.add(new Hook("sun.misc.Unsafe", "freeMemory(", FREE, "0"));
    return hooks;
  }

  private static void addFiles(List<Hook> hooks) {
    for (String name : List.of("FileInputStream", "FileOutputStream", "RandomAccessFile")) {
      String stream = "java.io." + name;
      hooks.add(new Hook(stream, "open(Ljava/lang/String;", FILE_OPEN, "0"));
      hooks.add(new Hook(stream, "close()", FILE_CLOSE, "p"));
      hooks.add(new Hook(stream, "read([B", FILE_READ, "p"));
      hooks.add(new Hook(stream, "write([B)", FILE_WRITE, "p0"));
      hooks.add(new Hook(stream, "write([BII)", FILE_WRITE, "p2"));
    }
    hooks.add(new Hook("sun.nio.fs.UnixFileSystemProvider", "newByteChannel(", FILE_OPEN, "0"));
    hooks.add(new Hook("sun.nio.fs.UnixFileSystemProvider", "newFileChannel(", FILE_OPEN, "0"));
    hooks.add(new Hook(CHANNEL, "implCloseChannel(", FILE_CLOSE, "p"));
    hooks.add(new Hook(CHANNEL, "read" + BUFFER, FILE_READ, "p"));
    hooks.add(new Hook(CHANNEL, "write" + BUFFER, FILE_WRITE, "p0"));
    hooks.add(new Hook(CHANNEL, "force(", FILE_FORCE, "p"));
  }

  private static void addSockets(List<Hook> hooks) {
    hooks.add(new Hook(SOCKET, "connect(Ljava/net/SocketAddress;", CONNECT, "0"));
    hooks.add(new Hook(SOCKET, "accept(", ACCEPT, "t"));
    hooks.add(new Hook(SOCKET, "read([BII)", RECEIVE, "t"));
    hooks.add(new Hook(SOCKET, "write([BII)", SEND, "t2"));
    hooks.add(new Hook(SOCKET, "close()", SOCKET_CLOSE, "t"));
    hooks.add(new Hook(SOCKET_CHANNEL, "connect(", CONNECT, "0"));
    hooks.add(new Hook(SOCKET_CHANNEL, "blockingConnect(", CONNECT, "0"));
    hooks.add(new Hook(SOCKET_CHANNEL, "read" + BUFFER, RECEIVE, "t"));
    hooks.add(new Hook(SOCKET_CHANNEL, "blockingRead(", RECEIVE, "t"));
    hooks.add(new Hook(SOCKET_CHANNEL, "write" + BUFFER, SEND, "t0"));
    hooks.add(new Hook(SOCKET_CHANNEL, "blockingWriteFully(", SEND, "t2"));
    hooks.add(new Hook(SOCKET_CHANNEL, "implCloseSelectableChannel(", SOCKET_CLOSE, "t"));
    hooks.add(new Hook("sun.nio.ch.ServerSocketChannelImpl", "accept(", ACCEPT, "t"));
  }

  private static void exits(int returned, int thrown, int... entries) {
    for (int entry : entries) {
      EXITS[2 * entry] = returned;
      EXITS[2 * entry + 1] = thrown;
    }
  }
}

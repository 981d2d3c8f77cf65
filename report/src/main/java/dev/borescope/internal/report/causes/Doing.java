package dev.borescope.internal.report.causes;

import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;

/** What a stack shows its thread to be doing, by the names of the JDK's and libraries' methods. */
public enum Doing {
  SQL(
      true,
      ".*Statement[\\w$]*\\.execute.*|.*Connection[\\w$]*\\.(commit|prepareStatement)|.*ResultSet[\\w$]*\\.next"),
  /** The part of that in which the database runs a statement. */
  EXECUTING(true, ".*Statement[\\w$]*\\.execute.*"),
  /** Taking from a pool of connections, be it the application's own. */
  BORROWING(
      false,
      "(?!java\\.).*\\.(getConnection|borrow\\w*|lease\\w*|checkout(Resource|Connection)|acquireConnection)"),
  HTTP(
      false,
      "(jdk\\.internal\\.net\\.http|sun\\.net\\.www\\.(http|protocol\\.http)|okhttp3|org\\.apache\\.(hc|http))\\..*|io\\.grpc\\.stub\\.ClientCalls\\..*|org\\.springframework\\.http\\.client\\..*"),
  SOCKET(
      false,
      "java\\.net\\.(Socket|InetAddress).*|sun\\.nio\\.ch\\.(NioSocketImpl|SocketChannelImpl).*"),
  SLEEPING(
      false,
      "java\\.lang\\.Thread\\.sleep.*|java\\.util\\.concurrent\\.locks\\.LockSupport\\.parkNanos"),
  /** Waiting for a client. */
  LISTENING(
      false,
      "(java\\.net|sun\\.nio\\.ch)\\.Server.*\\.accept|sun\\.nio\\.ch\\.Net\\.accept|sun\\.nio\\.ch\\.SelectorImpl\\.select|io\\.netty\\..*\\.(epollWait|ioUringEnter).*"),
  LOCKING(
      false,
      "java\\.util\\.concurrent\\.locks\\.(Reentrant.*Lock\\.(lock|tryLock).*|StampedLock\\.(read|write)Lock.*)"),
  /** In a blocking queue, as producers and consumers are. */
  HANDING_OVER(false, "java\\.util\\.concurrent\\..*(Queue|Deque)\\.(take|poll|put|offer).*"),
  /** Waiting for something to turn up. */
  TAKING(
      false,
      "java\\.util\\.concurrent\\..*(Queue|Deque)\\.(take|poll).*|.*\\$ConditionObject\\.await.*|java\\.lang\\.Object\\.wait"),
  /** Waits that look like that, but are for room or for something to end. */
  HELD_BACK(
      false,
      "java\\.util\\.concurrent\\..*(Queue|Deque)\\.(put|offer).*|java\\.lang\\.(Thread\\.join|Process\\w*\\.waitFor)|.*(Future|Promise)\\.(get|await|sync).*"),
  /** For another thread's result or permit. */
  AWAITING(
      false,
      "java\\.util\\.concurrent\\.((CompletableFuture|FutureTask|ForkJoinTask)\\.(get|join)|Semaphore\\.(acquire|tryAcquire).*)|reactor\\..*\\.blockingGet"),
  THROWING(
      true,
      ".*(Exception|Error|Throwable)\\.<init>|java\\.lang\\.Throwable\\..*|(Opto|Shared|Interpreter)Runtime::.*(exception|exc_handler|rethrow).*|exception_handler_for_pc.*"),
  DEOPTIMISING(true, "Deoptimization::(uncommon_trap|unpack_frames|fetch_unroll_info).*"),
  COLLECTING(true, "java\\.lang\\.Runtime\\.gc"),
  /** Asking for something for which the JVM stops all threads. */
  INSPECTING(
      true,
      "java\\.lang\\.Thread\\.(getAllStackTraces|getStackTrace)|sun\\.management\\.ThreadImpl\\..*|com\\.sun\\.management\\.internal\\..*"),
  /** What is done once, as a JVM warms up. */
  LOADING(
      true,
      ".*\\.<clinit>|.*Loader\\.loadClass|java\\.lang\\.invoke\\.MethodHandleNatives\\.link.*|org\\.springframework\\.context\\.support\\.AbstractApplicationContext\\.refresh|jdk\\.compiler\\..*|com\\.sun\\.tools\\.javac\\.launcher\\.\\w+\\.compile"),
  EVENT_LOOP(
      true,
      "io\\.(grpc\\.netty\\.shaded\\.io\\.)?netty\\.channel\\.(\\w+\\.)?(Nio|Epoll|IOUring|SingleThreadIo)EventLoop\\.run|org\\.xnio\\.nio\\.WorkerThread\\.run"),
  SERVING(
      true,
      "org\\.apache\\.catalina\\.connector\\.CoyoteAdapter\\.service|org\\.eclipse\\.jetty\\.server\\.Server\\.handle|com\\.sun\\.net\\.httpserver\\.Filter\\$Chain\\.doFilter|io\\.undertow\\.server\\.Connectors\\.executeRootHandler|io\\.grpc\\.stub\\.ServerCalls.*|io\\.netty\\.handler\\.codec\\.ByteToMessageDecoder\\.channelRead");

  /** If not, it ends where the application's code is called back. */
  final boolean outlastsCallbacks;

  private final Pattern methods;

  Doing(boolean outlastsCallbacks, String methods) {
    this.outlastsCallbacks = outlastsCallbacks;
    this.methods = Pattern.compile(methods);
  }

  /** What a thread is doing while it is in a method. */
  public static Set<Doing> in(String method) {
    Set<Doing> all = EnumSet.allOf(Doing.class);
    all.removeIf(doing -> !doing.methods.matcher(method).matches());
    return all;
  }

  @SuppressWarnings("EnumOrdinal") // A set for each of a million stacks must be one int.
  int bit() {
    return 1 << ordinal();
  }
}

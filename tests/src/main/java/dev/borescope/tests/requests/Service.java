package dev.borescope.tests.requests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One of the programs of {@code tests/services}, running, and a client that times its requests. */
public final class Service implements AutoCloseable {
  private static final Path BUILD = Project.ROOT.resolve("tests/services/target");

  public static final Path OPENTELEMETRY = BUILD.resolve("apart/opentelemetry-javaagent.jar");
  public static final List<Path> TOMCAT_9 =
      List.of(
          BUILD.resolve("apart/tomcat-embed-core.jar"),
          BUILD.resolve("apart/tomcat-annotations-api.jar"));

  /** Enough for a server to accept a connection. */
  private static final long SETTLING_NANOS = 20_000_000;

  private final Fork fork;

  /**
   * @param first jars to put before the module's own
   */
  public Service(
      Jdk jdk,
      Path directory,
      List<String> jvmOptions,
      List<Path> first,
      String main,
      String... arguments)
      throws IOException {
    List<String> command =
        new ArrayList<>(List.of(jdk.tool("java"), "-Xmx256m", "-cp", classPath(first)));
    command.addAll(jvmOptions);
    command.add("dev.borescope.services." + main);
    command.addAll(List.of(arguments));
    fork = Commands.ready(Fork.command(directory, command));
  }

  public static String classPath(List<Path> first) throws IOException {
    return first.stream().map(jar -> jar + ":").collect(joining())
        + BUILD.resolve("classes")
        + ":"
        + Files.readString(BUILD.resolve("classpath"));
  }

  public long pid() {
    return fork.process().pid();
  }

  public int port(String server) {
    Matcher said = Pattern.compile("port of " + server + ": (\\d+)\\.").matcher(fork.output());
    if (!said.find()) {
      throw new AssertionError("no port of " + server + " in " + fork.output());
    }
    return Integer.parseInt(said.group(1));
  }

  /**
   * Has some clients each send so many requests, one after another. A {@code #} in the path becomes
   * a number. Returns how long each request took. Its connection is made beforehand, as a pool's
   * would be.
   */
  public long[] load(String server, String path, int clients, int each) {
    int port = port(server);
    long[] nanos = new long[clients * each];
    List<CompletableFuture<Void>> all = new ArrayList<>();
    for (int client = 0; client < clients; client++) {
      int first = client * each;
      Runnable requests =
          () -> {
            List<Socket> sockets = Stream.generate(() -> connect(port)).limit(each).toList();
            LockSupport.parkNanos(SETTLING_NANOS);
            for (int number = first; number < first + each; number++) {
              nanos[number] =
                  get(sockets.get(number - first), path.replace("#", "" + (100 + number)), "");
            }
          };
      all.add(CompletableFuture.runAsync(requests, task -> new Thread(task).start()));
    }
    all.forEach(CompletableFuture::join);
    return nanos;
  }

  /** Returns the time from sending to the answer's first byte. The headers each end in CRLF. */
  public static long get(int port, String target, String headers) {
    return get(connect(port), target, headers);
  }

  private static long get(Socket socket, String target, String headers) {
    try (socket) {
      byte[] request = requestFor(target, headers);
      socket.setSoTimeout(60_000);
      long start = System.nanoTime();
      socket.getOutputStream().write(request);
      int first = socket.getInputStream().read();
      long nanos = System.nanoTime() - start;
      if (first >= 0) {
        socket.getInputStream().readAllBytes();
      }
      return nanos;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends a request, and does not wait for its answer. */
  public Socket begin(String server, String target) throws IOException {
    Socket socket = connect(port(server));
    socket.getOutputStream().write(requestFor(target, ""));
    return socket;
  }

  /** Lets it exit, which ends a recording. */
  public Fork.Result stop() throws IOException {
    fork.process().getOutputStream().close();
    return fork.await();
  }

  @Override
  public void close() {
    fork.close();
  }

  private static Socket connect(int port) {
    try {
      return new Socket(InetAddress.getLoopbackAddress(), port);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] requestFor(String target, String headers) {
    return ("GET "
            + target
            + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
            + headers
            + "\r\n")
        .getBytes(UTF_8);
  }
}

package dev.borescope.benchmarks.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.benchmarks.Processes;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Arthas in a JVM of the benchmark's own, with one port, on loopback. Closing it ends a session.
 */
final class Arthas implements AutoCloseable {
  private static final String ARTIFACT = "com.taobao.arthas:arthas-packaging:4.0.5:zip:bin";
  private static final int PATIENCE_MILLIS = 120_000;

  private final Socket console;

  /** Attaches it, and returns at its prompt. */
  Arthas(Path home, Jdk jdk, long pid) throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, loopback)) {
      port = free.getLocalPort();
    }
    run(
        home,
        List.of(
            jdk.tool("java"),
            "-jar",
            "arthas-core.jar",
            "-pid",
            Long.toString(pid),
            "-core",
            home.resolve("arthas-core.jar").toString(),
            "-agent",
            home.resolve("arthas-agent.jar").toString(),
            "-target-ip",
            loopback.getHostAddress(),
            "-telnet-port",
            Integer.toString(port),
            "-http-port",
            "-1"));
    console = new Socket(loopback, port);
    console.setSoTimeout(PATIENCE_MILLIS);
    // Its server tells telnet from HTTP by the first bytes, and then waits for the binary mode.
    console.getOutputStream().write(new byte[] {-1, -3, 0, -1, -5, 0});
    await("]$ ");
  }

  /** Has Maven fetch it into a directory, unless it is there. */
  static Path unpack(Path directory) {
    Path home = directory.resolve("arthas");
    if (!Files.exists(home.resolve("arthas-core.jar"))) {
      run(
          Project.ROOT,
          List.of(
              "mvn",
              "-B",
              "-q",
              "-N",
              "dependency:unpack",
              "-Dartifact=" + ARTIFACT,
              "-DoutputDirectory=" + home,
              "-DmarkersDirectory=" + home));
    }
    return home;
  }

  /** Returns once the method has its probes. */
  void watch(Class<?> type, String method, String condition) throws IOException {
    String command =
        "watch " + type.getName() + " " + method + " '{params,returnObj}' '" + condition + "'\r\n";
    console.getOutputStream().write(command.getBytes(UTF_8));
    await("method count: 1)");
  }

  void await(String text) throws IOException {
    StringBuilder seen = new StringBuilder();
    while (seen.indexOf(text) < 0) {
      int next = console.getInputStream().read();
      if (next < 0) {
        throw new AssertionError("Arthas never printed '" + text + "':\n" + seen);
      }
      seen.append((char) next);
    }
  }

  @Override
  public void close() throws IOException {
    console.close();
  }

  private static void run(Path directory, List<String> command) {
    Processes.run(Fork.command(directory, command));
  }
}

package dev.borescope.tests.requests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.harness.Fork;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A server of the test's own, on loopback. */
final class Postgres implements AutoCloseable {
  private static final Path VERSIONS = Path.of("/usr/lib/postgresql");

  final int port;
  private final Path data;

  Postgres() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    data = Files.createTempDirectory("postgres");
    if (isRoot()) {
      Files.setOwner(
          data,
          data.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    run("initdb", "--no-sync", "--auth=trust", "--username=shop", "--no-locale");
    run(
        "pg_ctl",
        "start",
        "--wait",
        "--log=" + data.resolve("log"),
        "-o",
        "-h 127.0.0.1 -F -p " + port + " -k " + data);
  }

  /** Skips the test without it. CI must not skip. */
  static void assumeInstalled() {
    if (!Files.isDirectory(VERSIONS)) {
      assertThat(System.getenv("CI")).as("PostgreSQL is not installed").isNotEqualTo("true");
      System.err.println("SKIPPED: this test needs Debian's postgresql");
      org.junit.jupiter.api.Assumptions.abort();
    }
  }

  @Override
  public void close() throws IOException {
    run("pg_ctl", "stop", "--mode=immediate");
    try (Stream<Path> files = Files.walk(data)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    }
  }

  /** The server refuses to run as root. */
  private void run(String program, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            isRoot()
                ? List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups")
                : List.of());
    try (Stream<Path> versions = Files.list(VERSIONS)) {
      command.add(
          versions
              .map(it -> it.resolve("bin/" + program))
              .filter(Files::exists)
              .findFirst()
              .orElseThrow()
              .toString());
    }
    command.add("--pgdata=" + data);
    command.addAll(List.of(arguments));
    Fork.Result result = Fork.run(Fork.command(data, command));
    assertThat(result.exitCode()).as(result.out() + result.err()).isZero();
  }

  private static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }
}

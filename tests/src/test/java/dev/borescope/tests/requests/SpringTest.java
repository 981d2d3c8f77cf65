package dev.borescope.tests.requests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.report.requests.Part;
import dev.borescope.internal.report.requests.RequestFigures.Resource;
import dev.borescope.internal.report.requests.RequestFigures.Use;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.attach.JsonValue;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spring Boot services under a client's load: each endpoint's time goes to its planted cause. */
class SpringTest {
  private static final String SECRET = "hunter2";
  private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";
  private static final String QUOTE = "/quote/#?token=" + SECRET;
  private static final List<Jdk> JDKS = Jdk.all();

  @TempDir Path directory;
  private SlowPeer peer;

  @BeforeEach
  void startPeer() throws IOException {
    peer = new SlowPeer();
  }

  @AfterEach
  void stopPeer() {
    peer.close();
  }

  @Test
  void onPlatformThreadsWithH2ByAttachingWhichIsThenUndone() throws IOException {
    try (Service shop =
        start(
            JDKS.get(0),
            List.of("-Xlog:redefine+class+load=info:file=changes.log:none"),
            "MvcShop")) {
      warmUp(shop);
      Map<String, long[]> client;
      try (Fork attach = attach(shop, "a.bore");
          Socket hanging = shop.begin("spring", "/hang")) {
        client = loadMvc(shop);
        stop(attach);
        assertThat(hanging.getInputStream().available()).isZero();
      }
      Recorded recorded = assertMvc("a.bore", client);
      assertThat(recorded.endpoint("GET /hang").open().count()).isOne();
      assertThat(recorded.endpoint("GET /hang").count()).isZero();
      assertThat(borescope("report", "a.bore"))
          .contains(
              "GET /hang had 1 request still open",
              "Where their time went",
              "sleeping, at Work.nap(");
      assertThat(borescope("report", "a.bore", "--kind", "sql"))
          .contains(
              "select sku from lines where id = ?",
              "all for GET /orders, at MvcShop.orders(",
              "held by GET /report, at MvcShop.report(");

      // Each class that got probes was changed once more, to take them out.
      Map<String, Long> changes =
          Files.readAllLines(directory.resolve("changes.log")).stream()
              .collect(
                  Collectors.groupingBy(line -> line.split("[=,]", 3)[1], Collectors.counting()));
      assertThat(changes)
          .containsEntry("org.apache.catalina.connector.CoyoteAdapter", 2L)
          .containsEntry("org.h2.jdbc.JdbcPreparedStatement", 2L)
          .containsEntry("sun.nio.ch.SocketChannelImpl", 2L);

      try (Fork attach = attach(shop, "b.bore")) {
        shop.load("spring", "/lock", 1, 4);
        stop(attach);
      }
      assertThat(new Recorded(directory.resolve("b.bore")).endpointNames())
          .containsExactly("GET /lock");
      assertThat(borescope("diff", "a.bore", "b.bore"))
          .containsPattern("GET /lock: .* less waiting for locks")
          .contains("Statements, before and after");
    }
  }

  @Test
  void onVirtualThreadsWithPostgres() throws IOException {
    Jdk newest = JDKS.get(JDKS.size() - 1);
    assumeTrue(newest.feature() >= 21);
    Postgres.assumeInstalled();
    try (Postgres database = new Postgres();
        Service shop =
            start(
                newest,
                List.of(),
                "MvcShop",
                "--spring.threads.virtual.enabled=true",
                "--spring.datasource.username=shop",
                "--spring.datasource.url=jdbc:postgresql://127.0.0.1:"
                    + database.port
                    + "/postgres")) {
      warmUp(shop);
      shop.load("spring", "/slow", 1, 1);
      Map<String, long[]> client;
      try (Fork attach = attach(shop, "a.bore")) {
        client = loadMvc(shop);
        client.put("GET /slow", shop.load("spring", "/slow", 1, 4));
        stop(attach);
      }
      Recorded recorded = assertMvc("a.bore", client);
      assertThat(recorded.resource(Kind.SQL, "select pg_sleep(?)").nanos())
          .isBetween(400_000_000L, 500_000_000L);
      // The database is a peer too, but a request's time there is SQL alone.
      assertThat(recorded.resource(Kind.IO, "127.0.0.1:" + database.port).nanos())
          .isGreaterThan(400_000_000L);
      assertThat(recorded.share("GET /slow", Part.SQL)).isGreaterThan(90);
      assertThat(recorded.share("GET /slow", Part.DOWNSTREAM)).isLessThan(1);
    }
  }

  @Test
  void besideTheOpenTelemetryAgentOneTraceShowsOneRequest() throws IOException {
    List<String> agents =
        List.of(
            "-javaagent:" + Service.OPENTELEMETRY,
            "-Dotel.traces.exporter=none",
            "-Dotel.metrics.exporter=none",
            "-Dotel.logs.exporter=none",
            "-Dotel.javaagent.logging=none",
            Project.agent("requests,output=a.bore"));
    try (Service shop = start(JDKS.get(JDKS.size() / 2), agents, "MvcShop")) {
      shop.load("spring", "/orders", 1, 3);
      shop.load("spring", "/price", 1, 2);
      Service.get(
          shop.port("spring"), "/price", "traceparent: 00-" + TRACE + "-b7ad6b7169203331-01\r\n");
      shop.load("spring", "/price", 1, 1);
      assertThat(shop.stop().exitCode()).isZero();
    }
    Recorded recorded = new Recorded(directory.resolve("a.bore"));
    assertThat(recorded.warnings()).isEmpty();
    assertThat(recorded.resource(Kind.SQL, "select sku from lines where id = ?").count())
        .isEqualTo(60);
    JsonValue one =
        JsonValue.parse(borescope("report", "a.bore", "--where", "trace=" + TRACE, "--json"));
    assertThat(one.number("cpuNanos")).isBetween(10_000_000L, 100_000_000L);
    assertThat(one.list("lines").get(0).text("method")).isIn("dev.borescope.services.Work.burn");
    assertThat(one.list("slowRequests"))
        .singleElement()
        .satisfies(it -> assertThat(it.text("endpoint")).isEqualTo("GET /price"));
  }

  @Test
  void onWebFlux() throws IOException {
    try (Service shop = start(JDKS.get(JDKS.size() / 2), List.of(), "FluxShop")) {
      for (String path : List.of("/hop/a", "/block", "/schedulers", "/quote", "/throw")) {
        shop.load("spring", path, 2, 2);
      }
      Map<String, long[]> client = new HashMap<>();
      try (Fork attach = attach(shop, "a.bore")) {
        client.put("GET /hop/{name}", shop.load("spring", "/hop/bob", 5, 4));
        client.put("GET /quote", shop.load("spring", "/quote", 1, 5));
        client.put("GET /block", shop.load("spring", "/block", 1, 4));
        shop.load("spring", "/schedulers", 1, 8);
        shop.load("spring", "/throw", 1, 2);
        shop.load("spring", "/api/tags/red", 1, 2);
        stop(attach);
      }
      Recorded recorded = new Recorded(directory.resolve("a.bore"));
      assertThat(recorded.warnings()).isEmpty();
      client.forEach(recorded::assertAgrees);
      assertThat(recorded.endpoint("GET /throw").errors()).isEqualTo(2);
      assertThat(recorded.endpoint("GET /api/tags/{tag}").count()).isEqualTo(2);
      assertThat(recorded.share("GET /hop/{name}", Part.QUEUEING)).isBetween(65.0, 85.0);
      assertThat(recorded.resource(Kind.QUEUE, "pricing").holders().get(0).line())
          .startsWith("Work.nap(");
      assertThat(recorded.share("GET /quote", Part.DOWNSTREAM)).isGreaterThan(70);
      assertThat(recorded.resource(Kind.IO, "127.0.0.1:" + peer.port()).bytesRead())
          .isBetween(5L * SlowPeer.BODY_BYTES, 6L * SlowPeer.BODY_BYTES);
      assertThat(recorded.endpointsUnder(Kind.CPU, "Work.burn"))
          .containsOnlyKeys("GET /quote", "GET /schedulers");
    }
  }

  /** The first requests load classes, some of them before a request is known to be one. */
  private static void warmUp(Service shop) {
    for (String path : List.of("/orders", QUOTE, "/socket", "/price", "/throw", "/lock")) {
      shop.load("spring", path, 1, 2);
    }
  }

  /** Returns the client's times for the endpoints that are slow enough to compare. */
  private static Map<String, long[]> loadMvc(Service shop) {
    shop.load("spring", "/orders", 2, 15);
    shop.load("spring", "/users/" + SECRET + "#", 1, 3);
    shop.load("spring", "/throw", 1, 2);
    shop.load("spring", "/api/tags/red", 1, 2);
    shop.load("spring", "/missing/#", 1, 2);
    shop.load("spring", "/burn", 1, 10);
    Service.get(
        shop.port("spring"), "/items/7;jsessionid=" + SECRET, "Authorization: " + SECRET + "\r\n");
    Map<String, long[]> client = new HashMap<>();
    client.put("GET /report", shop.load("spring", "/report", 4, 3));
    client.put("GET /quote/{id}", shop.load("spring", QUOTE, 2, 4));
    client.put("GET /socket", shop.load("spring", "/socket", 1, 3));
    client.put("GET /price", shop.load("spring", "/price", 4, 4));
    client.put("GET /lock", shop.load("spring", "/lock", 3, 4));
    return client;
  }

  private Recorded assertMvc(String file, Map<String, long[]> client) throws IOException {
    Recorded recorded = new Recorded(directory.resolve(file));
    assertThat(recorded.warnings()).isEmpty();
    assertThat(Files.readString(directory.resolve(file), ISO_8859_1)).doesNotContain(SECRET);
    client.forEach(recorded::assertAgrees);
    assertThat(recorded.endpointNames())
        .contains(
            "GET /users/{name}", "GET /items/{id}", "GET /api/tags/{tag}", "GET /missing/{id}")
        .doesNotContain("GET /error");
    assertThat(recorded.endpoint("GET /throw").errors()).isEqualTo(2);
    assertThat(recorded.endpoint("GET /missing/{id}").errors()).isZero();

    Resource repeated = recorded.resource(Kind.SQL, "select sku from lines where id = ?");
    assertThat(repeated.count()).isEqualTo(600);
    assertThat(repeated.perRequest()).isEqualTo(20);
    assertThat(recorded.resource(Kind.SQL, "select id from lines where sku = ?").count())
        .isEqualTo(3);

    Use holder = recorded.resource(Kind.QUEUE, "HikariPool-1").holders().get(0);
    assertThat(holder.endpoint()).isEqualTo("GET /report");
    assertThat(holder.nanos()).isCloseTo(12 * 100_000_000L, withinPercentage(10));
    assertThat(recorded.share("GET /report", Part.QUEUEING)).isBetween(30.0, 55.0);
    assertThat(recorded.share("GET /price", Part.QUEUEING)).isBetween(55.0, 80.0);
    assertThat(recorded.share("GET /lock", Part.LOCKS)).isBetween(45.0, 70.0);
    assertThat(recorded.share("GET /quote/{id}", Part.DOWNSTREAM)).isGreaterThan(85);
    assertThat(recorded.share("GET /socket", Part.DOWNSTREAM)).isGreaterThan(85);
    assertThat(recorded.figures.endpoint("GET /burn").split().largest()).isEqualTo(Part.CPU);

    assertThat(recorded.resource(Kind.IO, "127.0.0.1:" + peer.port()).bytesRead())
        .isBetween(8L * SlowPeer.BODY_BYTES, 9L * SlowPeer.BODY_BYTES);
    assertThat(recorded.resource(Kind.IO, "localhost:" + peer.port()).bytesWritten())
        .isEqualTo(3L * "GET / HTTP/1.0\r\n\r\n".length());
    for (Kind kind : List.of(Kind.CPU, Kind.ALLOC)) {
      assertThat(recorded.endpointsUnder(kind, "Work.burn"))
          .containsOnlyKeys("GET /burn", "GET /price");
    }
    for (Kind kind : List.of(Kind.WALL, Kind.LOCKS)) {
      assertThat(recorded.endpointsUnder(kind, "Work.hog")).containsOnlyKeys("GET /lock");
    }
    return recorded;
  }

  private Service start(Jdk jdk, List<String> jvmOptions, String main, String... arguments)
      throws IOException {
    // The optimising compiler would take a core from the client for as long as the test lasts.
    List<String> options =
        new ArrayList<>(
            List.of(
                "-XX:TieredStopAtLevel=1",
                "-Dpeer=" + peer.port(),
                "-Dspring.datasource.hikari.maximum-pool-size=2"));
    options.addAll(jvmOptions);
    return new Service(jdk, directory, options, List.of(), main, arguments);
  }

  private Fork attach(Service shop, String file) {
    Fork command =
        new Fork(
            Commands.borescope(
                directory, "attach", shop.pid(), "--requests", "--wall", "--alloc", "-o", file));
    command.awaitOutput("until Ctrl-C");
    return command;
  }

  private static void stop(Fork attach) {
    Commands.signal("INT", attach.process().pid());
    Fork.Result result = attach.await();
    assertThat(result.exitCode()).as(result.err()).isZero();
  }

  private String borescope(Object... arguments) {
    Fork.Result result = Fork.run(Commands.borescope(directory, arguments));
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result.out();
  }
}

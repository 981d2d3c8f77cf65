package dev.borescope.tests.requests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.report.requests.Part;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each server's requests are counted, timed and named, with no framework to give them routes. */
class ServersTest {
  private static final List<String> OPTIONS =
      List.of("-XX:TieredStopAtLevel=1", Project.agent("requests,interval=2ms,output=a.bore"));

  @TempDir Path directory;
  private final Map<String, long[]> client = new HashMap<>();

  @Test
  void jettyNettyGrpcAndTheJdks() throws Exception {
    List<String> servers = List.of("jetty-jakarta", "jetty-javax", "netty", "jdk", "grpc-gateway");
    int grpcPort;
    try (Service service =
        new Service(Jdk.current(), directory, OPTIONS, List.of(), "PlainServers")) {
      servers.forEach(server -> load(service, server));
      grpcPort = service.port("grpc");
      // The first is an upgrade, and the second has a stream of its own.
      HttpClient http2 = HttpClient.newHttpClient();
      for (String path : List.of("/upgrade", "/fail/second-version")) {
        http2.send(
            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + service.port("netty") + path))
                .build(),
            HttpResponse.BodyHandlers.discarding());
      }
      assertThat(service.stop().exitCode()).isZero();
    }
    Recorded recorded = check(servers);
    assertThat(recorded.endpoint("GET /fail/second-version").errors()).isOne();
    assertThat(recorded.endpoint("shop.v1.Orders/Serve").count()).isEqualTo(3 + 8 + 3 + 1 + 1);
    assertThat(recorded.endpoint("shop.v1.Orders/Serve").errors()).isOne();
    assertThat(recorded.share("GET /nap/grpc-gateway/{id}", Part.DOWNSTREAM)).isGreaterThan(90);
    assertThat(recorded.resource(Kind.IO, "127.0.0.1:" + grpcPort).count())
        .isEqualTo(3 + 8 + 3 + 1 + 1);
    assertThat(recorded.endpointsUnder(Kind.CPU, "Work.burn"))
        .containsOnlyKeys(
            "GET /burn/jetty-jakarta",
            "GET /burn/jetty-javax",
            "GET /burn/netty",
            "GET /burn/jdk",
            "shop.v1.Orders/Serve");
  }

  @Test
  void tomcatWithJavax() throws IOException {
    try (Service service =
        new Service(Jdk.current(), directory, OPTIONS, Service.TOMCAT_9, "JavaxServlet")) {
      load(service, "tomcat-javax");
      assertThat(service.stop().exitCode()).isZero();
    }
    assertThat(check(List.of("tomcat-javax")).endpointsUnder(Kind.CPU, "Work.burn"))
        .containsOnlyKeys("GET /burn/tomcat-javax");
  }

  @Test
  void vertxWithPoolsThatAreFull() throws IOException {
    List<String> paths = List.of("/tomcat", "/dbcp", "/reactor");
    try (Service service =
        new Service(Jdk.current(), directory, OPTIONS, List.of(), "PooledVertx")) {
      paths.forEach(path -> service.load("vertx", path, 4, 8));
      assertThat(service.stop().exitCode()).isZero();
    }
    Recorded recorded = new Recorded(directory.resolve("a.bore"));
    assertThat(recorded.warnings()).isEmpty();
    for (String path : paths) {
      assertThat(recorded.endpoint("GET " + path).count()).isEqualTo(32);
      assertThat(recorded.endpoint("GET " + path).split().largest())
          .as(path)
          .isEqualTo(Part.QUEUEING);
    }
    assertThat(recorded.resource(Kind.SQL, "select ? as \"One\"").count()).isEqualTo(64);
    assertThat(recorded.resource(Kind.QUEUE, "org.apache.tomcat.jdbc.pool.DataSource").count())
        .isEqualTo(32);
    assertThat(recorded.resource(Kind.QUEUE, "Reactor's pool").count()).isEqualTo(32);
  }

  private void load(Service service, String server) {
    service.load(server, "/warm", 1, 3);
    client.put(
        "GET /nap/" + server + "/{id}",
        service.load(server, "/nap/" + server + "/#?key=hunter2", 2, 4));
    service.load(server, "/burn/" + server, 1, 3);
    service.load(server, "/throw", 1, 1);
    service.load(server, "/fail/" + server, 1, 1);
  }

  private Recorded check(List<String> servers) throws IOException {
    Recorded recorded = new Recorded(directory.resolve("a.bore"));
    assertThat(recorded.warnings()).isEmpty();
    assertThat(Files.readString(directory.resolve("a.bore"), ISO_8859_1)).doesNotContain("hunter2");
    client.forEach(recorded::assertAgrees);
    assertThat(recorded.endpoint("GET /throw").errors()).isEqualTo(servers.size());
    assertThat(recorded.endpoint("GET /warm").errors()).isZero();
    assertThat(recorded.endpoint("GET /warm").open().count()).isZero();
    for (String server : servers) {
      assertThat(
              recorded.endpoint("GET /fail/" + server).errors()
                  + recorded.endpoint("GET /fail/" + server).open().count())
          .as(server)
          .isOne();
    }
    return recorded;
  }
}

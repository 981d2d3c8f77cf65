package dev.borescope.tests.requests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.report.requests.Part;
import dev.borescope.internal.report.requests.RequestFigures.Resource;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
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
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A request's context goes with its work, and no further. */
@SharesMachine
class ContextTest {
  @TempDir Path directory;

  @OnEachJdk
  void itFollowsEveryHandOffAndLeavesNoThreadMarked(Jdk jdk) {
    List<String> paths = new ArrayList<>(List.of("/fixed", "/timer", "/forks", "/async", "/stage"));
    if (jdk.feature() >= 21) {
      paths.add("/virtual");
    }
    List<String> endpoints = paths.stream().map(path -> "GET " + path).toList();
    paths.addAll(List.of("/backlog", "/file", "/wrapped", "/chain", "/wait"));
    // The JDK's classes are not verified by default.
    Recorded recorded =
        run(
            jdk,
            List.of(
                "-Xmx128m",
                "-Xverify:all",
                Project.agent("requests,alloc,wall,interval=2ms,output=a.bore")),
            Hops.class,
            paths.toArray(String[]::new));

    assertThat(recorded.warnings()).isEmpty();
    for (Kind kind : List.of(Kind.CPU, Kind.ALLOC)) {
      assertThat(recorded.endpointsUnder(kind, "Hops.forRequest"))
          .as(kind.id())
          .containsOnlyKeys(endpoints);
      assertThat(recorded.endpointsUnder(kind, "Hops.unrelated"))
          .as(kind.id())
          .containsOnlyKeys("");
    }
    // Another thread's stack and its context cannot be read at one instant.
    Map<String, Long> naps = recorded.endpointsUnder(Kind.WALL, "Hops.nap");
    assertThat(naps.keySet()).isSubsetOf("GET /backlog", "GET /virtual", "");
    assertThat(naps.get("GET /backlog")).isGreaterThan(10 * naps.getOrDefault("", 0L));
    // The delay was asked for, and is no wait for a thread.
    assertThat(recorded.endpoint("GET /timer").split().of(Part.QUEUEING)).isLessThan(90_000_000);

    // Each task waits for those before it, so the mean wait is half of all their time.
    Resource narrow = recorded.resource(Kind.QUEUE, "narrow");
    assertThat(narrow.count()).isEqualTo(Hops.BACKLOG + 1);
    assertThat(narrow.nanos() / narrow.count())
        .isCloseTo(narrow.holders().get(0).nanos() / 2, withinPercentage(35));
    assertThat(recorded.endpoint("GET /backlog").split().largest()).isEqualTo(Part.QUEUEING);

    assertThat(recorded.resource(Kind.QUEUE, "wrapping").count()).isOne();

    Resource file = recorded.resource(Kind.IO, "data.bin");
    assertThat(file.bytesWritten()).isEqualTo(Hops.FILE_BYTES);
    assertThat(file.bytesRead()).isEqualTo(Hops.FILE_BYTES);
  }

  @Test
  void aTaskThatGoesOnLosesItsRequestTwoSecondsAfterTheAnswer() {
    Recorded recorded =
        run(
            Jdk.current(),
            List.of("-Xmx128m", Project.agent("requests,alloc,wall,interval=2ms,output=a.bore")),
            Hops.class,
            "/loop",
            "/join");

    for (Kind kind : List.of(Kind.CPU, Kind.ALLOC, Kind.WALL)) {
      assertThat(recorded.endpointsUnder(kind, "Hops.forRequest")).containsOnlyKeys("GET /loop");
      assertThat(recorded.endpointsUnder(kind, "Hops.longAfter")).containsOnlyKeys("");
    }
    // The feed sees within half a second that the time is up. This thread never moves.
    long longest = recorded.endpoint("GET /loop").nanos() + 2_500_000_000L;
    Map<String, Long> idle = recorded.endpointsUnder(Kind.WALL, "Hops.idle");
    assertThat(idle.get("GET /loop")).isBetween(1_800_000_000L, longest);
    assertThat(idle.get("")).isGreaterThan(1_500_000_000L);
    assertThat(recorded.endpointsOf(Kind.IO, "early.bin")).containsOnlyKeys("GET /loop");
    assertThat(recorded.endpointsOf(Kind.IO, "late.bin")).containsOnlyKeys("");
    // Each of the pool's two threads is busy for 4.7 s after the answer.
    Map<String, Long> busy = recorded.endpointsOf(Kind.BUSY, "loops");
    assertThat(busy.get("GET /loop")).isBetween(2 * 1_000_000_000L, 2 * longest);
    assertThat(busy.get("")).isGreaterThan(4_000_000_000L);
  }

  @Test
  void waitsForLocksOnParallelThreadsCountOnce() {
    List<String> options = List.of("-Xmx128m", Project.agent("requests,output=a.bore"));
    Recorded recorded = run(Jdk.current(), options, Hops.class, "/contended");

    long waited = recorded.endpointsOf(Kind.LOCKS, "java.lang.Object").get("GET /contended");
    assertThat(waited).isGreaterThan(3 * Hops.HOLD_MILLIS * 1_000_000L);
    assertThat(recorded.endpoint("GET /contended").split().of(Part.LOCKS))
        .isCloseTo(waited / 4, withinPercentage(25));
  }

  @Test
  void aMillionStatementsAndManyUrlsFitASmallHeapAndBecomeOther() throws IOException {
    Recorded recorded =
        run(
            Jdk.current(),
            List.of(
                "-Xmx24m", "-XX:+ExitOnOutOfMemoryError", Project.agent("requests,output=a.bore")),
            Flood.class,
            "1000");

    List<Resource> statements = recorded.figures.resources(Kind.SQL);
    assertThat(statements).hasSize(512 + 1);
    assertThat(statements.stream().mapToLong(Resource::count).sum()).isEqualTo(Flood.STATEMENTS);
    assertThat(recorded.resource(Kind.SQL, "other").count()).isEqualTo(Flood.STATEMENTS - 512);
    assertThat(recorded.resource(Kind.QUEUE, "flooded").count())
        .isEqualTo(Flood.SUBMITTERS * Flood.TASKS_EACH);
    assertThat(recorded.warnings()).isEmpty();
    assertThat(recorded.figures.endpoints()).hasSizeBetween(128, 129);
    assertThat(
            recorded.figures.endpoints().stream()
                .mapToLong(it -> it.count() + it.open().count())
                .sum())
        .isEqualTo(1000);
    assertThat(Files.size(directory.resolve("a.bore"))).isLessThan(1_000_000);
  }

  @Test
  void aLibraryOfAnUnknownVersionIsSkippedAndListed() throws IOException {
    Files.writeString(
        directory.resolve("Future.java"),
        """
        package org.apache.catalina.connector;
        public class Future {
          public static void main(String[] arguments) {
            new CoyoteAdapter().service("request", "response");
            new org.eclipse.jetty.util.thread.QueuedThreadPool().execute(() -> {});
            System.out.println("served");
          }
        }
        class CoyoteAdapter {
          void service(Object request, Object response) {}
          void asyncDispatch(Object request, Object response) {}
        }
        """);
    Files.writeString(
        directory.resolve("QueuedThreadPool.java"),
        "package org.eclipse.jetty.util.thread; public class QueuedThreadPool { public void execute(Runnable job) {} }");
    Jdk jdk = Jdk.current();
    assertThat(
            Fork.run(
                    Fork.command(
                        directory,
                        List.of(
                            jdk.tool("javac"), "-d", ".", "Future.java", "QueuedThreadPool.java")))
                .err())
        .isEmpty();
    Fork.Result result =
        Fork.run(
            Fork.command(
                directory,
                List.of(
                    jdk.tool("java"),
                    "-Xmx64m",
                    Project.agent("requests,output=a.bore"),
                    "org.apache.catalina.connector.Future")));

    assertThat(result.out() + result.err()).isEqualTo("served\n");
    assertThat(new Recorded(directory.resolve("a.bore")).warnings())
        .containsExactlyInAnyOrder(
            "Tomcat is skipped, since its version is unknown: java.lang.String lacks the field method|methodMB.",
            "Jetty is skipped, since its version is unknown: org.eclipse.jetty.util.thread.QueuedThreadPool lacks the method runJob.");
  }

  @Test
  void aRequestThatOutlastsSeveralFilesIsOpenOnceInTheirMerge() throws Exception {
    List<String> options =
        List.of("-XX:TieredStopAtLevel=1", Project.agent("requests,rotate=1s,output=a.bore"));
    try (Service service =
            new Service(Jdk.current(), directory, options, Service.TOMCAT_9, "JavaxServlet");
        Socket hanging = service.begin("tomcat-javax", "/hang")) {
      service.load("tomcat-javax", "/nap", 1, 50);
      assertThat(hanging.getInputStream().available()).isZero();
      service.stop();
    }
    List<Object> report = new ArrayList<>(List.of("report", "--kind", "requests", "--json"));
    try (Stream<Path> files = Files.list(directory)) {
      files.filter(file -> file.toString().endsWith(".bore")).forEach(report::add);
    }
    JsonValue merged =
        JsonValue.parse(Fork.run(Commands.borescope(directory, report.toArray())).out());

    assertThat(merged.list("recordings")).hasSizeGreaterThan(2);
    Map<String, JsonValue> endpoints =
        merged.list("labels").stream().collect(Collectors.toMap(it -> it.text("name"), it -> it));
    assertThat(endpoints.get("GET /hang").number("open")).isOne();
    assertThat(endpoints.get("GET /hang").number("openNanos")).isGreaterThan(2_500_000_000L);
    assertThat(endpoints.get("GET /nap").number("count") + endpoints.get("GET /nap").number("open"))
        .isEqualTo(50);
    assertThat(
            merged.list("slowRequests").stream()
                .filter(it -> it.text("endpoint").equals("GET /hang")))
        .hasSize(1);
  }

  private Recorded run(Jdk jdk, List<String> options, Class<?> main, String... arguments) {
    Fork.Result result = Fork.run(Fork.java(jdk, directory, options, main, arguments));
    assertThat(result.out() + result.err()).isEmpty();
    assertThat(result.exitCode()).isZero();
    return new Recorded(directory.resolve("a.bore"));
  }
}

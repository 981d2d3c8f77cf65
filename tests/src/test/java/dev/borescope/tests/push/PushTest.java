package dev.borescope.tests.push;

import static dev.borescope.tests.push.Store.answer;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.formats.ProfileFiles;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelQuery;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.Span;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreWriter;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.workloads.Steady;
import io.opentelemetry.proto.collector.profiles.v1development.ExportProfilesPartialSuccess;
import io.opentelemetry.proto.collector.profiles.v1development.ExportProfilesServiceResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code push} and {@code convert -o X.otlp}, against a server that each test starts. */
@SharesMachine
class PushTest {
  private static final long MILLI = 1_000_000;
  private static final long START = 1_767_323_045_000_000_000L;
  private static final String SECRET = "s3cr3t+t0k/en";
  private static final String TRACE = "0000000000000001000000000000000f";
  private static final String STACK = "deflate:libz.so.1<a.B.run:7";
  private static final Map<String, Long> SAMPLES =
      Map.of(
          "cpu/nanoseconds "
              + STACK
              + " {endpoint=GET /cart, thread.name=worker} "
              + TRACE
              + "/0000000000000001",
          2 * MILLI,
          "cpu/nanoseconds " + STACK + " {thread.name=worker}",
          MILLI,
          "alloc_space/bytes a.B.run:7 {class=byte[], thread.name=worker}",
          4096L,
          "alloc_objects/count a.B.run:7 {class=byte[], thread.name=worker}",
          4L);

  @TempDir Path directory;
  private Store store;
  private final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void start() throws IOException {
    store = new Store();
    write("a.bore", 1, true);
  }

  @AfterEach
  void stop() {
    store.close();
  }

  @Test
  void aFileHasEveryKindLabelAndLink() throws IOException {
    Fork.Result result =
        Fork.run(Commands.borescope(directory, "convert", "a.bore", "-o", "a.otlp"));

    assertThat(result.exitCode()).as(result.err()).isZero();
    OtlpProfiles read =
        new OtlpProfiles(new ByteArrayInputStream(Files.readAllBytes(directory.resolve("a.otlp"))));
    assertThat(read.samples).isEqualTo(SAMPLES);
    assertThat(read.resources)
        .containsExactly(
            Map.of("service.name", "shop", "process.pid", "#4194305", "zone-id", "a,b"));
    assertThat(read.profiles).allMatch(it -> it.getTimeUnixNano() == START);
    assertThat(read.profiles.get(0).getPeriod()).isEqualTo(MILLI);
  }

  @Test
  void otlpIsRetriedAndSentOnceHoweverTheFileIsNamed() throws IOException {
    environment.put("OTEL_EXPORTER_OTLP_HEADERS", "Authorization=Bearer%20" + SECRET);
    store.answers.add(answer(429, ("slow down, " + SECRET).getBytes(UTF_8), "Retry-After", "2"));
    store.answers.add(answer(200));
    store.answers.add(exchange -> {});

    Fork.Result first = push(0, "a.bore", "--to", store.url(), "--label", "service=till");
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(directory.resolve("b.bore.gz")))) {
      Files.copy(directory.resolve("a.bore"), out);
    }
    Fork.Result second = push(0, ".", "--to", store.url() + "/v1development/profiles", "--json");

    assertThat(first.err())
        .contains("answered 429 (slow down, ***); trying again", "gave no answer");
    assertThat(store.requests)
        .hasSize(4)
        .allMatch(it -> it.uri().toString().equals("/v1development/profiles"))
        .allMatch(it -> it.headers().getFirst("Authorization").equals("Bearer " + SECRET))
        .allMatch(it -> it.headers().getFirst("Content-Type").equals("application/x-protobuf"))
        .allMatch(it -> it.headers().getFirst("Content-Encoding").equals("gzip"));
    assertThat(store.requests.get(1).nanoTime() - store.requests.get(0).nanoTime())
        .isGreaterThan(1999 * MILLI);
    Map<String, Long> accepted = new HashMap<>(received(1).samples);
    accepted.putAll(received(3).samples);
    assertThat(accepted).isEqualTo(SAMPLES);
    assertThat(received(1).resources.get(0)).containsEntry("service.name", "till");
    assertThat(second.out().lines())
        .hasSize(2)
        .allMatch(it -> it.contains("\"outcome\":\"sent-before\""));
  }

  @Test
  void onlyWhatTheStoreRefusedWholeIsSentByTheNextCommand() throws IOException {
    byte[] partial =
        ExportProfilesServiceResponse.newBuilder()
            .setPartialSuccess(
                ExportProfilesPartialSuccess.newBuilder()
                    .setRejectedProfiles(1)
                    .setErrorMessage("too old"))
            .build()
            .toByteArray();
    store.answers.add(answer(200, partial, "Content-Type", "application/x-protobuf"));
    store.answers.add(answer(500));

    Fork.Result first = push(1, "a.bore", "--to", store.url());
    push(0, "a.bore", "--to", store.url());

    assertThat(first.err())
        .contains(
            "dropped some of the cpu profile of a.bore: too old",
            "refused the alloc profile of a.bore: 500");
    assertThat(store.requests).hasSize(3);
    assertThat(store.requests.get(2).body()).isEqualTo(store.requests.get(1).body());
  }

  @Test
  void pyroscopeGetsPprofWithinItsLimits() throws IOException {
    int spans = 16_001;
    write("many.bore", spans, true);
    environment.putAll(
        Map.of(
            "PYROSCOPE_BASIC_AUTH_USER",
            "me",
            "PYROSCOPE_BASIC_AUTH_PASSWORD",
            SECRET + "\n",
            "PYROSCOPE_TENANT_ID",
            "team",
            "OTEL_EXPORTER_OTLP_HEADERS",
            "api-key=other"));
    store.answers.add(answer(500));
    store.answers.add(answer(307, "Location", "/moved/ingest"));

    push(0, "many.bore", "--kind", "cpu", "--to", store.url() + "/ingest");

    String basic = "Basic " + Base64.getEncoder().encodeToString(("me:" + SECRET).getBytes(UTF_8));
    assertThat(store.requests)
        .hasSize(4)
        .allMatch(
            it ->
                it.uri()
                    .getQuery()
                    .equals(
                        "name=shop{zone_id=a_b}&format=pprof&spyName=borescope&from=1767323045&until=1767323046"))
        .allMatch(it -> it.headers().getFirst("Authorization").equals(basic))
        .allMatch(it -> it.headers().getFirst("X-Scope-OrgID").equals("team"))
        .noneMatch(it -> it.headers().containsKey("api-key"));
    Profiles read = new Profiles(null, new LabelQuery(Map.of(), null, true));
    for (Store.Request request : store.requests.subList(2, 4)) {
      ProfileFiles.readInto(
          read, Files.write(directory.resolve("body"), request.body().toByteArray()));
    }
    Profile cpu = read.of(Kind.CPU);
    assertThat(cpu.sources()).map(Source::start).doesNotHaveDuplicates();
    assertThat(cpu.rowCount()).isEqualTo(spans + 1);
    assertThat(IntStream.range(0, cpu.rowCount()).mapToLong(cpu::value).sum())
        .isEqualTo((2L * spans + 1) * MILLI);
    assertThat(cpu.groups())
        .filteredOn(it -> it.labels().get("trace_id").equals(TRACE))
        .hasSize(spans);
  }

  @Test
  void nothingFollowsARedirectToAnotherServer() throws IOException {
    environment.put("OTEL_EXPORTER_OTLP_HEADERS", "api-key=" + SECRET);
    try (Store other = new Store()) {
      store.answers.add(answer(307, "Location", other.url() + "/x?key=" + SECRET));

      assertThat(push(1, "a.bore", "--to", store.url()).err())
          .contains("redirects to " + other.url() + "/x (307)");
      assertThat(other.requests).isEmpty();
    }
  }

  @Test
  void aCommandThatIsKilledInARequestDoesNotRepeatIt() throws IOException, InterruptedException {
    CountDownLatch arrived = new CountDownLatch(1);
    CountDownLatch killed = new CountDownLatch(1);
    store.answers.add(
        exchange -> {
          arrived.countDown();
          killed.await();
        });
    try (Fork fork = new Fork(command("a.bore", "--to", store.url()))) {
      assertThat(arrived.await(2, TimeUnit.MINUTES)).isTrue();
      fork.process().destroyForcibly().waitFor();
    } finally {
      killed.countDown();
    }

    assertThat(push(0, "a.bore", "--to", store.url()).err())
        .contains("cpu profile of a.bore was on its way");
    assertThat(store.requests).hasSize(2);
    assertThat(received(1).samples.keySet()).allMatch(it -> it.startsWith("alloc_"));
  }

  @Test
  void followSendsEachRotatedFileOnceAsItCloses() throws IOException {
    Path files = Files.createDirectory(directory.resolve("files"));
    write("files/open.bore", 1, false);
    try (Fork follower =
        new Fork(command("files", "--follow", "--kind", "cpu", "--to", store.url()))) {
      follower.awaitOutput("as they close");
      List<String> agent = List.of(Project.agent("cpu,rotate=1s,output=files/app-%t.bore"));
      assertThat(
              Fork.run(Fork.java(Jdk.current(), directory, agent, Steady.class, "1300")).exitCode())
          .isZero();
      follower.awaitOutput("Sent files/app-");
      Commands.signal("TERM", follower.process().pid());
      assertThat(follower.await().exitCode()).isZero();
    }
    Fork.Result rest = push(0, "files", "--kind", "cpu", "--to", store.url());

    long recorded;
    try (Stream<Path> all = Files.list(files)) {
      recorded =
          all.filter(it -> !it.endsWith("open.bore"))
              .mapToLong(it -> Samples.read(it, Kind.CPU).value())
              .sum();
    }
    long sent = 0;
    for (int index = 0; index < store.requests.size(); index++) {
      sent += received(index).samples.values().stream().mapToLong(Long::longValue).sum();
    }
    assertThat(sent).isPositive().isEqualTo(recorded);
    assertThat(rest.out()).contains("was sent before", "open.bore: it has no end yet");
  }

  private OtlpProfiles received(int index) throws IOException {
    return new OtlpProfiles(store.requests.get(index).unpacked());
  }

  private Fork.Result push(int exitCode, String... arguments) {
    Fork.Result result = Fork.run(command(arguments));
    assertThat(result.exitCode()).as(result.err()).isEqualTo(exitCode);
    assertThat(result.out() + result.err()).doesNotContain(SECRET);
    return result;
  }

  private ProcessBuilder command(String... arguments) {
    ProcessBuilder command =
        Commands.borescope(
            directory, Stream.concat(Stream.of("push"), Stream.of(arguments)).toArray());
    command.environment().keySet().removeIf(name -> name.matches("(OTEL|PYROSCOPE)_.*"));
    command.environment().putAll(environment);
    command.environment().put("XDG_STATE_HOME", directory.resolve("state").toString());
    return command;
  }

  private void write(String name, int spans, boolean isClosed) throws IOException {
    try (OutputStream out = Files.newOutputStream(directory.resolve(name))) {
      BoreWriter writer = new BoreWriter(out);
      writer.property(Bore.PROGRAM, "/opt/shop.jar");
      // No process has this id.
      writer.property(Bore.PID, "4194305");
      writer.property(Bore.START, Long.toString(START));
      writer.property("label.zone-id", "a,b");
      writer.property(Bore.intervalKey(Kind.CPU), "" + MILLI);
      writer.method(1, new Method("a.B", "run", "()V", "B.java"));
      writer.method(2, new Method("", "deflate", "abcd", "libz.so.1"));
      writer.frame(1, 7, FrameKind.C2);
      writer.frame(2, 0, FrameKind.NATIVE);
      writer.stack(0, 0);
      writer.stack(1, 1);
      ThreadIdentity thread = ThreadIdentity.named("worker");
      LabelSet endpoint = LabelSet.EMPTY.with("endpoint", "GET /cart");
      for (int each = 0; each < 2 * spans; each++) {
        writer.sample(
            new Sample(
                Kind.CPU, each, 0, thread, 2, endpoint, new Span(1, 15, 1 + each / 2), 1, MILLI));
      }
      writer.sample(Sample.of(Kind.CPU, MILLI, "worker", 2, "", 1, MILLI));
      writer.sample(Sample.of(Kind.ALLOC, MILLI, "worker", 1, "byte[]", 4, 4096));
      if (isClosed) {
        writer.end();
      } else {
        writer.flush();
      }
    }
    if (!isClosed) {
      // However slow the test, it has just been written to.
      Files.setLastModifiedTime(
          directory.resolve(name), FileTime.from(Instant.now().plusSeconds(3600)));
    }
  }
}

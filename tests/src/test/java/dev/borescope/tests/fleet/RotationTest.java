package dev.borescope.tests.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreWriter;
import dev.borescope.internal.recording.bore.BoxReader;
import dev.borescope.internal.recording.box.Box;
import dev.borescope.internal.recording.box.Names;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.attach.Service;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.hazards.Evidence;
import dev.borescope.tests.workloads.Steady;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SharesMachine
class RotationTest {
  @TempDir Path directory;

  @OnEachJdk
  void eachFileOpensByItselfAndTogetherTheyHaveEverything(Jdk jdk) throws IOException {
    Fork.Result result =
        steady(
            jdk,
            "cpu,wall,alloc,locks,time=Steady.round,Steady.compute,rotate=1s,"
                + "output=app-%h-%p.bore,label=service=shop,label=node=%h-%p",
            "2600");
    Steady.Truth truth = Steady.Truth.parse(result.out());
    String node =
        Files.readString(Path.of("/proc/sys/kernel/hostname")).strip() + "-" + result.pid();
    List<Path> files = recordings();
    assertThat(files).hasSizeGreaterThanOrEqualTo(3);

    Source before = null;
    for (Path file : files) {
      assertThat(file.getFileName().toString())
          .matches("app-\\Q" + node + "\\E-\\d{8}-\\d{6}.bore");
      Source source = Samples.read(file).source();
      assertThat(source.complete()).isTrue();
      assertThat(source.labels()).isEqualTo(Map.of("service", "shop", "node", node));
      if (before != null) {
        Duration gap =
            Duration.between(before.start().plusNanos(before.durationNanos()), source.start());
        assertThat(gap.abs()).isLessThan(Duration.ofMillis(100));
      }
      before = source;
    }

    // These two threads never move, so only the rotation can have written them again.
    Path second = files.get(1);
    double millis = Samples.read(second).source().durationNanos() / 1e6;
    assertThat(Samples.read(second, Kind.WALL).onThread("parked").under("KnownWaits.idle").millis())
        .isCloseTo(millis, within(30.0));
    assertThat(Samples.read(second, Kind.LOCKS).under("Steady.stuck").millis())
        .isCloseTo(millis, withinPercentage(5));
    List<Path> later = files.subList(1, files.size());
    assertThat(sum(later, file -> Samples.read(file, Kind.HOLDERS).under("Steady.main").value()))
        .isPositive();
    assertThat(Samples.read(second, Kind.ALLOC).rows())
        .noneMatch(row -> row.leaf().method().className().startsWith("dev.borescope.internal"));

    assertThat(sum(files, file -> calls(file, "Steady.compute"))).isEqualTo(truth.rounds());
    assertThat(sum(files, file -> Samples.read(file, Kind.LOCKS).under("Steady.queue").value()))
        .isCloseTo(truth.queuedNanos(), withinPercentage(10));
    // The bounds on what is sampled are four standard deviations. A round is off by under a tick.
    assertThat(sum(files, file -> Samples.read(file).under("Steady.compute").value()) / 1e6)
        .isCloseTo(truth.computeNanos() / 1e6, within(4 * 5 * Math.sqrt((double) truth.rounds())));
    double bytes = (double) truth.rounds() * Steady.BYTES;
    assertThat(
            (double)
                sum(files, file -> Samples.read(file, Kind.ALLOC).under("Steady.allocate").value()))
        .isCloseTo(bytes, within(4 * Math.sqrt(bytes * (512 << 10))));
  }

  /** With one thread that waits all the time, no chance is left in the holders' samples. */
  @Test
  void eachFileHasItsOwnPartOfAHoldersTime() throws IOException {
    Fork.Result result = steady(Jdk.current(), "cpu,locks,rotate=1s", "2500", "alone");
    List<Path> files = recordings();

    assertThat(sum(files, file -> Samples.read(file, Kind.LOCKS).under("Steady.stuck").value()))
        .isCloseTo(Steady.Truth.parse(result.out()).stuckNanos(), withinPercentage(5));
    // The wait covers the second file, which begins and ends with a sample.
    Samples second = Samples.read(files.get(1), Kind.HOLDERS).under("Steady.main");
    assertThat(second.value()).isCloseTo(second.source().durationNanos(), withinPercentage(5));
  }

  @Test
  void wholeProgramCountsAndTheFallbackSamplerRotateToo() throws IOException {
    Fork.Result result = steady(Jdk.current(), "cpu=jvmti,time=*,rotate=1s", "1500");
    List<Path> files = recordings();

    assertThat(files).hasSizeGreaterThanOrEqualTo(2);
    assertThat(sum(files, file -> calls(file, "Steady.keep")))
        .isEqualTo(Steady.Truth.parse(result.out()).rounds());
    assertThat(files).allMatch(file -> Samples.read(file).source().safepointBiased());
  }

  @Test
  void theCapTakesAnEarlierRunsOldestFilesAndNoOthers() throws IOException {
    Path oldest = earlier("app-7-20200101-000001.bore", true, 1);
    Path newer = earlier("app-7-20200101-000002.bore", true, 2);
    Path uncapped = earlier("app-7-20200101-000000.bore", false, 0);
    Path renamed = earlier("keep.bore", true, 0);
    Path link = Files.createSymbolicLink(directory.resolve("app-8-20200101-000000.bore"), renamed);
    Path text = Files.writeString(directory.resolve("app-9-20200101-000000.bore"), "notes");

    steady(Jdk.current(), "maxsize=1MB,output=app-%p.bore", "100");

    assertThat(oldest).doesNotExist();
    assertThat(List.of(newer, uncapped, renamed, link, text)).allMatch(Files::exists);
  }

  @Test
  void runSummarisesAllItsFiles() throws IOException {
    List<String> java =
        Fork.java(Jdk.current(), directory, List.of(), Steady.class, "1500").command();
    Stream<String> flags =
        Stream.of("run", "--rotate", "1s", "--label", "a=b,c%", "-o", "r-%p.bore");
    Fork.Result run =
        Fork.run(Commands.borescope(directory, Stream.concat(flags, java.stream()).toArray()));

    assertThat(run.exitCode()).as(run.err()).isZero();
    assertThat(recordings())
        .hasSizeGreaterThanOrEqualTo(2)
        .map(file -> file.getFileName().toString())
        .allMatch(name -> name.matches("r-\\d+-\\d{8}-\\d{6}.bore") && run.err().contains(name));
    assertThat(run.err()).contains(", a=b,c%\n");
  }

  @Test
  void attachRotatesUnderACap() throws IOException {
    Path oldest = earlier("at-20200101-000001.bore", true, 1);
    Path newer = earlier("at-20200101-000002.bore", true, 2);
    try (Fork service =
        Commands.ready(Fork.java(Jdk.current(), directory, List.of(), Service.class))) {
      String flags = " --duration 1.7s --rotate 1s --max-size 1MB --label zone=a -o at.bore";
      Object[] arguments = ("attach " + service.process().pid() + flags).split(" ", -1);
      Fork.Result result = Fork.run(Commands.borescope(directory, arguments));
      assertThat(result.exitCode()).as(result.err()).isZero();
      assertThat(result.out()).contains("zone=a", "handleRequest");
    }
    assertThat(oldest).doesNotExist();
    Files.delete(newer);
    assertThat(recordings()).hasSizeGreaterThanOrEqualTo(2);
    for (Path file : recordings()) {
      assertThat(Samples.read(file).source().complete()).isTrue();
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
    }
    assertThat(Samples.read(recordings().get(1)).under("Service.run").count()).isPositive();
  }

  @Test
  void attachGoesOnWhenItsFolderComesBack() throws IOException {
    Path folder = Files.createDirectory(directory.resolve("rot"));
    try (Fork service =
            Commands.ready(
                Fork.java(Jdk.current(), directory, List.of("-Xmx128m"), Service.class));
        Fork attach =
            new Fork(
                Commands.borescope(
                    directory,
                    "attach",
                    service.process().pid(),
                    "--rotate",
                    "1s",
                    "-o",
                    "rot/a.bore"))) {
      attach.awaitOutput("until Ctrl-C");
      while (Evidence.files(folder, ".bore").isEmpty() && attach.process().isAlive()) {
        LockSupport.parkNanos(10_000_000);
      }
      Files.move(folder, directory.resolve("moved"));
      attach.awaitOutput("it waits in memory");
      Files.createDirectory(folder);
      attach.awaitOutput("all that waited is written");
      Commands.signal("INT", attach.process().pid());
      Fork.Result result = attach.await();
      assertThat(result.exitCode()).as(result.err()).isZero();
      assertThat(result.out()).contains("handleRequest").doesNotContain("gap", "no end");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBlackBoxOutlastsRotationAndAKill(boolean attaches) throws IOException {
    // The names of the JDK's methods are more than the box has room for.
    String trace =
        "maximal=mt,count=mt,blackbox=256k,methods={Steady.round,java/util/concurrent/*.*}";
    String agent = Project.agent("rotate=1s,output=app.bore,cpu,trace=" + trace);
    List<String> flags = attaches ? List.of("-Xmx256m") : List.of("-Xmx256m", agent);
    try (Fork service =
            new Fork(Fork.java(Jdk.current(), directory, flags, Steady.class, "120000"));
        Fork attach =
            !attaches
                ? null
                : new Fork(
                    Commands.borescope(
                        directory,
                        "attach",
                        service.process().pid(),
                        "--cpu",
                        "--trace",
                        trace,
                        "--rotate",
                        "1s",
                        "-o",
                        "app.bore"))) {
      long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
      while (Evidence.files(directory, ".bore").size() < 6 && System.nanoTime() < deadline) {
        LockSupport.parkNanos(100_000_000);
      }
      service.process().destroyForcibly();
      service.await();
      if (attach != null) {
        assertThat(attach.await().out()).contains("Steady.round");
      }
    }
    List<Path> files = Evidence.files(directory, ".bore");
    List<Path> boxes = files.stream().filter(it -> it.toString().endsWith("-box.bore")).toList();
    List<Path> others =
        files.stream().filter(it -> !boxes.contains(it) && it.toFile().length() > 500).toList();
    assertThat(boxes).hasSize(1);

    for (Path file : List.of(boxes.get(0), others.get(others.size() - 1))) {
      assertThat(Fork.run(Commands.borescope(directory, "last", file)).out())
          .contains("It has no end", "> dev.borescope.tests.workloads.Steady.round")
          .doesNotContain("unknown.method");
    }
    assertThat(Fork.run(Commands.borescope(directory, "last", boxes.get(0), "--json")).out())
        .containsPattern("\"mt\\.3\": ?[1-9]");
    Names names = BoxReader.read(boxes.get(0)).names();
    assertThat(
            IntStream.rangeClosed(1, 600).mapToObj(id -> names.method(id << Box.METHOD_FLAG_BITS)))
        .noneMatch(method -> method.className().equals("unknown"));
    Fork.Result first = Fork.run(Commands.borescope(directory, "last", others.get(0)));
    assertThat(first.err()).contains(boxes.get(0).getFileName() + " has the end of its trace");
  }

  @Test
  void aBlackBoxAddsNoTimeOrProfileAndItsCallsAreExplainedByTheOtherFiles() throws IOException {
    String trace = "rotate=1s,trace=maximal=mt,methods=Steady.round,blackbox=1m";
    steady(Jdk.current(), "cpu,wall,locks,output=a.bore," + trace, "2500");
    List<Path> files = Evidence.files(directory, ".bore");
    List<Path> sampled = files.stream().filter(it -> !it.toString().endsWith("-box.bore")).toList();

    String all = report(files);
    assertThat(all).contains("Why was call 1 slow?").doesNotContain("see why");
    assertThat(all.lines().filter(line -> line.matches(".*(On average|cores?\\)).*")))
        .isNotEmpty()
        .isSubsetOf(report(sampled).lines().toList());
    assertThat(report(files.stream().filter(it -> !sampled.contains(it)).toList()))
        .contains("give the files of its time");

    for (Path file : files) {
      Files.delete(file);
    }
    steady(Jdk.current(), "output=b.bore," + trace, "1500");
    assertThat(report(Evidence.files(directory, ".bore")))
        .contains("Steady.round")
        .doesNotContain("of CPU in", "No stack was taken");
  }

  private String report(List<Path> files) {
    Fork.Result result =
        Fork.run(
            Commands.borescope(
                directory, Stream.concat(Stream.of("report"), files.stream()).toArray()));
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result.out() + result.err();
  }

  @Test
  void theCapSparesABlackBoxWhoseJvmRunsThoughItsFileLooksOld() throws IOException {
    String options = "rotate=1s,maxsize=1MB,output=app.bore,trace=blackbox=256k";
    steady(Jdk.current(), options, "100");
    Path box =
        Evidence.files(directory, ".bore").stream()
            .filter(it -> it.toString().endsWith("-box.bore"))
            .findAny()
            .orElseThrow();
    Files.setLastModifiedTime(box, FileTime.fromMillis(0));
    Path older = earlier("app-20200101-000000.bore", true, 1);
    Path newer = earlier("app-20200101-000001.bore", true, 2);

    List<String> agent = List.of(Project.agent("rotate=1s,maxsize=1MB,output=app.bore"));
    Fork.run(Fork.java(Jdk.current(), directory, agent, Steady.class, "100"));

    assertThat(Evidence.files(directory, ".bore")).contains(box, newer).doesNotContain(older);
  }

  private Fork.Result steady(Jdk jdk, String options, String... arguments) {
    List<String> agent = List.of("-Xmx256m", Project.agent(options));
    Fork.Result result = Fork.run(Fork.java(jdk, directory, agent, Steady.class, arguments));
    assertThat(result.err()).isEmpty();
    assertThat(result.exitCode()).isZero();
    return result;
  }

  /** A closed recording of 600 kB. */
  private Path earlier(String name, boolean capped, int second) throws IOException {
    Path file = directory.resolve(name);
    try (OutputStream out = Files.newOutputStream(file)) {
      BoreWriter writer = new BoreWriter(out);
      writer.property(capped ? Bore.MAX_SIZE : Bore.RUN, "1000000");
      for (int note = 0; note < 10; note++) {
        writer.note("x".repeat(60_000));
      }
      writer.end();
    }
    return Files.setLastModifiedTime(file, FileTime.fromMillis(1000L * second));
  }

  private List<Path> recordings() throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .sorted(Comparator.comparing(file -> Samples.read(file).source().start()))
          .toList();
    }
  }

  private static long calls(Path file, String method) {
    return Samples.read(file, Kind.CALLS)
        .where(row -> row.leaf().method().qualifiedName().endsWith(method))
        .value();
  }

  private static long sum(List<Path> files, ToLongFunction<Path> figure) {
    return files.stream().mapToLong(figure).sum();
  }
}

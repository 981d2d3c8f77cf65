package dev.borescope.tests.hazards;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.borescope.internal.formats.ProfileFiles;
import dev.borescope.internal.formats.trace.TrcHistory;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.history.History;
import dev.borescope.tests.NativeLibraries;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.attach.Daemon;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.workloads.Books;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A live recording loses its file or its disk. It goes on when it can, and reports show the gap.
 */
@SharesMachine
class LostFilesTest {
  private static final String TRACE = "trace=blackbox=256k,maximal=mt,methods=Books.*()";
  private static final String STREAMED = TRACE + ",output=";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"deleted, cpu", "truncated, cpu", "deleted, rotate=1h", "truncated, rotate=1h"})
  void aLostFileIsFollowedByANewOne(String fate, String options) throws IOException {
    try (Fork jvm = Commands.ready(tenant("output=app.bore,cpu,time=Books.*," + options))) {
      lose(Evidence.files(directory, ".bore").get(0), fate);
      jvm.awaitOutput("going on in a new file");
      assertThat(finish(jvm)).hasLineCount(1).contains("another program " + fate + " it");
    }
    assertThat(Evidence.files(directory, ".bore"))
        .filteredOn(file -> file.toFile().length() > 0)
        .singleElement()
        .satisfies(file -> assertFollowsGap(file, fate));
  }

  @ParameterizedTest
  @ValueSource(strings = {"deleted", "truncated"})
  void aBlackBoxThatLosesItsFileIsSavedAtTheEnd(String fate) throws IOException {
    try (Fork jvm = Commands.ready(tenant("output=app.bore,cpu," + TRACE))) {
      lose(directory.resolve("app.bore"), fate);
      jvm.awaitOutput("going on in a new file");
      assertThat(finish(jvm)).hasLineCount(2).contains("wrote ", "Snap");
    }
    assertThat(history(Evidence.files(directory, ".trc").get(0)).held().toString()).contains("mt");
    assertThat(Evidence.files(directory, ".bore"))
        .filteredOn(file -> file.toFile().length() > 0)
        .singleElement()
        .satisfies(file -> assertFollowsGap(file, fate));
  }

  @Test
  void runFindsWhatFollowsAFolderThatCameBack() throws IOException {
    Path folder = Files.createDirectory(directory.resolve("rot"));
    ProcessBuilder run =
        Commands.borescope(directory, "run", "--json", "--rotate", "1h", "-o", "rot/a.bore");
    run.command()
        .addAll(Fork.java(Jdk.current(), directory, List.of("-Xmx128m"), Tenant.class).command());
    try (Fork jvm = Commands.ready(run)) {
      Files.delete(Evidence.files(folder, ".bore").get(0));
      Files.delete(folder);
      jvm.awaitOutput("recording resumes when it can");
      round(jvm);
      round(jvm);
      Files.createDirectory(folder);
      jvm.awaitOutput("after a gap of");
      String summary = finish(jvm);
      Path file = Evidence.files(folder, ".bore").get(0);
      assertThat(summary.substring(summary.indexOf('{'))).contains("has a gap of", "rot/a-");
      assertFollowsGap(file, "deleted");
      Fork.run(Commands.borescope(directory, "report", file, "-o", "a.html"));
      assertThat(directory.resolve("a.html")).content(UTF_8).contains("has a gap of");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"cpu", "maxsize=1MB"})
  void aFolderMayComeAfterTheStart(String options) throws IOException {
    try (Fork jvm = Commands.ready(tenant("output=late/app.bore," + options))) {
      round(jvm);
      Files.createDirectory(directory.resolve("late"));
      jvm.awaitOutput("after a gap of");
      assertThat(finish(jvm)).hasLineCount(2).contains("recording starts when it can");
    }
    assertThat(Evidence.files(directory.resolve("late"), ".bore"))
        .singleElement()
        .satisfies(file -> assertFollowsGap(file, "No such file"));
  }

  @Test
  void withNoFreeDescriptorAFileLastsLongerAndNothingIsLost() throws IOException {
    List<String> flags = List.of("-Xmx64m", Project.agent("output=app.bore,rotate=1s,maxsize=1MB"));
    ProcessBuilder command = Fork.java(Jdk.current(), directory, flags, DescriptorHog.class);
    command.command().addAll(0, List.of("sh", "-c", "ulimit -n 64 && exec \"$@\"", "sh"));
    try (Fork jvm = Commands.ready(command)) {
      OutputStream input = jvm.process().getOutputStream();
      awaitAnotherFile(jvm);
      input.write(0);
      input.flush();
      jvm.awaitOutput("(Too many open files); staying in");
      input.write(0);
      input.flush();
      awaitAnotherFile(jvm);
      input.close();
      assertThat(jvm.await().err()).hasLineCount(1);
    }
    assertThat(Evidence.files(directory, ".bore"))
        .hasSizeGreaterThan(2)
        .map(file -> Samples.read(file).source())
        .allMatch(source -> source.complete() && !source.warnings().toString().contains("gap"));
  }

  @Test
  void aDescriptorThatTheApplicationReusesIsLeftAlone() throws IOException {
    Jdk jdk = Jdk.current();
    String library = NativeLibraries.compile(jdk, directory, "descriptors").toString();
    List<String> flags = List.of("-Xmx64m", Project.agent("output=app.bore"));
    try (Fork jvm = Commands.ready(Fork.java(jdk, directory, flags, Daemon.class, library))) {
      for (Path open : Evidence.files(Path.of("/proc/" + jvm.process().pid() + "/fd"), "")) {
        if (new File(open.toString()).getCanonicalPath().endsWith("app.bore")) {
          jvm.process().getOutputStream().write(Integer.parseInt(open.getFileName().toString()));
        }
      }
      jvm.process().getOutputStream().flush();
      jvm.awaitOutput("the application closed its descriptor); going on in a new file");
      jvm.process().getOutputStream().close();
      assertThat(jvm.await().exitCode()).isZero();
    }
    assertThat(directory.resolve("own.txt")).isEmptyFile();
  }

  @Test
  void aFileThatIsOnlyRenamedIsCompleted() throws IOException {
    try (Fork jvm = Commands.ready(tenant("output=app.bore"))) {
      Files.move(directory.resolve("app.bore"), directory.resolve("kept.bore"));
      assertThat(finish(jvm)).isEmpty();
    }
    assertThat(Samples.read(directory.resolve("kept.bore")).source().complete()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"cpu", "rotate=1s", TRACE})
  void recordingResumesWhenAFullDiskHasRoom(String options) throws IOException {
    try (Fork jvm = Commands.ready(onSmallDisk("", "cpu,wall,interval=1ms," + options))) {
      Path disk = diskOf(jvm);
      // After a black box, even the first chunk needs a new page.
      while (Evidence.files(disk, ".bore").stream().noneMatch(LostFilesTest::hasBegun)) {
        round(jvm);
      }
      assertThat(Fork.run(Fork.command(disk, List.of("cp", "/dev/zero", "filler"))).err())
          .isNotEmpty();
      // Enough work for the recording to need another page.
      workUntil(jvm, "(No space left on device); recording resumes");
      long fullAt = System.nanoTime();
      round(jvm);
      round(jvm);
      long fullNanos = System.nanoTime() - fullAt;
      Files.delete(disk.resolve("filler"));
      jvm.awaitOutput("after a gap of");
      // The message comes before the new file's first bytes.
      do {
        round(jvm);
      } while (!Evidence.files(disk, ".bore").stream().allMatch(LostFilesTest::hasBegun));

      List<Path> files = Evidence.files(disk, ".bore");
      assertThat(files).allSatisfy(Evidence::open);
      List<Source> around =
          files.stream()
              .map(file -> Samples.read(file).source())
              .filter(source -> source.warnings().toString().contains("has a gap of"))
              .sorted(Comparator.comparing(Source::start))
              .toList();
      assertThat(around).hasSize(2);
      assertThat(around.get(0).complete()).isTrue();
      long end = around.get(0).startNanos() + around.get(0).durationNanos();
      assertThat(around.get(1).startNanos() - end).isGreaterThan(fullNanos);
      if (options.equals(TRACE)) {
        assertThat(Evidence.trace(disk.resolve("app.bore")).held().toString()).contains("mt");
      }
      assertThat(finish(jvm).lines().filter(line -> !line.contains("staying in"))).hasSize(2);
    }
  }

  @Test
  void aDiskThatIsFullAtTheStartIsUsedOnceItHasRoom() throws IOException {
    try (Fork jvm = Commands.ready(onSmallDisk("cp /dev/zero disk/filler 2>/dev/null;", "cpu"))) {
      Files.delete(diskOf(jvm).resolve("filler"));
      jvm.awaitOutput("after a gap of");
      assertThat(Evidence.files(diskOf(jvm), "")).containsExactly(diskOf(jvm).resolve("app.bore"));
      assertThat(finish(jvm)).hasLineCount(2).contains("No space left on device");
    }
  }

  @Test
  void aBlackBoxWithNoRoomOnTheDiskIsKeptInMemory() throws IOException {
    try (Fork jvm = Commands.ready(onSmallDisk("", "cpu," + TRACE.replace("256k", "2m")))) {
      round(jvm);
      round(jvm);
      assertThat(Samples.read(diskOf(jvm).resolve("app.bore")).count()).isPositive();
      assertThat(finish(jvm)).hasLineCount(2).contains("stays in memory", "Snap");
    }
    assertThat(history(Evidence.files(directory, ".trc").get(0)).held().toString()).contains("mt");
  }

  @Test
  void aTracesOutputResumesAndTellsOfItsGap() throws IOException {
    try (Fork jvm = Commands.ready(onSmallDisk("", STREAMED + "{disk/t.trc,128k}"))) {
      Path disk = diskOf(jvm);
      Fork.run(Fork.command(disk, List.of("cp", "/dev/zero", "filler")));
      workUntil(jvm, "the trace's output resumes when it can");
      Files.delete(disk.resolve("filler"));
      workUntil(jvm, "the trace's output goes on in disk/t.trc");
      assertThat(Evidence.trace(disk.resolve("app.bore")).source().warnings())
          .anyMatch(warning -> warning.contains("disk/t.trc has a gap of"));
      finish(jvm);
    }
  }

  @Test
  void aTracesOutputWaitsForItsFolderAndComesBackWhenDeleted() throws IOException {
    Path trace = directory.resolve("late/t.trc");
    try (Fork jvm = Commands.ready(tenant("output=app.bore," + STREAMED + "late/t.trc"))) {
      round(jvm);
      round(jvm);
      Files.createDirectory(directory.resolve("late"));
      workUntil(jvm, "the trace's output goes on in late/t.trc");
      assertThat(history(trace).source().warnings())
          .anyMatch(warning -> warning.contains("dropped"));
      assertThat(Evidence.trace(directory.resolve("app.bore")).losses().notInOutput()).isPositive();
      Files.delete(trace);
      workUntil(jvm, "(another program deleted it); going on in a new file");
      finish(jvm);
    }
    assertThat(history(trace).held().toString()).contains("mt");
  }

  @Test
  void anAttachThatCannotWriteKeepsWhatArrived() throws IOException {
    try (Fork jvm = Commands.ready(tenant("dormant"))) {
      ProcessBuilder attach =
          Commands.borescope(directory, "attach", jvm.process().pid(), "--wall", "-o", "app.bore");
      attach.command().addAll(0, List.of("sh", "-c", "ulimit -f 1 && exec \"$@\"", "sh"));
      Fork.Result result = Fork.run(attach);
      assertThat(result.exitCode()).isEqualTo(1);
      assertThat(Evidence.files(directory, ".bore"))
          .singleElement()
          .satisfies(Evidence::open)
          .satisfies(file -> assertThat(result.err()).contains(file.getFileName().toString()));
      assertThat(finish(jvm)).isEmpty();
    }
  }

  /** The file has the one round that came after the gap, and none from inside it. */
  private static void assertFollowsGap(Path file, String cause) {
    Samples samples = Samples.read(file);
    assertThat(samples.source().complete()).isTrue();
    assertThat(samples.source().warnings())
        .anyMatch(warning -> warning.contains("has a gap of") && warning.contains(cause));
    assertThat(samples.under("Tenant.spin").millis()).isBetween(1.0, 1.25 * Tenant.SPIN_MILLIS);
  }

  private static History history(Path trace) {
    History history = new History(1, null);
    TrcHistory.feed(trace, history);
    return history;
  }

  /** The disk is a tmpfs that only this JVM has mounted. */
  private ProcessBuilder onSmallDisk(String first, String options) throws IOException {
    Files.createDirectory(directory.resolve("disk"));
    String mount = "mount -t tmpfs -o size=1m tmpfs disk";
    List<String> shell = List.of("unshare", "--map-root-user", "--mount", "sh", "-c");
    ProcessBuilder trial = Fork.command(directory, new ArrayList<>(shell));
    trial.command().add(mount);
    assumeTrue(
        Fork.run(trial).exitCode() == 0 || System.getenv("CI") != null, "needs a user namespace");
    ProcessBuilder command = tenant("output=disk/app.bore," + options);
    command.command().addAll(0, List.of(mount + "; " + first + " exec \"$@\"", "sh"));
    command.command().addAll(0, shell);
    return command;
  }

  private void awaitAnotherFile(Fork jvm) {
    int before = Evidence.files(directory, ".bore").size();
    for (int naps = 0; Evidence.files(directory, ".bore").size() == before; naps++) {
      assertThat(naps).as(jvm.errors()).isLessThan(1000);
      LockSupport.parkNanos(20_000_000);
    }
  }

  private Path diskOf(Fork jvm) {
    return Path.of("/proc/" + jvm.process().pid() + "/cwd/disk");
  }

  private ProcessBuilder tenant(String options) {
    List<String> flags = List.of("-Xmx128m", "-XX:-UsePerfData", Project.agent(options));
    return Fork.java(Jdk.current(), directory, flags, Tenant.class);
  }

  private static void lose(Path file, String fate) throws IOException {
    if (fate.equals("deleted")) {
      Files.delete(file);
    } else {
      Files.write(file, new byte[0]);
    }
  }

  private static boolean hasBegun(Path file) {
    Profiles profiles = new Profiles();
    ProfileFiles.readInto(profiles, file, Kind.CPU);
    return !profiles.of(Kind.CPU).sources().isEmpty();
  }

  private static void workUntil(Fork jvm, String message) throws IOException {
    while (!jvm.errors().contains(message)) {
      round(jvm);
    }
  }

  private static void round(Fork jvm) throws IOException {
    long rounds = jvm.output().lines().count();
    assertThat(rounds).as(jvm.errors()).isLessThan(100);
    jvm.process().getOutputStream().write('\n');
    jvm.process().getOutputStream().flush();
    jvm.awaitOutput("postings " + rounds * Books.POSTINGS_PER_AUDIT + ".");
  }

  /** Checks that the application still works, and returns its standard error. */
  private static String finish(Fork jvm) throws IOException {
    round(jvm);
    jvm.process().getOutputStream().close();
    Fork.Result result = jvm.await();
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result.err();
  }
}

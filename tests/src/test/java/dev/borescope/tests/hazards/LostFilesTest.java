package dev.borescope.tests.hazards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.workloads.Books;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A live recording loses its file or its disk. The application hears of it in one line. */
@SharesMachine
class LostFilesTest {
  private static final String TRACE = "trace=blackbox=256k,maximal=mt,methods=Books.*()";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "deleted, cpu, the recording has stopped",
    "deleted, '" + TRACE + "', only tracing goes on",
    "truncated, '" + TRACE + "', only tracing goes on"
  })
  void aLoneFileEndsItsSamples(String fate, String options, String outcome) throws IOException {
    try (Fork jvm = Commands.ready(tenant("output=app.bore,cpu," + options))) {
      lose(directory.resolve("app.bore"), fate);
      jvm.awaitOutput(outcome);
      assertThat(finish(jvm)).hasLineCount(1).contains("another program " + fate + " it");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"deleted", "truncated"})
  void rotationGoesOnInANewFile(String fate) throws IOException {
    try (Fork jvm = Commands.ready(tenant("output=app.bore,cpu,time=Books.*,rotate=1h"))) {
      lose(Evidence.files(directory, ".bore").get(0), fate);
      jvm.awaitOutput("going on in a new file");
      assertThat(finish(jvm)).hasLineCount(1).contains("another program " + fate + " it");
    }
    assertThat(Evidence.files(directory, ".bore"))
        .filteredOn(file -> file.toFile().length() > 0)
        .singleElement()
        .satisfies(file -> assertThat(Samples.read(file).source().complete()).isTrue())
        .satisfies(file -> assertThat(Samples.read(file).under("Tenant.spin").rows()).isNotEmpty());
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
  @CsvSource({
    "cpu, the recording has stopped",
    "rotate=1s, the recording has stopped",
    "'" + TRACE + "', only tracing goes on"
  })
  void aDiskThatFillsLeavesFilesThatOpen(String options, String outcome) throws IOException {
    try (Fork jvm = Commands.ready(onSmallDisk("", "cpu,wall,interval=1ms," + options))) {
      Path disk = diskOf(jvm);
      assertThat(Fork.run(Fork.command(disk, List.of("cp", "/dev/zero", "filler"))).err())
          .isNotEmpty();
      // Enough work for the recording to need another page.
      while (!jvm.errors().contains(outcome)) {
        round(jvm);
      }
      round(jvm);
      assertThat(Evidence.files(disk, ".bore")).isNotEmpty().allSatisfy(Evidence::open);
      assertThat(finish(jvm)).hasLineCount(1).contains("No space left on device");
    }
  }

  @Test
  void aDiskThatIsFullAlreadyGetsNoEmptyFile() throws IOException {
    try (Fork jvm = Commands.ready(onSmallDisk("cp /dev/zero disk/filler 2>/dev/null;", "cpu"))) {
      assertThat(Evidence.files(diskOf(jvm), ".bore")).isEmpty();
      assertThat(finish(jvm)).hasLineCount(1).contains("No space left on device", "unrecorded");
    }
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

  private Path diskOf(Fork jvm) {
    return Path.of("/proc/" + jvm.process().pid() + "/cwd/disk");
  }

  private ProcessBuilder tenant(String options) {
    List<String> flags = List.of("-XX:-UsePerfData", Project.agent(options));
    return Fork.java(Jdk.current(), directory, flags, Tenant.class);
  }

  private static void lose(Path file, String fate) throws IOException {
    if (fate.equals("deleted")) {
      Files.delete(file);
    } else {
      Files.write(file, new byte[0]);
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

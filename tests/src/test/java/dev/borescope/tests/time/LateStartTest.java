package dev.borescope.tests.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.cli.attach.AgentConnection;
import dev.borescope.internal.cli.attach.Target;
import dev.borescope.internal.recording.Kind;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.locks.Stuck;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Probes go into a JVM that is running, and come out again. */
class LateStartTest {
  private static final String OPTIONS = "locks,time=Watchful.*";
  private static final int CYCLES = 200;

  @TempDir Path directory;

  private record Footprint(long heapBytes, long classes, long metaspaceKilobytes) {}

  @OnEachJdk
  void loadedClassesGetProbesAndThenTheirOwnCodeBack(Jdk jdk) throws Exception {
    try (Fork service = watchful(jdk)) {
      Path file = record(service, OPTIONS, 1_000_000_000, () -> ask(service, "1: changed"));
      ask(service, "2: original");
      Timed run = new Timed(file, List.of());
      assertThat(run.times(".position").calls()).isOne();
      assertThat(run.times(".serve").percentile(50)).isGreaterThan(950_000);
    }
  }

  @Test
  void twoHundredCyclesLeakNothing() throws Exception {
    try (Fork service = watchful(Jdk.current(), "-Xmx32m", "-XX:+UseSerialGC", "-Xint")) {
      Footprint before = cycle(service, 10);
      Footprint after = cycle(service, CYCLES);
      System.out.println(before + " then " + after);
      assertThat(after.heapBytes).isLessThan(before.heapBytes + CYCLES * 100);
      assertThat(after.classes).isLessThan(before.classes + CYCLES / 10);
      assertThat(after.metaspaceKilobytes).isLessThan(before.metaspaceKilobytes + CYCLES * 5);
      ask(service, "1: original");
    }
  }

  @OnEachJdk
  void threadsThatWereBlockedAlreadyAreFoundWithTheirHolder(Jdk jdk) throws Exception {
    try (Fork stuck = new Fork(Fork.java(jdk, directory, List.of(), Stuck.class, "600000"))) {
      stuck.awaitOutput("stuck");
      Path file = record(stuck, "locks", 1_000_000_000, () -> true);
      Samples blocked = Samples.read(file, Kind.LOCKS);
      assertThat(blocked.under("Stuck.needMonitor").rows())
          .singleElement()
          .matches(row -> row.label().equals(Stuck.Vault.class.getName()) && row.value() > 0);
      assertThat(blocked.under("Stuck.needLock").count()).isOne();
      assertThat(Samples.read(file, Kind.HOLDERS).percent(row -> row.has("Stuck.hoard")))
          .isGreaterThan(75);
    }
  }

  private Fork watchful(Jdk jdk, String... flags) {
    Fork service = new Fork(Fork.java(jdk, directory, List.of(flags), Watchful.class));
    service.awaitOutput("ready");
    return service;
  }

  private static boolean ask(Fork service, String answer) throws IOException {
    service.process().getOutputStream().write('?');
    service.process().getOutputStream().flush();
    service.awaitOutput(answer.substring(0, answer.indexOf(' ')));
    service.awaitOutput(answer);
    return true;
  }

  private Path record(Fork target, String options, long nanos, Callable<?> meanwhile)
      throws Exception {
    Path file = directory.resolve(Timed.FILE);
    Target jvm = Target.runningJvm(target.process().pid());
    ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
    try (AgentConnection agent = AgentConnection.record(jvm, Project.LIBRARY, options, nanos);
        OutputStream out = Files.newOutputStream(file)) {
      meanwhile.call();
      for (int count;
          (count = agent.receive(buffer.clear(), Duration.ofMinutes(1))) != AgentConnection.END; ) {
        assertThat(count).as("bytes within a minute").isNotZero();
        out.write(buffer.array(), 0, count);
      }
    }
    return file;
  }

  private Footprint cycle(Fork service, int count) throws Exception {
    for (int cycle = 0; cycle < count; cycle++) {
      record(service, OPTIONS, 2_000_000, () -> true);
    }
    String histogram = jcmd(service, "GC.class_histogram");
    return new Footprint(
        number(histogram, "Total +\\d+ +(\\d+)"),
        number(histogram, "(\\d+) +\\d+ +java.lang.Class "),
        number(jcmd(service, "VM.metaspace basic scale=K"), "Both: +(\\d+)\\.\\d+ KB used"));
  }

  private String jcmd(Fork service, String command) {
    String pid = Long.toString(service.process().pid());
    return Fork.run(Fork.command(directory, List.of(Jdk.current().tool("jcmd"), pid, command)))
        .out();
  }

  private static long number(String text, String pattern) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    assertThat(matcher.find()).as(text).isTrue();
    return Long.parseLong(matcher.group(1));
  }
}

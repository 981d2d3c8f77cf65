package dev.borescope.tests.attach;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.cli.attach.AgentConnection;
import dev.borescope.internal.cli.attach.Target;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Attaches 200 times through the command's own classes, which spares 200 starts of a JVM. */
class CyclesTest extends AttachTestBase {
  private static final String SAMPLERS = "cpu,wall,alloc,interval=1ms";
  private static final String EVERYTHING = SAMPLERS + ",locks,time=Service.handleRequest";
  private static final int WARM_UP = 20;
  private static final int CYCLES = 200;

  private record Footprint(
      int descriptors,
      long heapBytes,
      long classes,
      long metaspaceKilobytes,
      long globalReferences,
      long residentBytes) {}

  @OnEachJdk
  void twoHundredCyclesLeakNothing(Jdk jdk) throws IOException {
    // With the heap touched and the compilers off, resident memory grows only by a leak.
    try (Fork service =
        service(jdk, "-Xms32m", "-Xmx32m", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC", "-Xint")) {
      long pid = service.process().pid();
      cycle(jdk, pid, WARM_UP);
      Footprint before = footprint(jdk, pid);
      cycle(jdk, pid, CYCLES);
      Footprint after = footprint(jdk, pid);
      System.out.println(jdk + ": " + before + " then " + after);
      assertThat(after.descriptors).isEqualTo(before.descriptors);
      assertThat(after.globalReferences).isLessThan(before.globalReferences + CYCLES / 10);
      assertThat(after.classes).isLessThan(before.classes + CYCLES / 10);
      assertThat(after.metaspaceKilobytes).isLessThan(before.metaspaceKilobytes + CYCLES * 5);
      assertThat(after.heapBytes).isLessThan(before.heapBytes + CYCLES * 100);
      assertThat(after.residentBytes).isLessThan(before.residentBytes + CYCLES * 30_000);
      assertRecords(pid);
      assertUnharmed(service);
    }
  }

  /** Changing classes makes a cycle much longer, so on the further JDKs only some do. */
  private static void cycle(Jdk jdk, long pid, int count) {
    ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
    for (int cycle = 0; cycle < count; cycle++) {
      String options = jdk.equals(Jdk.current()) || cycle % 10 == 0 ? EVERYTHING : SAMPLERS;
      try (AgentConnection agent =
          AgentConnection.record(Target.runningJvm(pid), Project.LIBRARY, options, 2_000_000)) {
        int received;
        do {
          received = agent.receive(buffer.clear(), Duration.ofMinutes(1));
          assertThat(received).as("bytes within a minute").isNotZero();
        } while (received != AgentConnection.END);
      }
    }
    awaitIdleAgent(pid);
  }

  private Footprint footprint(Jdk jdk, long pid) {
    int descriptors = names(Path.of("/proc/" + pid + "/fd")).size();
    long resident = Target.runningJvm(pid).residentBytes();
    String histogram = jcmd(jdk, pid, "GC.class_histogram");
    return new Footprint(
        descriptors,
        number(histogram, "Total +\\d+ +(\\d+)"),
        number(histogram, "(\\d+) +\\d+ +java.lang.Class "),
        number(jcmd(jdk, pid, "VM.metaspace basic scale=K"), "Both: +(\\d+)\\.\\d+ KB used"),
        number(jcmd(jdk, pid, "Thread.print"), "JNI global refs: (\\d+)"),
        resident);
  }

  private String jcmd(Jdk jdk, long pid, String command) {
    return Fork.run(Fork.command(directory, List.of(jdk.tool("jcmd"), "" + pid, command))).out();
  }

  private static long number(String text, String pattern) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    assertThat(matcher.find()).as(text).isTrue();
    return Long.parseLong(matcher.group(1));
  }
}

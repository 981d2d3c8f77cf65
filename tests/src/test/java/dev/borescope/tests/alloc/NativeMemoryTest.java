package dev.borescope.tests.alloc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.borescope.internal.model.Kind;
import dev.borescope.tests.NativeLibraries;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.Privileges;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.workloads.NativeLeaks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is still held outside the heap is within a tenth of the truth, on the lines that asked. */
@SharesMachine
class NativeMemoryTest {
  /** deflateInit's four buffers of 64 KiB, and its state. */
  private static final long DEFLATER_BYTES = 4 * 65_536 + 6000;

  @TempDir Path directory;

  @OnEachJdk
  void fromTheStartWithALibraryThatIsLoadedLater(Jdk jdk) throws IOException {
    try (Fork leaks = Commands.ready(command(jdk, "", Project.agent("native,output=a.bore")))) {
      doRound(leaks, 1);
      finish(leaks);
    }
    assertHeld(Samples.read(directory.resolve("a.bore"), Kind.NATIVE));
  }

  @Test
  void aFileAfterTheLeakRestatesItWithItsNativeFrames() throws Exception {
    try (Fork leaks =
        Commands.ready(
            command(Jdk.current(), "", Project.agent("native,rotate=1s,output=a.bore")))) {
      doRound(leaks, 1);
      Thread.sleep(1200);
      finish(leaks);
    }
    try (Stream<Path> files = Files.list(directory)) {
      List<Path> rotated = files.filter(it -> it.toString().endsWith(".bore")).sorted().toList();
      assertThat(rotated).hasSizeGreaterThan(1);
      assertHeld(Samples.read(rotated.get(rotated.size() - 1), Kind.NATIVE));
    }
  }

  @Test
  void theAllocatorsTimeStaysTheApplications() throws IOException {
    String agent = Project.agent("native,cpu,interval=1ms,output=a.bore");
    try (Fork leaks = Commands.ready(command(Jdk.current(), "", agent))) {
      doRound(leaks, 1);
      finish(leaks);
    }
    // It is the first to touch 80 MB of new pages.
    Samples allocating = Samples.read(directory.resolve("a.bore")).under("NativeLeaks.freeUnseen");
    assertThat(allocating.under("malloc").rows()).isNotEmpty();
  }

  /** Its imports are read-only, and the first round is before the recording. */
  @Test
  void byAttachingUnderJemalloc() throws IOException {
    Privileges.need("sh", "-c", "ldconfig -p | grep -q libjemalloc.so.2");
    ProcessBuilder command = command(Jdk.current(), "-Wl,-z,now,-z,relro");
    command.environment().put("LD_PRELOAD", "libjemalloc.so.2");
    try (Fork leaks = Commands.ready(command)) {
      doRound(leaks, 1);
      try (Fork attach =
          new Fork(
              Commands.borescope(
                  directory, "attach", leaks.process().pid(), "--native", "-o", "a.bore"))) {
        attach.awaitOutput("until Ctrl-C");
        doRound(leaks, 2);
        Commands.signal("INT", attach.process().pid());
        Fork.Result result = attach.await();
        assertThat(result.out() + result.err()).contains("NativeLeaks.main");
      }
      doRound(leaks, 3);
      finish(leaks);
    }
    assertHeld(Samples.read(directory.resolve("a.bore"), Kind.NATIVE));
  }

  private static void assertHeld(Samples all) {
    Samples held = all.where(row -> row.value() > 0);
    assertThat(all.source().warnings()).isEmpty();
    assertNear(held.under("NativeLeaks.direct"), NativeLeaks.DIRECT_BYTES, "libjvm.so");
    assertNear(held.under("NativeLeaks.zip"), DEFLATER_BYTES, "");
    assertNear(
        held.under("NativeLeaks.leak").under("cache_put"),
        (long) NativeLeaks.SMALL_BLOCKS * NativeLeaks.SMALL_BYTES,
        "libleaky.so");
    assertNear(held.under("leak_with_signals_blocked"), NativeLeaks.DIRECT_BYTES, "libleaky.so");
    assertNear(held.under("NativeLeaks.trim"), NativeLeaks.MAPPED_PAGES * 4096L, "libleaky.so");
    assertThat(
            held.under("NativeLeaks.churn").value()
                + held.under("NativeLeaks.zipForAWhile").value())
        .isLessThan(2_000_000);
    assertThat(all.under("NativeLeaks.freeByCallback").value()).isZero();
    // Of 80 MB in all.
    assertThat(all.under("NativeLeaks.freeUnseen").value()).isLessThan(2_000_000);
  }

  private static void assertNear(Samples held, long bytesPerStep, String library) {
    assertThat(held.where(row -> row.label().startsWith(library)).value())
        .isCloseTo(NativeLeaks.STEPS * bytesPerStep, withinPercentage(10));
  }

  private ProcessBuilder command(Jdk jdk, String linking, String... agent) {
    Path library =
        NativeLibraries.compile(
            jdk, directory, "leaky", "-O1", linking.isEmpty() ? "-Wl,-z,lazy" : linking);
    List<String> options =
        new ArrayList<>(
            List.of(
                "-Xmx64m", "-XX:MaxDirectMemorySize=256m", "--enable-native-access=ALL-UNNAMED"));
    options.addAll(List.of(agent));
    return Fork.java(jdk, directory, options, NativeLeaks.class, library.toString());
  }

  private static void doRound(Fork leaks, int round) throws IOException {
    leaks.process().getOutputStream().write('\n');
    leaks.process().getOutputStream().flush();
    leaks.awaitOutput("done " + round);
  }

  private static void finish(Fork leaks) throws IOException {
    leaks.process().getOutputStream().close();
    assertThat(leaks.await().exitCode()).isZero();
  }
}

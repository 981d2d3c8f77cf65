package dev.borescope.tests.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.examples.CompileLoop;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.workloads.AwkwardCode;
import dev.borescope.tests.workloads.DeepStacks;
import dev.borescope.tests.workloads.Polled;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;

/** Stacks are whole and true, or say that they are not. */
@SharesMachine
class WalkerTest {
  /** Every chain of calls among the methods of {@link AwkwardCode}, below {@code main}. */
  private static final Set<String> POSSIBLE_CALLS =
      Set.of(
          "smallCalls tinyMiddle tinyLeaf",
          "megamorphicCalls",
          "adaptedCalls slowMiddle tinyWide",
          "handleCalls tinyLeaf",
          "arrayCopies",
          "clockReads",
          "compression",
          "throwing tinyThrow");

  @TempDir Path directory;

  @OnEachJdk
  void javacsStacksReachMainAndTheJvmsThreadsAreNamed(Jdk jdk) {
    Samples all =
        Recorded.run(jdk, directory, List.of("-XX:+UseG1GC"), CompileLoop.class, "out", "5")
            .samples();
    assertThat(all.onThread("main").percent(row -> row.has("CompileLoop.main"))).isGreaterThan(97);
    Samples compiler = all.onThread("C2 CompilerThread");
    assertThat(compiler.rows())
        .allMatch(row -> row.root().equals(Frame.thread("C2 CompilerThread")))
        .anyMatch(row -> row.leaf().method().file().equals("libjvm.so"));
    assertThat(
            compiler.where(row -> !row.isMissed()).percent(row -> row.has("thread_native_entry")))
        .isGreaterThan(99);
    assertThat(all.rows()).anyMatch(row -> row.toString().startsWith("[GC Thread#0];"));
  }

  @OnEachJdk
  void stubsProloguesAndNativeCodeLeadToTheirTrueCallers(Jdk jdk) {
    List<String> options = List.of(AwkwardCode.NO_INLINING, AwkwardCode.NO_COMPILING);
    Samples main =
        Recorded.run(jdk, directory, options, AwkwardCode.class, "500").samples().onThread("main");
    assertThat(main.percent(Samples.Row::isBroken)).isLessThan(2);
    Samples tasks = main.under("Burn.repeating");
    assertThat(tasks.percent(WalkerTest::isPossible)).isGreaterThan(99.5);
    if (Jdk.STAND_INS) {
      // Their time goes to other leaves.
      return;
    }
    // This stub sets the thread's anchor some instructions before its call completes that.
    assertThat(tasks.rows())
        .noneMatch(row -> row.leaf().method().name().contains("rethrow") && !isPossible(row));
    assertThat(tasks.under("smallCalls").percent(row -> row.has("tinyLeaf"))).isGreaterThan(5);
    assertThat(leafPercent(tasks.under("arrayCopies"), "arraycopy")).isGreaterThan(20);
    assertThat(leafPercent(tasks.under("megamorphicCalls"), "itable")).isGreaterThan(5);
    assertThat(leafPercent(tasks.under("adaptedCalls"), "adapters")).isPositive();
    assertThat(leafPercent(tasks.under("clockReads"), "clock_gettime|vdso")).isGreaterThan(30);
    assertThat(tasks.under("compression").percent(WalkerTest::isInNativeMethod)).isGreaterThan(80);
  }

  private static boolean isPossible(Samples.Row row) {
    StringBuilder calls = new StringBuilder();
    for (Frame frame : row.frames().subList(1, row.frames().size())) {
      if (frame.method().className().equals(AwkwardCode.class.getName())
          && !frame.method().name().startsWith("lambda")) {
        calls.append(calls.isEmpty() ? "" : " ").append(frame.method().name());
      }
    }
    return POSSIBLE_CALLS.stream().anyMatch(chain -> chain.startsWith(calls.toString()));
  }

  private static double leafPercent(Samples samples, String pattern) {
    return samples.percent(row -> row.leaf().method().name().matches(".*(" + pattern + ").*"));
  }

  private static boolean isInNativeMethod(Samples.Row row) {
    return row.leaf().kind() == FrameKind.NATIVE
        && row.toString()
            .matches(".*Deflater.deflateBytesBytes;Java_java_util_zip_Deflater_\\w+;.*");
  }

  @OnEachJdk
  void aSafepointsStubLeadsToTheCodeThatPolled(Jdk jdk) {
    // C1 polls in every turn of a loop, and keeps an interpreted caller's frame pointer.
    List<String> options = List.of("-Xmx64m", "-XX:TieredStopAtLevel=1");
    Samples stopping =
        Recorded.run(jdk, directory, options, Polled.class, "3000")
            .samples()
            .onThread("main")
            .where(row -> row.leaf().method().name().equals("SafepointBlob"));
    Samples working = stopping.under("Polled.work").under("Polled.bottom");
    assertThat(working.rows())
        .allMatch(
            row ->
                row.frames().stream().filter(it -> it.method().name().equals("descend")).count()
                    == Polled.DEPTH);
    if (!Jdk.STAND_INS) {
      assertThat(working.rows()).isNotEmpty();
      assertThat(stopping.rows()).allMatch(row -> !row.isBroken() && row.frames().size() > 2);
    }
  }

  @OnEachJdk
  void deepStacksAreWholeUpToTheLimitAndMarkedBeyondIt(Jdk jdk) {
    Samples all = Recorded.run(jdk, directory, DeepStacks.class).samples();
    assertThat(all.under("within").under("Burn.spin").rows())
        .isNotEmpty()
        .allMatch(row -> row.root().method().name().equals("main"))
        .allMatch(row -> row.frames().stream().filter(WalkerTest::isWithin).count() == 1_500);
    assertThat(all.under("beyond").under("Burn.spin").rows())
        .isNotEmpty()
        .allMatch(row -> row.root().equals(Frame.broken("deeper than 2048 frames")))
        .allMatch(row -> row.frames().size() == 1 + 2048);
    assertThat(all.under("descend").millis()).isGreaterThan(100);
  }

  private static boolean isWithin(Frame frame) {
    return frame.method().name().equals("within");
  }
}

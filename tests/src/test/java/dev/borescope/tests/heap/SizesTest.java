package dev.borescope.tests.heap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.borescope.heap.HeapClass;
import dev.borescope.heap.HeapDump;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.attach.JsonValue;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Counts and sizes against the JVM's own histogram. */
class SizesTest extends HeapTestBase {
  private static final String WIDE = " -XX:-UseCompressedOops";
  private static final String COMPACT = " -XX:+UseCompactObjectHeaders";

  static List<Arguments> jvms() {
    List<Arguments> jvms = new ArrayList<>();
    for (Jdk jdk : Jdk.all()) {
      List<String> all =
          new ArrayList<>(
              List.of(
                  "-XX:+UseG1GC",
                  "-XX:+UseSerialGC" + WIDE,
                  "-XX:+UseParallelGC -XX:ObjectAlignmentInBytes=16",
                  "-XX:+UseShenandoahGC -XX:-UseCompressedClassPointers",
                  "-XX:+UseZGC"));
      if (jdk.feature() == 21) {
        all.add("-XX:+UseZGC -XX:+ZGenerational");
      } else if (jdk.feature() >= 25) {
        all.addAll(
            List.of(
                "-XX:+UseG1GC" + COMPACT,
                "-XX:+UseParallelGC" + COMPACT + WIDE,
                "-XX:+UseZGC" + COMPACT));
      }
      all.forEach(options -> jvms.add(Arguments.of(jdk, options)));
    }
    return jvms;
  }

  @ParameterizedTest
  @MethodSource("jvms")
  void eachCollectorAndLayout(Jdk jdk, String options) throws IOException {
    String histogram =
        workload(jdk, "-Xmx200m -XX:TieredStopAtLevel=1 " + options, Shapes.class, "a.hprof");
    assertSizes(histogram, "a.hprof", Shapes.class, 14);
  }

  @OnEachJdk
  void heapDumpTakesWhatJcmdCounts(Jdk jdk) throws IOException {
    try (Fork jvm = new Fork(Fork.java(jdk, directory, List.of(), Waiting.class, "100000"))) {
      jvm.awaitOutput("ready");
      String pid = Long.toString(jvm.process().pid());
      String histogram =
          succeed(Fork.command(directory, List.of(jdk.tool("jcmd"), pid, "GC.class_histogram")));
      assertThat(heap("dump " + pid + " -o a.hprof.gz").number("bytes")).isPositive();
      assertSizes(histogram, "a.hprof.gz", LeakyHeap.class, 5);
    }
  }

  @OnEachJdk
  void virtualThreadsAndTheirStacksWithAndWithoutAnIndex(Jdk jdk) {
    assumeTrue(jdk.feature() >= 21);
    String histogram = workload(jdk, "-Xmx100m -XX:+UseSerialGC", ParkedThreads.class, "a.hprof");
    for (String way : List.of(" --no-retained", "")) {
      List<JsonValue> rows =
          heap("classes a.hprof --filter /\\.(VirtualThread|StackChunk)$/" + way).list("classes");
      assertThat(rows).hasSize(2);
      for (JsonValue row : rows) {
        assertThat(histogram)
            .containsPattern(" 100 +" + row.text("shallowBytes") + " +" + row.text("name") + " ");
      }
    }
  }

  private void assertSizes(String histogram, String file, Class<?> workload, int classes)
      throws IOException {
    List<HeapClass> own =
        HeapDump.open(directory.resolve(file)).classes().stream()
            .filter(
                type ->
                    type.name().startsWith(workload.getName() + "$") && type.instanceCount() > 0)
            .toList();
    assertThat(own).hasSize(classes);
    for (HeapClass type : own) {
      String element = type.name().replace("[]", "");
      int dimensions = (type.name().length() - element.length()) / 2;
      String name = dimensions == 0 ? element : "[".repeat(dimensions) + "L" + element + ";";
      assertThat(histogram.lines().filter(line -> line.endsWith(" " + name)))
          .singleElement()
          .asString()
          .containsPattern(
              " " + type.instanceCount() + " +" + type.shallowBytes() + " +" + Pattern.quote(name));
    }
  }
}

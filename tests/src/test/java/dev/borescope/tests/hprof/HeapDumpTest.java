package dev.borescope.tests.hprof;

import static dev.borescope.tests.VisualVmReader.call;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.VisualVmReader;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.hprof.TextFile.Section;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Heap dumps: the text against itself, and the binary through jhat's and VisualVM's readers. */
class HeapDumpTest extends HprofTestBase {
  private static final Pattern OBJECT =
      Pattern.compile("(?:OBJ|ARR) (\\p{XDigit}+) \\(sz=(\\d+), trace=(\\d+), (.*)\\)");

  @OnEachJdk
  void theTextAddsUpAndEachObjectHasItsTrace(Jdk jdk) throws Exception {
    String layout = jdk.feature() >= 25 ? "-XX:+UseCompactObjectHeaders" : "-XX:+UseSerialGC";
    TextFile file = profile(jdk, "heap=all,cutoff=0 " + layout, "mix 1");

    Section dump = file.only("HEAP DUMP");
    Set<String> defined = new HashSet<>();
    long objects = 0;
    long bytes = 0;
    long nodes = 0;
    long nodeBytes = 0;
    for (String line : dump.lines()) {
      Matcher object = OBJECT.matcher(line);
      if (object.matches() || line.startsWith("CLS ")) {
        assertThat(defined.add(line.split(" ", -1)[1])).as(line).isTrue();
      }
      if (object.matches()) {
        objects++;
        bytes += Long.parseLong(object.group(2));
        assertThat(file.traces).containsKey(object.group(3));
        if (object.group(4).startsWith("class=" + NODE + "@")) {
          nodes += file.traces.get(object.group(3)).has("Zoo.chain") ? 1 : 0;
          nodeBytes += Long.parseLong(object.group(2));
        }
      }
    }
    assertThat(dump.remark()).isEqualTo(objects + " objects, " + bytes + " bytes");
    assertThat(nodes).isEqualTo(Zoo.KEPT_NODES);
    assertThat(nodeBytes)
        .isEqualTo(
            file.only("SITES").where(row -> row.name().equals(NODE)).stream()
                .mapToLong(TextFile.Row::liveBytes)
                .sum());
    assertThat(dump.lines().stream().filter(line -> line.startsWith("\tnext\t\t")))
        .hasSizeGreaterThanOrEqualTo(Zoo.KEPT_NODES - 1)
        .allMatch(line -> defined.contains(line.substring("\tnext\t\t".length())));
    String finalizer = file.serialOf("Finalizer");
    Matcher start = Pattern.compile("obj=(\\p{XDigit}+), id = " + finalizer).matcher(file.text);
    assertThat(start.find()).isTrue();
    assertThat(file.text)
        .contains("ROOT " + start.group(1) + " (kind=<thread>, id=" + finalizer)
        .doesNotContain(Zoo.SECRET);
  }

  @OnEachJdk
  void jhatReadsEachOfTwoDumpsWithItsTraces(Jdk jdk) throws Exception {
    Path tools = original().home().resolve("lib/tools.jar");
    // The first is one record, and the others are in segments.
    String heap = jdk.feature() == 17 ? "-Xmx64m" : "-Xmx3g";
    try (Fork fork = new Fork(zoo(jdk, "format=b,heap=all,cpu=samples " + heap, "stuck"))) {
      order(fork, 'a', 1);
      signal(fork, "QUIT");
      fork.awaitOutput("done.");
      order(fork, 'a', 2);
      fork.process().getOutputStream().close();
      assertThat(fork.await().exitCode()).isZero();
    }
    assertThat(files()).containsExactly("java.hprof");
    assertThat(contents())
        .startsWith(jdk.feature() == 17 ? "JAVA PROFILE 1.0.1" : "JAVA PROFILE 1.0.2");

    try (URLClassLoader jhat = loaderOf(tools)) {
      Class<?> reader = jhat.loadClass("com.sun.tools.hat.internal.parser.Reader");
      for (int number = 1; number <= 2; number++) {
        Object snapshot = call(reader, "readFile", dump() + "#" + number, true, 0);
        call(snapshot, "resolve", false);
        Object instances = call(call(snapshot, "findClass", NODE), "getInstances", false);
        int chained = 0;
        for (Object node : Collections.list((Enumeration<?>) instances)) {
          Object[] frames = (Object[]) call(call(node, "getAllocatedFrom"), "getFrames");
          chained += call(frames[0], "getMethodName").equals("chain") ? 1 : 0;
        }
        assertThat(chained).isEqualTo(number * Zoo.KEPT_NODES);
      }
    }
  }

  @OnEachJdk
  void visualVmReadsValuesRootsAndThreads(Jdk jdk) throws Exception {
    Fork.run(zoo(jdk, "format=b,heap=dump -Xmx3g -XX:+UseZGC", "keep 50000"));

    try (VisualVmReader visualVm = new VisualVmReader()) {
      Object heap = visualVm.open(dump());
      assertThat(call(call(heap, "getJavaClassByName", NODE), "getInstancesCount"))
          .isEqualTo(50_000);
      Object type = call(heap, "getJavaClassByName", ZOO + "$Kinds");
      Object kinds = ((List<?>) call(type, "getInstances")).get(0);
      StringBuilder values = new StringBuilder();
      for (String field : "z b c s i j f d".split(" ", -1)) {
        values.append(call(kinds, "getValueOfField", field)).append(' ');
      }
      assertThat(values).hasToString("true -1 x 2 3 4 1.5 2.5 ");
      assertThat(call(type, "getValueOfStaticField", "count")).isEqualTo(7L);
      assertThat(call(call(kinds, "getValueOfField", "large"), "getLength")).isEqualTo(100_000);
      assertThat(call(kinds, "getNearestGCRootPointer")).isNotNull();
    }
    assertThat(contents()).contains(Zoo.SECRET);
  }

  @Test
  void valuesCanBeLeftOutAndSamplingGivesADumpWithoutTraces() throws Exception {
    Fork.Result result =
        Fork.run(
            zoo(Jdk.current(), "format=b,heap=dump,sampled=y,primarrays=n,primfields=n", "none"));

    assertThat(result.err()).isEqualTo("Dumping Java heap ... done.\n");
    assertThat(contents()).contains(ZOO + "$Kinds").doesNotContain(Zoo.SECRET);
  }

  private Path dump() {
    return directory.resolve("java.hprof");
  }

  private String contents() throws Exception {
    return Files.readString(dump(), ISO_8859_1);
  }

  private static URLClassLoader loaderOf(Path jar) throws Exception {
    return new URLClassLoader(
        new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
  }
}

package dev.borescope.tests.heap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.borescope.heap.HeapClass;
import dev.borescope.heap.HeapDump;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.attach.JsonValue;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Dumps of real JVMs, whose answers are known by construction or from the JVM itself. */
class HeapCommandsTest {
  private static final String LEAKY = LeakyHeap.class.getName();

  @TempDir Path directory;

  @OnEachJdk
  void sizesEqualTheJvmsOwn(Jdk jdk) throws IOException {
    List<String> options =
        switch (jdk.feature()) {
          case 17 -> List.of("-XX:+UseParallelGC", "-XX:-UseCompressedOops");
          case 25 -> List.of("-XX:+UseG1GC", "-XX:+UseCompactObjectHeaders");
          default -> List.of("-XX:+UseZGC");
        };
    try (Fork jvm = new Fork(Fork.java(jdk, directory, options, Waiting.class, "100000"))) {
      jvm.awaitOutput("ready");
      String pid = Long.toString(jvm.process().pid());
      String histogram = run(List.of(jdk.tool("jcmd"), pid, "GC.class_histogram"));
      heap("dump", pid, "-o", "app.hprof.gz");
      List<HeapClass> own =
          HeapDump.open(directory.resolve("app.hprof.gz")).classes().stream()
              .filter(type -> type.name().startsWith(LEAKY + "$") && type.instanceCount() > 0)
              .toList();
      assertThat(own).hasSize(5);
      for (HeapClass type : own) {
        String name =
            type.name().endsWith("[]") ? "[L" + type.name().replace("[]", ";") : type.name();
        assertThat(histogram)
            .containsPattern(
                " "
                    + type.instanceCount()
                    + " +"
                    + type.shallowBytes()
                    + " +"
                    + Pattern.quote(name)
                    + "\\s");
      }
    }
  }

  @Test
  void commandsFindWhatWasPlanted() throws IOException {
    Properties facts = new Properties();
    facts.load(new java.io.StringReader(dump("2.1", "b.hprof")));
    dump("0.2", "a.hprof");
    List<JsonValue> suspects = heap("leaks", "b.hprof").list("suspects");
    assertThat(suspects.get(0).text("description")).contains(LEAKY + ".LEAK", "$Session");
    assertThat(suspects.get(0).text("retainedBytes")).isEqualTo(facts.get("retained.LEAK"));
    assertThat(suspects)
        .extracting(suspect -> tuple(suspect.text("kind"), suspect.text("retainedBytes")))
        .contains(
            tuple("holder", facts.get("retained.chain")),
            tuple("holder", facts.get("retained.graph")),
            tuple("thread-local", facts.get("retained.threadLocalValue")));
    assertThat(heap("dominators", "b.hprof", "LeakyHeap").list("children"))
        .extracting(child -> tuple(child.text("field"), child.text("retainedBytes")))
        .contains(
            tuple("bigLongs", facts.get("retained.bigLongs")),
            tuple("bigDoubles", facts.get("retained.bigDoubles")));
    assertThat(heap("object", "b.hprof", "LeakyHeap.CUSTOMERS").text("length"))
        .isEqualTo(facts.get("count.Customer"));
    JsonValue route = heap("paths", "b.hprof", "LeakyHeap.Session").list("routes").get(0);
    assertThat(route.text("holder")).isEqualTo(LEAKY + ".LEAK");
    assertThat(route.text("objects")).isEqualTo(facts.get("count.Session"));
    assertThat(
            heap("classes", "b.hprof", "--no-retained", "--filter", "Heap$Link")
                .text("shallowBytes"))
        .isEqualTo(facts.get("retained.chain"));
    assertThat(heap("threads", "b.hprof").list("threads").get(0).get("thread").text("name"))
        .isEqualTo("main");
    List<JsonValue> cities =
        heap("waste", "b.hprof", "-n", "100").get("duplicateStrings").list("rows");
    assertThat(cities).allMatch(row -> row.text("value").startsWith("\"city-"));
    assertThat(Long.toString(cities.stream().mapToLong(row -> row.number("copies")).sum()))
        .isEqualTo(facts.get("duplicates.city.strings"));
    JsonValue growth =
        JsonValue.parse(
            run(List.of(Project.LAUNCHER.toString(), "diff", "a.hprof", "b.hprof", "--json")));
    assertThat(growth.list("holders").get(0).text("holder")).isEqualTo(LEAKY + ".LEAK");
    heap("report", "a.hprof", "-o", "a.html");
    assertThat(directory.resolve("a.html"))
        .content()
        .contains(LEAKY + ".LEAK")
        .doesNotContain("city-0");
  }

  private String dump(String millions, String name) {
    return Fork.run(
            Fork.java(Jdk.current(), directory, List.of("-Xmx1g"), LeakyHeap.class, millions, name))
        .out();
  }

  private JsonValue heap(String... arguments) {
    List<String> command = new ArrayList<>(List.of(Project.LAUNCHER.toString(), "heap"));
    command.addAll(List.of(arguments));
    command.add("--json");
    return JsonValue.parse(run(command));
  }

  private String run(List<String> command) {
    Fork.Result result = Fork.run(Fork.command(directory, command));
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result.out();
  }
}

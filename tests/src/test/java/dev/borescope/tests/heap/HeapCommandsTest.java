package dev.borescope.tests.heap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.borescope.heap.HeapDump;
import dev.borescope.heap.HeapObject;
import dev.borescope.tests.attach.JsonValue;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Each command on a dump of {@link LeakyHeap}, whose answers are known by construction. */
class HeapCommandsTest extends HeapTestBase {
  private static final String LEAKY = LeakyHeap.class.getName();

  @Test
  void everyFactIsFound() throws IOException {
    Properties facts = new Properties();
    facts.load(
        new StringReader(workload(Jdk.current(), "-Xmx1g", LeakyHeap.class, "2.1", "a.hprof")));
    List<JsonValue> suspects = heap("leaks a.hprof").list("suspects");
    assertThat(suspects.get(0).text("description")).contains(LEAKY + ".LEAK", "$Session");
    assertThat(suspects)
        .extracting(suspect -> tuple(suspect.text("kind"), suspect.text("retainedBytes")))
        .startsWith(tuple("holder", facts.get("retained.LEAK")))
        .contains(
            tuple("holder", facts.get("retained.chain")),
            tuple("holder", facts.get("retained.graph")),
            tuple("thread-local", facts.get("retained.threadLocalValue")));

    Map<String, String> found = new TreeMap<>();
    for (JsonValue row :
        heap("classes a.hprof --no-retained --filter /LeakyHeap.\\w+$/").list("classes")) {
      found.put("count." + row.text("name").substring(LEAKY.length() + 1), row.text("objects"));
    }
    for (JsonValue child : heap("dominators a.hprof LeakyHeap -n 20").list("children")) {
      if (facts.containsKey("retained." + child.text("field"))) {
        found.put("retained." + child.text("field"), child.text("retainedBytes"));
      }
    }
    JsonValue main = heap("threads a.hprof").list("threads").get(0);
    assertThat(main.get("thread").text("name")).isEqualTo("main");
    assertThat(main.number("threadLocalBytes")).isGreaterThan(2_100_000);
    List<JsonValue> cities =
        heap("waste a.hprof -n 1000").get("duplicateStrings").list("rows").stream()
            .filter(row -> row.text("value").startsWith("\"city-"))
            .toList();
    found.put("duplicates.city.values", Integer.toString(cities.size()));
    found.put(
        "duplicates.city.strings",
        Long.toString(cities.stream().mapToLong(row -> row.number("copies")).sum()));
    found.put("weak.references", heap("object a.hprof LeakyHeap.WEAK").text("length"));
    HeapDump dump = HeapDump.open(directory.resolve("a.hprof"));
    List<Object> soft =
        dump.classes(LEAKY)
            .get(0)
            .classObject()
            .follow("SOFT")
            .flatMap(HeapObject::elements)
            .orElseThrow();
    found.put("soft.references", Integer.toString(soft.size()));
    long softBytes =
        soft.stream()
            .map(one -> ((HeapObject) one).follow("referent").orElseThrow())
            .filter(one -> !one.isStronglyReachable())
            .mapToLong(HeapObject::retainedBytes)
            .sum();
    found.put("soft.onlyBytes", Long.toString(softBytes));
    facts.remove("retained.threadLocalValue");
    assertThat(facts).containsExactlyInAnyOrderEntriesOf(found);

    JsonValue route = heap("paths a.hprof LeakyHeap.Link").list("routes").get(0);
    assertThat(route.text("holder")).startsWith(LEAKY);
    assertThat(route.text("objects")).isEqualTo(facts.get("count.Link"));
    String softOnly =
        "0x" + Long.toHexString(((HeapObject) soft.get(0)).follow("referent").orElseThrow().id());
    assertThat(heap("paths a.hprof " + softOnly).list("routes")).isEmpty();
    assertThat(heap("paths a.hprof --weak " + softOnly).list("routes").get(0).text("holder"))
        .isEqualTo(LEAKY + ".SOFT");
    JsonValue summary = heap("summary a.hprof");
    assertThat(summary.number("usedBytes"))
        .isEqualTo(dump.topLevel().mapToLong(HeapObject::retainedBytes).sum());
    assertThat(summary.list("largest"))
        .hasSize(5)
        .first()
        .matches(item -> item.text("name").equals(LEAKY));
  }

  @Test
  void diffAndReportNameTheHolderAndShowNoValues() throws IOException {
    workload(Jdk.current(), "-Xmx1g", LeakyHeap.class, "0.1", "a.hprof");
    workload(Jdk.current(), "-Xmx1g", LeakyHeap.class, "0.2", "b.hprof");
    List<String> diff =
        List.of(Project.LAUNCHER.toString(), "diff", "a.hprof", "b.hprof", "--json");
    JsonValue growth = JsonValue.parse(succeed(Fork.command(directory, diff)));
    assertThat(growth.list("holders").get(0).text("holder")).isEqualTo(LEAKY + ".LEAK");
    for (String command : List.of("report b.hprof", "diff a.hprof b.hprof")) {
      heap(command + " -o page.html");
      assertThat(Files.readString(directory.resolve("page.html"), UTF_8))
          .contains(LEAKY + ".LEAK")
          .doesNotContain("city-0");
    }
  }
}

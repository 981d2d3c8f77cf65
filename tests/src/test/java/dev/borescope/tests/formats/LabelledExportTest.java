package dev.borescope.tests.formats;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.Span;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreWriter;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openjdk.jmc.common.item.Aggregators;
import org.openjdk.jmc.common.item.Attribute;
import org.openjdk.jmc.common.item.IItemCollection;
import org.openjdk.jmc.common.item.IItemIterable;
import org.openjdk.jmc.common.item.ItemFilters;
import org.openjdk.jmc.common.unit.IQuantity;
import org.openjdk.jmc.common.unit.UnitLookup;
import org.openjdk.jmc.flightrecorder.JfrAttributes;
import org.openjdk.jmc.flightrecorder.JfrLoaderToolkit;

/** Other people's readers must find labels, spans, threads and kinds that no release has. */
class LabelledExportTest extends FormatsTestBase {
  private static final long MILLI = 1_000_000;
  private static final String TRACE = "0000000000000001000000000000000f";
  private static final Kind SQL =
      new Kind("query", "SQL", Kind.Unit.NANOS, Kind.Shape.INTERVAL, "call", "statement");
  private static final Kind OFF_HEAP =
      new Kind("off-heap", "native memory", Kind.Unit.BYTES, Kind.Shape.LEVEL, "block")
          .withoutStacks();

  @BeforeAll
  void write(@TempDir Path temporary) throws IOException {
    directory = temporary;
    write("plain.bore", false, Kind.CPU);
    write("sql.bore", true, SQL);
    write("a.bore", true, Kind.CPU, SQL, OFF_HEAP);
    // These two start at the same time, and their events have different fields.
    borescope("convert plain.bore a.bore --by zone -o both.jfr");
  }

  @Test
  void pprofHasEveryLabelAndSpanAfterTwoConversions() {
    needs("go");
    borescope("convert sql.bore -o first.pb.gz");
    borescope("convert first.pb.gz -o second.pb.gz");
    String raw = tool("go", "tool", "pprof", "-raw", "first.pb.gz");

    assertThat(raw)
        .contains(
            "query_count/count query/nanoseconds",
            "endpoint:[/cart] span_id:[0000000000000002] statement:[select 2] thread:[worker]"
                + " trace_id:["
                + TRACE
                + "] zone:[a]");
    assertThat(tool("go", "tool", "pprof", "-raw", "second.pb.gz")).isEqualTo(raw);
  }

  @OnEachJdk
  void theJdksToolPrintsThem(Jdk jdk) {
    assertThat(tool(jdk.tool("jfr"), "print", "both.jfr"))
        .contains(
            "borescope.kind.Query {",
            "label_statement = \"select 2\"",
            "label_trace_id = \"" + TRACE,
            "label_zone = \"a\"",
            "\"worker\" (javaThreadId = 21",
            "\"worker\" (javaThreadId = 22",
            "borescope.kind.Off$heap {",
            "value = -100 bytes");
  }

  @Test
  void soDoJmcAndAsyncProfilersConverter() throws Exception {
    IItemCollection events = JfrLoaderToolkit.loadEvents(directory.resolve("both.jfr").toFile());
    List<String> calls = new ArrayList<>();
    for (IItemIterable some : events.apply(ItemFilters.type("borescope.kind.Query"))) {
      var threadOf = JfrAttributes.EVENT_THREAD.getAccessor(some.getType());
      var statementOf =
          Attribute.attr("label_statement", "", UnitLookup.PLAIN_TEXT).getAccessor(some.getType());
      some.forEach(
          it -> calls.add(threadOf.getMember(it).getThreadId() + " " + statementOf.getMember(it)));
    }
    IQuantity held =
        events.getAggregate(
            Aggregators.sum(
                "borescope.kind.Off$heap", Attribute.attr("value", "", UnitLookup.MEMORY)));

    assertThat(calls).containsExactlyInAnyOrder("21 select 1", "22 select 2", "23 select 3");
    assertThat(
            events
                .getAggregate(Aggregators.count(ItemFilters.type("jdk.ExecutionSample")))
                .longValue())
        .isEqualTo(6);
    assertThat(held.clampedLongValueIn(UnitLookup.BYTE)).isEqualTo(200);
    assertThat(converted("both.jfr", "--cpu")).isEqualTo(Map.of("a.B.run", 6L));
  }

  @Test
  void perfettoHasThemByShape() throws IOException {
    PerfettoTrace trace = perfetto("a.bore");

    assertThat(trace.descriptions)
        .containsExactly("Java thread #21", "Java thread #22", "Java thread #23");
    assertThat(
            trace.slices.stream()
                .map(it -> it.track() + " " + it.name() + " " + it.nanos())
                .collect(toSet()))
        .containsExactlyInAnyOrder(
            "worker/SQL select 1 1000", "worker/SQL select 2 1000", "worker #23/SQL select 3 1000");
    assertThat(trace.counters)
        .containsExactly(entry("Native memory bytes", List.of(100L, 300L, 200L)));
    assertThat(trace.samples).hasSize(3);
    assertThat(trace.instants)
        .filteredOn(it -> it.track().endsWith("/CPU samples"))
        .hasSize(3)
        .allSatisfy(
            it ->
                assertThat(it.arguments())
                    .contains(entry("endpoint", "/cart"), entry("trace_id", TRACE)));
  }

  private void write(String name, boolean labelled, Kind... kinds) throws IOException {
    try (OutputStream out = Files.newOutputStream(directory.resolve(name))) {
      BoreWriter writer = new BoreWriter(out);
      writer.property(Bore.PROGRAM, "app");
      writer.property("label.zone", "a");
      if (kinds[0].hasInterval()) {
        writer.property(Bore.intervalKey(kinds[0]), "" + MILLI);
      }
      writer.method(1, new Method("a.B", "run", "()V", ""));
      writer.frame(1, 1, FrameKind.C2);
      writer.stack(0, 0);
      for (int number = 1; number <= 3; number++) {
        ThreadIdentity thread =
            new ThreadIdentity("worker", 20 + number, 700 + number, number == 3);
        LabelSet labels = LabelSet.EMPTY.with("endpoint", labelled ? "/cart" : "");
        Span span = labelled ? new Span(1, 15, number) : null;
        long time = number * MILLI;
        long change = number == 3 ? -100 : 100 * number;
        ThreadIdentity first = new ThreadIdentity("worker", 21, 701, false);
        LabelSet statement = labels.with("statement", "select " + number);
        Stream.of(
                new Sample(Kind.CPU, time, 0, thread, 1, labels, span, 1, MILLI),
                new Sample(SQL, time, 1000, thread, 1, statement, span, 1, 1000),
                new Sample(OFF_HEAP, time, first, 0, LabelSet.EMPTY, Long.signum(change), change))
            .filter(sample -> List.of(kinds).contains(sample.kind()))
            .forEach(writer::sample);
      }
      writer.end();
    }
  }
}

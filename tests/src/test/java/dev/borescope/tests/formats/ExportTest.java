package dev.borescope.tests.formats;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.borescope.internal.formats.ProfileFiles;
import dev.borescope.internal.model.Call;
import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Timeline;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.harness.Samples.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openjdk.jmc.common.IMCMethod;
import org.openjdk.jmc.common.item.Aggregators;
import org.openjdk.jmc.common.item.IItemCollection;
import org.openjdk.jmc.common.item.IItemIterable;
import org.openjdk.jmc.common.item.ItemFilters;
import org.openjdk.jmc.common.unit.IQuantity;
import org.openjdk.jmc.common.unit.UnitLookup;
import org.openjdk.jmc.flightrecorder.JfrAttributes;
import org.openjdk.jmc.flightrecorder.JfrLoaderToolkit;
import org.openjdk.jmc.flightrecorder.jdk.JdkAttributes;

/** Other people's readers must find in our files what is in the recordings. */
class ExportTest extends FormatsTestBase {
  private static final String STEADY = "dev.borescope.tests.workloads.Steady";

  private long rounds;
  private Samples both;

  @BeforeAll
  void record(@TempDir Path temporary) {
    directory = temporary;
    String trace = "trace=maximal=mt,methods={*Steady.round,*Burn.cpu()}";
    rounds =
        steady(
            Jdk.current(),
            700,
            Project.agent("cpu,wall,alloc,locks," + trace + ",output=a.bore,label=zone=a"));
    steady(Jdk.current(), 200, Project.agent("interval=5ms,output=b.bore,label=zone=b"));
    Samples a = read("a.bore", Kind.CPU);
    both =
        new Samples(
            a.source(),
            Stream.concat(a.rows().stream(), read("b.bore", Kind.CPU).rows().stream()).toList());
    borescope("convert a.bore -o a.jfr");
    borescope("convert a.bore b.bore -o both.jfr");
  }

  @Test
  void pprofAgreesOnEveryMethodAndLabel() {
    needs("go");
    borescope("convert a.bore b.bore -o both.pb.gz");
    borescope("convert a.bore --kind alloc -o alloc.pb.gz");

    assertThat(pprof("-unit=ns", "both.pb.gz")).isEqualTo(sums(both, ExportTest::leaf, Row::value));
    assertThat(pprof("-unit=ns", "-tagfocus=zone=b", "both.pb.gz"))
        .isEqualTo(sums(read("b.bore", Kind.CPU), ExportTest::leaf, Row::value));
    assertThat(pprof("-unit=B", "-tagfocus=class=^long", "alloc.pb.gz"))
        .isEqualTo(
            sums(
                read("a.bore", Kind.ALLOC).where(row -> row.label().startsWith("long")),
                ExportTest::leaf,
                Row::value));
  }

  @OnEachJdk
  void theJdksToolAgrees(Jdk jdk) {
    String samples = tool(jdk.tool("jfr"), "print", "--stack-depth", "1", "both.jfr");

    assertThat(count("jdk.ExecutionSample {", samples)).isEqualTo(both.count());
    assertThat(count("jdk.MethodTrace {", samples)).isEqualTo(2 * rounds);
    assertThat(count("Burn.spin(long, int) line", samples))
        .isGreaterThanOrEqualTo(both.where(row -> leaf(row).endsWith("Burn.spin")).count());
    assertThat(samples)
        .contains("key = \"zone\"\n  value = \"a\"", "value = \"b\"", "cause = \"System.gc()\"");
  }

  @Test
  void jmcAgrees() throws Exception {
    IItemCollection events = JfrLoaderToolkit.loadEvents(directory.resolve("both.jfr").toFile());
    Map<String, Long> leaves = new TreeMap<>();
    for (IItemIterable samples : events.apply(ItemFilters.type("jdk.ExecutionSample"))) {
      var stackOf = JfrAttributes.EVENT_STACKTRACE.getAccessor(samples.getType());
      samples.forEach(
          sample -> {
            IMCMethod method = stackOf.getMember(sample).getFrames().get(0).getMethod();
            leaves.merge(method.getMethodName(), 1L, Long::sum);
          });
    }
    IQuantity bytes =
        events.getAggregate(
            Aggregators.sum("jdk.ObjectAllocationSample", JdkAttributes.SAMPLE_WEIGHT));

    assertThat(leaves).isEqualTo(sums(both, row -> row.leaf().method().name(), Row::count));
    assertThat(bytes.clampedLongValueIn(UnitLookup.BYTE))
        .isEqualTo(read("a.bore", Kind.ALLOC).value());
  }

  @Test
  void asyncProfilersConverterAgrees() throws IOException {
    assertThat(converted("both.jfr", "--cpu")).isEqualTo(sums(both, ExportTest::leaf, Row::count));
    assertThat(converted("a.jfr", "--wall"))
        .isEqualTo(sums(read("a.bore", Kind.WALL), ExportTest::leaf, Row::count));
    for (Kind kind : List.of(Kind.ALLOC, Kind.LIVE, Kind.LOCKS)) {
      assertThat(
              converted("a.jfr", Kind.LOCKS.equals(kind) ? "--lock" : "--" + kind.id(), "--total"))
          .isEqualTo(sums(read("a.bore", kind), Row::label, Row::value));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"cpu", "wall", "alloc", "live", "locks", "holders"})
  void jfrComesBackTheSame(String id) {
    Kind kind = Kind.builtIn(id);
    Samples recorded = read("a.bore", kind);
    Samples back = read("a.jfr", kind);

    assertThat(sums(back, ExportTest::identity, Row::value))
        .isEqualTo(sums(recorded, ExportTest::identity, Row::value));
    assertThat(back.source())
        .usingRecursiveComparison()
        .comparingOnlyFields("program", "jvm", "intervalNanos", "walks", "warnings", "labels")
        .isEqualTo(recorded.source());
  }

  @Test
  void filtersApplyAndARangeCountsFromTheFirstFile() {
    borescope("convert a.bore b.bore --to 0.6s --thread waiter --thread main -o part.pb.gz");
    Samples part = read("part.pb.gz", Kind.CPU);

    assertThat(part.source().labels()).containsEntry("zone", "a");
    assertThat(part.rows()).allMatch(row -> row.thread().matches("main|waiter"));
    assertThat(part.count()).isBetween(1L, read("a.bore", Kind.CPU).count() - 1);
  }

  @Test
  void timesSurviveJfr() {
    Profiles recorded = timed("a.bore");
    Profiles back = timed("a.jfr");

    assertThat(sampleTimes(back)).isEqualTo(sampleTimes(recorded));
    assertThat(back.timeline().pauses())
        .map(Pause::start)
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            recorded.timeline().pauses().stream().map(Pause::start).toList());
    assertThat(back.timeline().calls())
        .filteredOn(call -> call.name().endsWith("Burn.cpu"))
        .hasSize((int) rounds)
        .map(Call::depth)
        .containsOnly(1);
    // The recording has it in pieces.
    assertThat(read("a.jfr", Kind.LOCKS).under("Steady.stuck").count()).isEqualTo(1);
  }

  @Test
  void perfettoFindsThreadsStatesPausesCallsAndSamples() throws IOException {
    PerfettoTrace trace = perfetto("a.bore b.bore");

    assertThat(trace.processLabels).containsExactly("zone=a", "zone=b");
    assertThat(trace.samples.stream().collect(groupingBy(sample -> sample, counting())))
        .isEqualTo(sums(both, row -> row.thread() + " " + leaf(row), Row::count));
    assertThat(trace.slices)
        .filteredOn(slice -> slice.name().endsWith("Burn.cpu"))
        .hasSize((int) rounds)
        .allMatch(slice -> slice.track().equals("main") && slice.depth() == 1)
        .allMatch(
            slice ->
                slice.nanos() >= 10_000_000 && slice.arguments().get("arguments").equals("10"));
    Map<String, Long> states =
        trace.slices.stream()
            .filter(slice -> slice.track().equals("stuck/State"))
            .collect(
                groupingBy(PerfettoTrace.Slice::name, summingLong(PerfettoTrace.Slice::nanos)));
    assertThat(states.get("blocked on a monitor")).isGreaterThan(500_000_000);
    assertThat(trace.slices)
        .filteredOn(slice -> slice.track().equals("stuck/Lock waits"))
        .map(PerfettoTrace.Slice::name)
        .containsExactly(STEADY + "$Gate");
    assertThat(trace.slices)
        .filteredOn(slice -> slice.track().equals(STEADY + "/GC pauses"))
        .anySatisfy(slice -> assertThat(slice.arguments()).contains(entry("cause", "System.gc()")));
  }

  @Test
  void otherCommandsLoadNeitherTheseFormatsNorTheirLibrary() {
    for (String arguments :
        List.of("--version", "report b.bore", "convert b.bore -o b.collapsed")) {
      ProcessBuilder command = Commands.borescope(directory, (Object[]) arguments.split(" ", -1));
      command.command().add(command.command().indexOf("-jar"), "-verbose:class");

      assertThat(Fork.run(command).out())
          .contains("dev.borescope.internal.cli.Main")
          .doesNotContain(
              "protobuf", "commons", "jdk.jfr", "formats.pprof", "formats.jfr", "formats.perfetto");
    }
  }

  /** Each method's own amount. */
  private Map<String, Long> pprof(String... arguments) {
    String[] command =
        Stream.concat(
                Stream.of("go", "tool", "pprof", "-top", "-nodefraction=0"), Stream.of(arguments))
            .toArray(String[]::new);
    Map<String, Long> flat = new TreeMap<>();
    Pattern.compile("(?m)^ *(\\d+)(?:ns|B) +\\S+% +\\S+% +\\S+ +\\S+% +(.*)$")
        .matcher(tool(command))
        .results()
        .forEach(row -> flat.put(row.group(2), Long.parseLong(row.group(1))));
    return flat;
  }

  private Profiles timed(String file) {
    Profiles profiles = new Profiles(new Timeline());
    ProfileFiles.readInto(profiles, directory.resolve(file));
    return profiles;
  }

  private static Map<Long, Long> sampleTimes(Profiles profiles) {
    Events events = profiles.timeline().of(profiles.of(Kind.CPU));
    return IntStream.range(0, events.size())
        .boxed()
        .collect(groupingBy(events::start, summingLong(events::count)));
  }

  private static String identity(Row row) {
    return row.thread()
        + "|"
        + row.label()
        + "|"
        + row.frames().stream().map(frame -> frame.method().qualifiedName()).toList();
  }

  private static long count(String part, String text) {
    return Pattern.compile(Pattern.quote(part)).matcher(text).results().count();
  }
}

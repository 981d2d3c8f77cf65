package dev.borescope.internal.report;

import static dev.borescope.internal.report.text.Text.duration;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.timing.CallTimes;
import dev.borescope.internal.model.timing.Timings;
import dev.borescope.internal.report.Wording.Fact;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.text.Parameters;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The figures of each timed method, and what limits them, for every view. Names are raw text. */
public final class TimingTable {
  private static final List<String> HEADINGS =
      List.of("Calls", "Total", "Mean", "p50", "p99", "Max");
  private static final List<String> SAMPLED_HEADINGS = List.of("Calls", "Total", "Per call");

  private static final int SKIPPED_EXAMPLES = 3;

  /** A mean below this many times the probes' cost is mostly, or much, that cost. */
  private static final int CHEAP_FACTOR = 3;

  private static final double NOTABLE_PROBE_SHARE = 0.1;

  private final Timings timings;
  private final Map<String, Long> overloads;
  private final List<Row> rows = new ArrayList<>();

  /**
   * @param name with the parameters' types, if it is overloaded
   * @param sampled whether the calls were only counted, and their total is from CPU samples
   * @param gap why some of its calls are missing; empty if none is
   */
  record Row(String name, Method method, CallTimes times, boolean sampled, String gap) {
    /** One for each heading. */
    List<String> cells() {
      List<String> cells = new ArrayList<>();
      cells.add(String.format(Locale.ROOT, "%,d", times.calls()));
      if (sampled) {
        boolean seen = times.total() > 0 && times.calls() > 0;
        cells.add(seen ? duration(times.total()) : "-");
        cells.add(seen ? duration(Math.max(1, times.total() / times.calls())) : "-");
        return cells;
      }
      cells.add(duration(times.total()));
      for (long nanos :
          new long[] {times.mean(), times.percentile(50), times.percentile(99), times.max()}) {
        cells.add(times.ended() == 0 ? "-" : duration(nanos));
      }
      return cells;
    }

    /** Empty unless some calls had not ended, or were not seen. */
    String remark() {
      if (!gap.isEmpty()) {
        return gap.startsWith("switched off") ? "until switched off" : "some calls only";
      }
      long unfinished = times.calls() - times.ended();
      // Another tool may give the sum of the durations and nothing of each.
      boolean onlySummed = times.ended() == 0 && times.sum() > 0;
      return unfinished > 0 && !sampled && !onlySummed
          ? String.format(Locale.ROOT, "%,d unfinished", unfinished)
          : "";
    }
  }

  TimingTable(Kind kind, Timings timings) {
    this.timings = timings;
    overloads =
        Stream.concat(timings.methods().keySet().stream(), timings.skipped().keySet().stream())
            .distinct()
            .collect(groupingBy(Method::qualifiedName, counting()));
    timings
        .methods()
        .forEach(
            (method, times) ->
                rows.add(
                    new Row(
                        nameOf(method),
                        method,
                        times,
                        isSampled(),
                        timings.skipped().getOrDefault(method, ""))));
    ToLongFunction<Row> rank =
        row -> Kind.CALLS.equals(kind) ? row.times.calls() : row.times.total();
    rows.sort(Comparator.comparingLong(rank).reversed().thenComparing(Row::name));
  }

  /** Whether times come from CPU samples, and not from clocks in the probes. */
  boolean isSampled() {
    return timings.sampledAgentNanos().isPresent();
  }

  String title() {
    return isSampled() ? "Counted methods, with CPU time from samples" : "Timed methods";
  }

  List<String> headings() {
    return isSampled() ? SAMPLED_HEADINGS : HEADINGS;
  }

  /** The greatest first, by calls or by total as the kind has it. */
  List<Row> rows() {
    return rows;
  }

  /** What a reader must see before the figures. */
  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    for (String pattern : timings.unmatchedPatterns()) {
      warnings.add("'" + pattern + "' matched no method of a class that was loaded.");
    }
    if (isSampled() && timings.probeNanos().isPresent()) {
      warnings.add(
          "Some of these recordings have elapsed time and others CPU time, and the two are summed.");
    }
    long probe = timings.probeNanos().orElse(0);
    double probes = (double) probe * rows.stream().mapToLong(row -> row.times.calls()).sum();
    long longest = rows.stream().mapToLong(row -> row.times.total()).max().orElse(0);
    rows.stream()
        .filter(row -> row.times.ended() > 0 && row.times.mean() < CHEAP_FACTOR * probe)
        .max(Comparator.comparingLong(row -> row.times.calls()))
        .filter(row -> probes > NOTABLE_PROBE_SHARE * longest)
        .ifPresent(
            row ->
                warnings.add(
                    "The probes added about "
                        + duration(Math.round(probes))
                        + ", which inflates these times. Leave out short methods, as with '!"
                        + row.method.qualifiedName()
                        + "'."));
    return warnings;
  }

  List<Fact> facts() {
    List<Fact> facts = new ArrayList<>();
    timings
        .probeNanos()
        .ifPresent(
            nanos ->
                facts.add(
                    new Fact(
                        "Probe cost",
                        duration(nanos)
                            + " a call, not subtracted: about half is in the method's time, half in"
                            + " its caller's")));
    if (!isSampled()) {
      facts.add(new Fact("Percentiles", "within 3.2%, of the calls that ended"));
    }
    facts.addAll(limits());
    return facts;
  }

  /** What even a brief report must say. */
  List<Fact> limits() {
    List<Fact> facts = new ArrayList<>();
    if (isSampled()) {
      facts.add(
          new Fact(
              "Counts and times", "calls are exact; times are sampled CPU time, without waiting"));
      facts.add(
          new Fact(
              "Probe cost",
              duration(timings.sampledAgentNanos().orElse(0))
                  + " in the probes and the agent is left out, but short methods still seem slower"
                  + " than they are; --cpu alone gives their true shares"));
    }
    facts.addAll(skipped());
    return facts;
  }

  /** One fact for each reason. */
  private List<Fact> skipped() {
    Map<String, List<String>> byReason = new TreeMap<>();
    timings
        .skipped()
        .forEach(
            (method, reason) ->
                byReason.computeIfAbsent(reason, it -> new ArrayList<>()).add(nameOf(method)));
    List<Fact> facts = new ArrayList<>();
    byReason.forEach(
        (reason, methods) -> {
          List<String> names = methods.stream().distinct().sorted().toList();
          String text = names.stream().limit(SKIPPED_EXAMPLES).collect(joining(", "));
          if (names.size() > SKIPPED_EXAMPLES) {
            text += " and " + (names.size() - SKIPPED_EXAMPLES) + " more that --json lists";
          }
          facts.add(new Fact(isSampled() ? "Not counted" : "Not timed", text + ": " + reason));
        });
    return facts;
  }

  void writeTo(JsonGenerator json) throws IOException {
    json.writeObjectFieldStart("timing");
    if (timings.probeNanos().isPresent()) {
      json.writeNumberField("probeNanos", timings.probeNanos().getAsLong());
    }
    if (isSampled()) {
      json.writeBooleanField("sampled", true);
      json.writeNumberField("leftOutNanos", timings.sampledAgentNanos().orElse(0));
    }
    json.writeArrayFieldStart("methods");
    for (Row row : rows) {
      begin(row.method, json);
      writeTimes(row.times, json);
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeArrayFieldStart("skipped");
    for (Map.Entry<Method, String> entry : timings.skipped().entrySet()) {
      begin(entry.getKey(), json);
      json.writeStringField("reason", entry.getValue());
      json.writeEndObject();
    }
    json.writeEndArray();
    Json.writeTexts("unmatchedPatterns", timings.unmatchedPatterns(), json);
    json.writeEndObject();
  }

  private static void begin(Method method, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", method.qualifiedName());
    json.writeStringField("descriptor", method.descriptor());
  }

  private void writeTimes(CallTimes times, JsonGenerator json) throws IOException {
    json.writeNumberField("calls", times.calls());
    if (!isSampled()) {
      json.writeNumberField("endedCalls", times.ended());
    }
    json.writeNumberField("totalNanos", times.total());
    if (times.ended() > 0) {
      json.writeNumberField("meanNanos", times.mean());
      json.writeNumberField("p50Nanos", times.percentile(50));
      json.writeNumberField("p99Nanos", times.percentile(99));
      json.writeNumberField("maxNanos", times.max());
    }
  }

  private String nameOf(Method method) {
    String name = method.qualifiedName();
    return overloads.getOrDefault(name, 0L) > 1 ? name + Parameters.of(method) : name;
  }
}

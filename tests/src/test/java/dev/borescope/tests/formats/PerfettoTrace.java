package dev.borescope.tests.formats;

import static dev.borescope.tests.formats.TraceProcessor.AND;
import static dev.borescope.tests.formats.TraceProcessor.messages;
import static dev.borescope.tests.formats.TraceProcessor.texts;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A trace as Perfetto's trace processor has it. Reading fails if that counts an error or a loss, or
 * finds a slice left open. Its release 47 is older than tracks' descriptions and events' stacks, so
 * those are read by their field numbers.
 */
final class PerfettoTrace {
  // From perfetto_trace.proto.
  private static final int PACKET = 1;
  private static final int TRACK_EVENT = 11;
  private static final int EVENT_STACK = 56;
  private static final int INTERNED_DATA = 12;
  private static final int STACKS = 7;
  private static final int IID = 1;
  private static final int TRACK_DESCRIPTOR = 60;
  private static final int DESCRIPTION = 14;
  private static final int PROCESS = 3;
  private static final int PROCESS_LABEL = 8;

  private static final String PATHS =
      """
      with recursive path(id, text) as (
        select track.id, coalesce(track.name, thread.name, process.name) from track
          left join thread_track using (id) left join thread using (utid)
          left join process_track using (id) left join process on process.upid = process_track.upid
          where track.parent_id is null
        union all
        select track.id, path.text || '/' || coalesce(track.name, '') from track
          join path on track.parent_id = path.id)
      """;

  final List<String> processLabels = new ArrayList<>();
  final List<Slice> slices = new ArrayList<>();
  final List<Slice> instants = new ArrayList<>();
  final List<String> descriptions = new ArrayList<>();

  /** The values of each, by its name and unit. */
  final Map<String, List<Long>> counters = new HashMap<>();

  /** Each as its thread's name and its innermost function. */
  final List<String> samples = new ArrayList<>();

  /** Its track is named after those above it, with slashes. */
  record Slice(String track, int depth, String name, long nanos, Map<String, String> arguments) {}

  PerfettoTrace(TraceProcessor perfetto, Path file) throws IOException {
    List<List<List<String>>> results =
        perfetto.query(
            file,
            "select name" + AND + "value from stats where value > 0 and severity != 'info'",
            "select arg_set_id"
                + AND
                + "substr(key, 7)"
                + AND
                + "display_value from args where key like 'debug.%'",
            PATHS
                + "select "
                + String.join(AND, "text", "depth", "name", "dur", "arg_set_id")
                + " from slice join path on path.id = track_id order by ts",
            "select name || ' ' || unit"
                + AND
                + "cast(value as int) from counter join counter_track on counter_track.id = track_id order by ts",
            """
            select thread.name || ' ' || frame.name from perf_sample join thread using (utid)
              join stack_profile_callsite site on site.id = callsite_id
              join stack_profile_frame frame on frame.id = frame_id
            """);
    Map<String, Map<String, String>> arguments = new HashMap<>();
    results
        .get(1)
        .forEach(
            row ->
                arguments
                    .computeIfAbsent(row.get(0), absent -> new HashMap<>())
                    .put(row.get(1), row.get(2)));
    for (List<String> row : results.get(2)) {
      long nanos = Long.parseLong(row.get(3));
      assertThat(nanos).isNotNegative();
      (nanos == 0 ? instants : slices)
          .add(
              new Slice(
                  row.get(0),
                  Integer.parseInt(row.get(1)),
                  row.get(2),
                  nanos,
                  arguments.getOrDefault(row.get(4), Map.of())));
    }
    results
        .get(3)
        .forEach(
            row ->
                counters
                    .computeIfAbsent(row.get(0), absent -> new ArrayList<>())
                    .add(Long.valueOf(row.get(1))));
    results.get(4).forEach(row -> samples.add(row.get(0)));

    long eventStacks = readByNumber(UnknownFieldSet.parseFrom(Files.readAllBytes(file)));
    assertThat(results.get(0))
        .isSubsetOf(List.of(List.of("unknown_extension_fields", Long.toString(eventStacks))));
  }

  /** Returns how many events have a stack. */
  private long readByNumber(UnknownFieldSet trace) throws IOException {
    messages(trace, PACKET, TRACK_DESCRIPTOR)
        .forEach(it -> descriptions.addAll(texts(it, DESCRIPTION)));
    messages(trace, PACKET, TRACK_DESCRIPTOR, PROCESS)
        .forEach(it -> processLabels.addAll(texts(it, PROCESS_LABEL)));
    List<Long> used = numbers(messages(trace, PACKET, TRACK_EVENT), EVENT_STACK);
    assertThat(
            Set.copyOf(numbers(messages(trace, PACKET, INTERNED_DATA, STACKS), IID))
                .containsAll(used))
        .isTrue();
    return used.size();
  }

  private static List<Long> numbers(List<UnknownFieldSet> messages, int field) {
    return messages.stream().flatMap(it -> it.getField(field).getVarintList().stream()).toList();
  }
}

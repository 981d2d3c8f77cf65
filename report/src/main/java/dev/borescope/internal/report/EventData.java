package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.RequestLabels;
import dev.borescope.internal.report.text.Terms;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Encodes one profile for the page, where {@code events.js} decodes it: its events if it has times,
 * and else its rows. They are grouped by thread, and each start is a step from the one before.
 */
final class EventData {
  private final Profile profile;
  private final TimelineData timeline;
  private final RequestData requests;
  private final @Nullable Events events;

  /** By event or row. */
  private final int[] threads;

  /** By thread: where its events start in a column, in which they keep their order. */
  private final int[] firstPlaces;

  EventData(Profile profile, TimelineData timeline, RequestData requests) {
    this.requests = requests;
    this.profile = profile;
    this.timeline = timeline;
    Events timed = timeline.eventsOf(profile);
    events = timed;
    threads = new int[timed == null ? profile.rowCount() : timed.size()];
    if (timed == null) {
      int[] ofGroups =
          profile.groups().stream().mapToInt(it -> timeline.threadNamed(it.thread())).toArray();
      Arrays.setAll(threads, row -> ofGroups[profile.group(row)]);
    } else {
      Arrays.setAll(threads, event -> timeline.threadOf(timed.lane(event)));
    }
    firstPlaces = new int[Arrays.stream(threads).max().orElse(0) + 2];
    for (int thread : threads) {
      firstPlaces[thread + 1]++;
    }
    Arrays.parallelPrefix(firstPlaces, Integer::sum);
  }

  void writeFields(StackData stacks, JsonGenerator json) throws IOException {
    int[] setOfGroup = writeLabels(json);
    Events timed = events;
    Map<String, Supplier<Column>> columns = new LinkedHashMap<>();
    columns.put("threads", () -> columnOf(item -> threads[item]));
    columns.put("tips", () -> columnOf(item -> stacks.tipOf(profile.stack(rowOf(item)))));
    columns.put("sets", () -> columnOf(item -> setOfGroup[profile.group(rowOf(item))]));
    columns.put("values", () -> columnOf(timed == null ? profile::value : timed::value));
    if (!Terms.of(profile.kind()).counted().isEmpty()) {
      columns.put("counts", () -> columnOf(timed == null ? profile::count : timed::count));
    }
    if (timed != null) {
      columns.put("steps", () -> stepsOf(timed));
      columns.put("firstStarts", () -> firstStartsOf(timed));
      columns.put("lengths", () -> columnOf(event -> lengthOf(timed, event)));
    }
    if (timed != null && !requests.isEmpty()) {
      columns.put("requests", () -> columnOf(event -> requests.placeOf(timed, event)));
    }
    List<String> packed = columns.values().parallelStream().map(it -> it.get().json()).toList();
    json.writeObjectFieldStart("events");
    int place = 0;
    for (String name : columns.keySet()) {
      json.writeFieldName(name);
      json.writeRawValue(packed.get(place++));
    }
    json.writeEndObject();
  }

  /** The page's name for a key. Classes that were thrown, locked and allocated are not alike. */
  static String nameOf(Kind kind, String key) {
    if (!key.equals(LabelSet.CLASS)) {
      return key;
    }
    return kind.equals(Kind.EXCEPTIONS)
        ? "exception"
        : kind.isMadeWith(Kind.LOCKS) || JvmKinds.includes(kind) ? "lock" : key;
  }

  /**
   * Numbers the distinct sets of the labels that the page shows, and writes each key's values and
   * which of them each set has. Returns the number of each group's set.
   */
  private int[] writeLabels(JsonGenerator json) throws IOException {
    Kind kind = profile.kind();
    Set<String> keys = new LinkedHashSet<>(kind.labelKeys());
    keys.addAll(List.of(kind.labelKey(), RequestLabels.ENDPOINT, DiffPage.SIDE));
    Stream.ofNullable(profile.family().query().by()).forEach(keys::add);
    Map<List<String>, Integer> sets = new LinkedHashMap<>();
    int[] ofGroups =
        profile.groups().stream()
            .map(group -> keys.stream().map(group.labels()::get).toList())
            .mapToInt(values -> sets.computeIfAbsent(values, absent -> sets.size()))
            .toArray();
    json.writeObjectFieldStart("labels");
    int place = 0;
    for (String key : keys) {
      int at = place++;
      Numbering names = new Numbering();
      int[] ofSets = sets.keySet().stream().mapToInt(set -> names.of(set.get(at))).toArray();
      if (!names.texts().stream().allMatch(String::isEmpty)) {
        json.writeObjectFieldStart(Page.shown(nameOf(kind, key)));
        names.writeTo("names", json);
        json.writeFieldName("ofSets");
        json.writeArray(ofSets, 0, ofSets.length);
        json.writeEndObject();
      }
    }
    json.writeEndObject();
    return ofGroups;
  }

  private Column stepsOf(Events timed) {
    int[] latest = new int[firstPlaces.length];
    Arrays.fill(latest, -1);
    return columnOf(
        event -> {
          int before = latest[threads[event]];
          latest[threads[event]] = event;
          return before < 0 ? 0 : startOf(timed, event) - startOf(timed, before);
        });
  }

  private Column firstStartsOf(Events timed) {
    int[] first = new int[firstPlaces.length];
    Arrays.fill(first, -1);
    for (int event = threads.length - 1; event >= 0; event--) {
      first[threads[event]] = event;
    }
    Column starts = new Column();
    Arrays.stream(first).filter(it -> it >= 0).forEach(it -> starts.add(startOf(timed, it)));
    return starts;
  }

  private long startOf(Events timed, int event) {
    return timeline.tickOf(timed.start(event));
  }

  private long lengthOf(Events timed, int event) {
    long nanos = timed.nanos(event);
    return nanos == 0 ? 0 : timeline.tickOf(timed.start(event) + nanos) - startOf(timed, event);
  }

  private int rowOf(int item) {
    return events == null ? item : events.row(item);
  }

  /** The items are read in their own order, since memory is slow to jump about in. */
  private Column columnOf(IntToLongFunction number) {
    long[] numbers = new long[threads.length];
    int[] next = firstPlaces.clone();
    for (int item = 0; item < numbers.length; item++) {
      numbers[next[threads[item]]++] = number.applyAsLong(item);
    }
    Column column = new Column();
    for (long each : numbers) {
      column.add(each);
    }
    return column;
  }
}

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

  /** The events or rows, by thread. */
  private final int[] order;

  private final int[] threads;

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
    order = sortedByThread();
  }

  /** A counting sort, which keeps each thread's events in order. */
  private int[] sortedByThread() {
    int[] next = new int[Arrays.stream(threads).max().orElse(0) + 2];
    for (int thread : threads) {
      next[thread + 1]++;
    }
    Arrays.parallelPrefix(next, Integer::sum);
    int[] sorted = new int[threads.length];
    for (int item = 0; item < threads.length; item++) {
      sorted[next[threads[item]]++] = item;
    }
    return sorted;
  }

  void writeFields(StackData stacks, JsonGenerator json) throws IOException {
    int[] setOfGroup = writeLabels(json);
    Events timed = events;
    json.writeObjectFieldStart("events");
    if (timed != null && !requests.isEmpty()) {
      write("requests", item -> requests.placeOf(timed, item), json);
    }
    write("threads", item -> threads[item], json);
    write("tips", item -> stacks.tipOf(profile.stack(rowOf(item))), json);
    write("sets", item -> setOfGroup[profile.group(rowOf(item))], json);
    write("values", timed == null ? profile::value : timed::value, json);
    if (!Terms.of(profile.kind()).counted().isEmpty()) {
      write("counts", timed == null ? profile::count : timed::count, json);
    }
    if (timed != null) {
      writeTimes(timed, json);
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

  private void writeTimes(Events timed, JsonGenerator json) throws IOException {
    Column steps = new Column();
    Column firstStarts = new Column();
    Column lengths = new Column();
    long previous = 0;
    for (int at = 0; at < order.length; at++) {
      int event = order[at];
      long start = timeline.tickOf(timed.start(event));
      boolean isFirst = at == 0 || threads[event] != threads[order[at - 1]];
      if (isFirst) {
        firstStarts.add(start);
      }
      steps.add(isFirst ? 0 : start - previous);
      previous = start;
      long nanos = timed.nanos(event);
      lengths.add(nanos == 0 ? 0 : timeline.tickOf(timed.start(event) + nanos) - start);
    }
    firstStarts.writeTo("firstStarts", json);
    steps.writeTo("steps", json);
    lengths.writeTo("lengths", json);
  }

  private int rowOf(int item) {
    return events == null ? item : events.row(item);
  }

  private void write(String field, IntToLongFunction number, JsonGenerator json)
      throws IOException {
    // The events are read in their own order, since memory is slow to jump about in.
    long[] numbers = new long[order.length];
    Arrays.setAll(numbers, number);
    Column column = new Column();
    for (int item : order) {
      column.add(numbers[item]);
    }
    column.writeTo(field, json);
  }
}

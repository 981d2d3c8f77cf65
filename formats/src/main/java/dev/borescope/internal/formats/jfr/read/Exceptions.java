package dev.borescope.internal.formats.jfr.read;

import static dev.borescope.internal.formats.jfr.read.ChunkEvents.startOf;
import static dev.borescope.internal.formats.jfr.read.ChunkEvents.textOf;

import dev.borescope.internal.formats.foreign.Import;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.stacks.StackTree;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import jdk.jfr.consumer.RecordedEvent;

/**
 * Reads one chunk's exceptions. Where only some were recorded, they are held until the chunk's end,
 * and then scaled up to the totals that other events give.
 */
final class Exceptions {
  static final String THROW = "jdk.JavaExceptionThrow";

  private final Chunk chunk;
  private final StackTree stacks;
  private final boolean isThrottled;

  private final List<Thrown> throttled = new ArrayList<>();

  /** How many the JVM had made, by time. */
  private final NavigableMap<Long, Long> totals = new TreeMap<>();

  // Datadog's, by class.
  private final Map<String, List<Thrown>> sampled = new LinkedHashMap<>();
  private final Map<String, Long> counted = new LinkedHashMap<>();

  /** The JDK reports and counts an {@link Error} twice: from its constructor, and Throwable's. */
  private record Thrown(Sample sample, boolean isRepeat) {}

  Exceptions(Chunk chunk) {
    this.chunk = chunk;
    stacks = chunk.file().profiles.stacks();
    isThrottled = chunk.settings().isThrottled(THROW);
  }

  void addThrow(RecordedEvent event) {
    Sample sample = chunk.places().sample(Kind.EXCEPTIONS, event, classOf(event));
    boolean isRepeat = stacks.leaf(sample.stack()).method().className().equals("java.lang.Error");
    if (isThrottled) {
      throttled.add(new Thrown(sample, isRepeat));
    } else if (!isRepeat) {
      add(sample, 1);
    }
  }

  void addError(RecordedEvent event) {
    if (!chunk.settings().isOn(THROW) && !chunk.settings().has("datadog.ExceptionSample")) {
      add(chunk.places().sample(Kind.EXCEPTIONS, event, classOf(event)), 1)
          .warnings
          .add("These are only Errors, since " + THROW + " was off.");
    }
  }

  void addTotal(RecordedEvent event) {
    totals.put(startOf(event), event.getLong("throwables"));
  }

  void addSampled(RecordedEvent event) {
    if (chunk.settings().isOn(THROW)) {
      chunk.leftOut().add(Kind.EXCEPTIONS, event, THROW + " has the same exceptions");
      return;
    }
    String type = textOf(event, "type");
    sampled
        .computeIfAbsent(type, absent -> new ArrayList<>())
        .add(new Thrown(chunk.places().sample(Kind.EXCEPTIONS, event, type), false));
  }

  void addCount(RecordedEvent event) {
    counted.merge(textOf(event, "type"), event.getLong("count"), Math::addExact);
  }

  void finish() {
    sampled.forEach((type, some) -> spread(some, counted.getOrDefault(type, 0L)));
    // Each period between two totals has its own scale, or a storm would inflate the quiet times.
    Map<Long, List<Thrown>> periods = new TreeMap<>();
    for (Thrown thrown : throttled) {
      Long start = totals.floorKey(thrown.sample().time());
      periods
          .computeIfAbsent(start == null ? Long.MIN_VALUE : start, absent -> new ArrayList<>())
          .add(thrown);
    }
    periods.forEach(
        (start, some) -> {
          Long before = totals.get(start);
          Map.Entry<Long, Long> after = totals.higherEntry(start);
          spread(some, before == null || after == null ? 0 : after.getValue() - before);
        });
    if (!throttled.isEmpty()) {
      chunk
          .file()
          .part(Kind.EXCEPTIONS)
          .warnings
          .add(
              "JFR kept at most "
                  + chunk.settings().text(THROW, "throttle")
                  + " of the exceptions"
                  + (totals.size() < 2
                      ? ", so counts may be too low."
                      : ". They are scaled up to the JVM's own count, except in a chunk's first and last second."));
    }
  }

  /** Shares a total out evenly. Each stands at least for itself. */
  private void spread(List<Thrown> some, long total) {
    long all = Math.max(total, some.size());
    for (int index = 0; index < some.size(); index++) {
      if (!some.get(index).isRepeat()) {
        add(some.get(index).sample(), all / some.size() + (index < all % some.size() ? 1 : 0));
      }
    }
  }

  private Import.Part add(Sample sample, long count) {
    int made = stacks.beforeConstructors(sample.stack(), sample.label());
    return chunk.add(sample.at(sample.time(), made).worth(count, count));
  }

  private String classOf(RecordedEvent event) {
    return chunk.classOf(event, "thrownClass");
  }
}

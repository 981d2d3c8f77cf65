package dev.borescope.internal.recording.bore;

import static dev.borescope.internal.recording.bore.Definitions.require;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.code.Application;
import dev.borescope.internal.model.timing.Timings;
import dev.borescope.internal.options.Labels;
import dev.borescope.internal.options.values.Durations;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a recording says about itself. A property that is written again takes its last value. */
final class FileProperties {
  private final Map<String, String> values = new HashMap<>();

  /** By the ids of kinds. */
  private final Map<String, Long> intervals = new HashMap<>();

  private Set<String> listedKinds = Set.of();
  long pid;
  long startEpochNanos;
  private long rescuedIntervalNanos;
  private long probeNanos = -1;

  void put(String key, String value) {
    switch (key) {
      case Bore.PID -> pid = number(value);
      case Bore.START -> startEpochNanos = number(value);
      case Bore.TIME_PROBE -> probeNanos = number(value);
      case Bore.RESCUED_INTERVAL -> rescuedIntervalNanos = number(value);
      case Bore.KINDS -> listedKinds = new HashSet<>(List.of(value.split(",", -1)));
      default -> values.put(key, value);
    }
    if (key.endsWith(Bore.INTERVAL_SUFFIX) && !key.startsWith(Labels.PROPERTY_PREFIX)) {
      long nanos = number(value);
      require(nanos > 0 && nanos <= Durations.MAX_INTERVAL_NANOS, "the interval is out of range");
      intervals.put(key.substring(0, key.length() - Bore.INTERVAL_SUFFIX.length()), nanos);
    }
  }

  String get(String key) {
    return values.getOrDefault(key, "");
  }

  Map<String, String> labels() {
    return Labels.among(values);
  }

  /** Zero if it has none. */
  long intervalOf(Kind kind) {
    return intervals.getOrDefault(kind.id(), 0L);
  }

  /** What one rescued CPU sample stands for. Another recording may have wanted it finer. */
  long rescuedInterval() {
    return rescuedIntervalNanos > 0 ? rescuedIntervalNanos : intervalOf(Kind.CPU);
  }

  /** Whether it was recorded, so that having no samples of it means that there were none. */
  boolean has(Kind kind) {
    return listedKinds.contains(kind.id())
        || (intervals.containsKey(kind.id()) && (!kind.equals(Kind.CPU) || wantsCpu()));
  }

  /** False if CPU was sampled only to give counted methods their times. */
  boolean wantsCpu() {
    return listedKinds.contains(Kind.CPU.id()) || !listedKinds.contains(Kind.TIME.id());
  }

  void addTo(Timings timings) {
    timings.addProbeCost(probeNanos);
    for (String key : List.of(Bore.TIME_MATCHED, Bore.TIME_UNMATCHED)) {
      for (String pattern : get(key).split(",", -1)) {
        if (!pattern.isEmpty()) {
          timings.addPattern(pattern, key.equals(Bore.TIME_MATCHED));
        }
      }
    }
  }

  void addTo(Application application) {
    application.addProgram(get(Bore.MAIN_CLASS));
    if (!get(Bore.APP).isEmpty()) {
      application.addRecorded(List.of(get(Bore.APP).split(",", -1)));
    }
  }

  static long number(String value) {
    require(value.matches("\\d{1,19}"), "a property is not a number");
    return Long.parseLong(value);
  }
}

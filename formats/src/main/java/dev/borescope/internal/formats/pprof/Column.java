package dev.borescope.internal.formats.pprof;

import dev.borescope.internal.formats.foreign.ForeignKinds;
import dev.borescope.internal.formats.foreign.KindText;
import dev.borescope.internal.formats.pprof.Tables.ValueType;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a kind's figures are among a sample's values.
 *
 * @param count the index of its count, or -1
 * @param value the index of its value
 * @param scale what turns that value into the kind's unit
 * @param assumed whether the scale is a guess at the interval
 */
record Column(Kind kind, int count, int value, long scale, boolean assumed) {
  private static final Map<String, Long> NANOS =
      Map.of(
          "nanoseconds",
          1L,
          "microseconds",
          1_000L,
          "milliseconds",
          1_000_000L,
          "seconds",
          1_000_000_000L);

  /** The names that async-profiler, Pyroscope and Google's Java agents use. */
  private static final Map<String, Kind> OTHER_NAMES =
      Map.of(
          "allocations", Kind.ALLOC,
          "alloc_in_new_tlab_bytes", Kind.ALLOC,
          "alloc_outside_tlab_bytes", Kind.ALLOC,
          "alloc_sample_bytes", Kind.ALLOC,
          "alloc_size", Kind.ALLOC,
          "malloc_bytes", ForeignKinds.MALLOC,
          "locks", Kind.LOCKS,
          "space", Kind.LIVE);

  /** A part of all allocation, which the other part adds to. */
  private static final String TLAB = "_tlab_";

  /**
   * Finds the kinds that a file has.
   *
   * @param asked what to take samples as, where the file does not say
   */
  static List<Column> of(Tables tables, boolean fromAsyncProfiler, @Nullable Kind asked)
      throws IOException {
    List<ValueType> types = tables.sampleTypes();
    List<Column> columns = new ArrayList<>();
    List<String> described =
        tables.comments().stream().filter(it -> it.startsWith(Pprof.KIND)).distinct().toList();
    List<Kind> kinds =
        described.isEmpty()
            ? Stream.concat(Kind.BUILT_IN.stream(), Stream.of(ForeignKinds.MALLOC)).toList()
            : described.stream()
                .map(it -> KindText.parse(it.substring(Pprof.KIND.length())))
                .filter(Objects::nonNull)
                .toList();
    for (Kind kind : kinds) {
      // async-profiler calls samples of any kind "cpu", and with --total "nanoseconds" too.
      if (!fromAsyncProfiler || !Kind.CPU.equals(kind)) {
        columns.addAll(find(kind, types, asked));
      }
    }
    int samples = indexOf(fromAsyncProfiler ? "cpu" : "samples", types);
    if (columns.isEmpty() && samples >= 0) {
      long interval = intervalOf(tables);
      long scale = interval > 0 ? interval : Source.ASSUMED_INTERVAL_NANOS;
      Kind kind = Kind.WALL.equals(asked) ? Kind.WALL : Kind.CPU;
      columns.add(new Column(kind, samples, samples, scale, interval == 0));
    }
    return columns;
  }

  /** Zero if the file's period is not a time. */
  static long intervalOf(Tables tables) throws IOException {
    return Math.multiplyExact(
        Math.max(0, tables.period), NANOS.getOrDefault(tables.periodUnit(), 0L));
  }

  private static List<Column> find(Kind kind, List<ValueType> types, @Nullable Kind asked) {
    Pprof.Types own = Pprof.typesOf(kind);
    List<Column> found = new ArrayList<>();
    for (int index = 0; index < types.size(); index++) {
      ValueType type = types.get(index);
      // async-profiler's live objects are "allocations" too.
      Kind named = OTHER_NAMES.get(type.type());
      named = type.type().equals("allocations") && Kind.LIVE.equals(asked) ? asked : named;
      long scale =
          kind.unit() == Kind.Unit.NANOS
              ? NANOS.getOrDefault(type.unit(), 0L)
              : type.unit().equals(Pprof.unitOf(kind)) ? 1 : 0;
      if (scale > 0 && (type.type().equals(own.value()) || kind.equals(named))) {
        int count =
            indexOf(
                type.type().endsWith("_bytes")
                    ? type.type().replace("_bytes", "_objects")
                    : own.count(),
                types);
        if (found.isEmpty()
            || (found.size() == 1 && found.get(0).isOfTlabs(types) && type.type().contains(TLAB))) {
          found.add(new Column(kind, count, index, scale, false));
        }
      }
    }
    return found;
  }

  boolean isOfTlabs(List<ValueType> types) {
    return types.get(value).type().contains(TLAB);
  }

  private static int indexOf(String type, List<ValueType> types) {
    return types.stream().map(ValueType::type).toList().indexOf(type);
  }
}

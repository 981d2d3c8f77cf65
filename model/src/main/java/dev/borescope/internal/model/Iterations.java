package dev.borescope.internal.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * When one JVM ran JMH's iterations. Samples get labels by their times, and only those of measured
 * iterations are kept, unless the query asks about {@link #ITERATION}. A level is left as it is,
 * since a later change must cancel an earlier one. Times are nanoseconds since 1970.
 */
public final class Iterations {
  // The keys of labels.
  public static final String BENCHMARK = "benchmark";
  public static final String PARAMS = "params";
  public static final String ITERATION = "iteration";

  // Values of the last. The third is "warmup".
  public static final String NONE = "none";
  private static final String MEASUREMENT = "measurement";

  private static final List<String> KEYS = List.of(ITERATION, BENCHMARK, PARAMS);

  private final LabelQuery query;
  private final boolean keepsAll;

  /** Each holds until the next. */
  private final NavigableMap<Long, LabelSet> marks = new TreeMap<>();

  Iterations(LabelQuery query) {
    this.query = query;
    keepsAll = query.asksFor(ITERATION);
  }

  /** Takes the type, benchmark and parameters, separated by spaces. The last two may be absent. */
  public void mark(long time, String text) {
    String[] values = text.split(" ", KEYS.size());
    LabelSet labels = LabelSet.EMPTY;
    for (int at = 0; at < values.length; at++) {
      labels = labels.with(KEYS.get(at), values[at]);
    }
    marks.put(time, labels);
  }

  /** Whether what happened at a time is wanted, for what has no labels, as a pause has none. */
  public boolean keeps(long time) {
    LabelSet mark = labelsAt(time);
    return mark.isEmpty()
        || (keeps(mark)
            && KEYS.stream()
                .allMatch(key -> query.where().getOrDefault(key, any -> true).test(mark.get(key))));
  }

  /** Narrows a source to the time from the first iteration that is kept to the last. */
  public Source narrow(Kind kind, Source source) {
    if (marks.isEmpty() || kind.shape() == Kind.Shape.LEVEL) {
      return source;
    }
    long start = source.startNanos();
    long end = start + source.durationNanos();
    long from = end;
    long to = start;
    for (long time = start; time < end; time = nextMark(time)) {
      if (keeps(time)) {
        from = Math.min(from, time);
        to = Math.min(end, nextMark(time));
      }
    }
    List<String> warnings = new ArrayList<>(source.warnings());
    if (!keepsAll) {
      warnings.add("JMH's warm-up is left out; --where iteration=warmup shows it.");
    }
    return source.part(
        source.start().plusNanos(from < to ? from - start : 0),
        Math.max(0, to - from),
        source.samples(),
        source.walks(),
        warnings);
  }

  boolean appliesTo(Sample sample) {
    return !marks.isEmpty()
        && sample.time() != Sample.NO_TIME
        && sample.kind().shape() != Kind.Shape.LEVEL;
  }

  /** What is kept of a sample, with its labels. A state is cut wherever a mark falls in it. */
  List<Sample> partsOf(Sample sample) {
    boolean isCut = sample.kind().shape() == Kind.Shape.STATE && sample.nanos() > 0;
    long end = Math.addExact(sample.time(), sample.nanos());
    List<Sample> parts = new ArrayList<>();
    long from = sample.time();
    do {
      long to = isCut ? Math.min(end, nextMark(from)) : end;
      LabelSet mark = labelsAt(from);
      Sample part = isCut ? cut(sample, from, to) : sample;
      if (keeps(mark) && (!isCut || part.value() > 0)) {
        parts.add(part.with(joined(part.labels(), mark)));
      }
      from = to;
    } while (from < end);
    return parts;
  }

  private static Sample cut(Sample state, long from, long to) {
    double before = (double) (from - state.time()) / state.nanos();
    double upTo = (double) (to - state.time()) / state.nanos();
    long count = Math.round(upTo * state.count()) - Math.round(before * state.count());
    long value =
        state.kind().hasInterval()
            ? count * (state.value() / Math.max(1, state.count()))
            : Math.round(upTo * state.value()) - Math.round(before * state.value());
    return state.at(from, state.stack()).lasting(to - from).worth(count, value);
  }

  private static LabelSet joined(LabelSet own, LabelSet mark) {
    if (own.isEmpty()) {
      return mark;
    }
    List<LabelSet.Label> all = new ArrayList<>(own.labels());
    all.addAll(mark.labels());
    return LabelSet.of(all);
  }

  private boolean keeps(LabelSet mark) {
    return keepsAll || mark.isEmpty() || mark.get(ITERATION).equals(MEASUREMENT);
  }

  private LabelSet labelsAt(long time) {
    Map.Entry<Long, LabelSet> mark = marks.floorEntry(time);
    return mark == null ? LabelSet.EMPTY : mark.getValue();
  }

  private long nextMark(long time) {
    Long next = marks.higherKey(time);
    return next == null ? Long.MAX_VALUE : next;
  }
}

package dev.borescope.internal.model;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What is asked of labels while files are read. A key is looked for among a sample's labels, then
 * as {@link #THREAD}, {@link Span#TRACE} or {@link Span#SPAN}, then among its recording's labels.
 *
 * @param where a sample is kept if each key has a value that passes its test. With no value, the
 *     empty one is tested
 * @param by a key whose value becomes a label of each sample, wherever it was found
 * @param keepsEveryValue for a conversion, which must lose no label. Memory then grows with values
 */
public record LabelQuery(
    Map<String, Predicate<String>> where, @Nullable String by, boolean keepsEveryValue) {
  public static final String THREAD = "thread";

  public static final LabelQuery NONE = new LabelQuery(Map.of(), null, false);

  /** Whether the answer can differ between samples of one thread and one set of labels. */
  boolean readsSpans() {
    return asksFor(Span.TRACE) || asksFor(Span.SPAN);
  }

  boolean isEmpty() {
    return where.isEmpty() && by == null;
  }

  /** For what has no labels of its own, as a traced call has none. */
  public boolean keeps(String thread, Map<String, String> recording) {
    return keeps(Sample.of(Kind.CALLS, Sample.NO_TIME, thread, 0, "", 1, 1), recording);
  }

  boolean keeps(Sample sample, Map<String, String> recording) {
    return where.entrySet().stream()
        .allMatch(it -> valuesOf(it.getKey(), sample, recording).stream().anyMatch(it.getValue()));
  }

  LabelSet labelsOf(Sample sample, Map<String, String> recording) {
    return by == null || !sample.labels().get(by).isEmpty()
        ? sample.labels()
        : sample.labels().with(by, valuesOf(by, sample, recording).get(0));
  }

  boolean asksFor(String key) {
    return key.equals(by) || where.containsKey(key);
  }

  private static List<String> valuesOf(String key, Sample sample, Map<String, String> recording) {
    List<String> own =
        sample.labels().labels().stream()
            .filter(label -> label.key().equals(key))
            .map(LabelSet.Label::value)
            .toList();
    Span span = sample.span();
    if (!own.isEmpty()) {
      return own;
    } else if (key.equals(THREAD)) {
      return List.of(sample.thread().name());
    } else if (span != null && key.equals(Span.TRACE)) {
      return List.of(span.traceText());
    } else if (span != null && key.equals(Span.SPAN)) {
      return List.of(span.spanText());
    }
    return List.of(recording.getOrDefault(key, ""));
  }
}

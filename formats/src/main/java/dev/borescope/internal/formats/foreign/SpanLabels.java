package dev.borescope.internal.formats.foreign;

import dev.borescope.internal.model.LabelQuery;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A span as two labels, under the keys that Pyroscope knows, for formats that have no spans. */
public final class SpanLabels {
  private static final String TRACE = "trace_id";
  private static final String SPAN = "span_id";

  public static final List<String> KEYS = List.of(TRACE, SPAN);

  private SpanLabels() {}

  /** Labels that have the ids already stay as they are. */
  public static LabelSet with(LabelSet labels, @Nullable Span span) {
    return span == null || span.equals(spanIn(labels))
        ? labels
        : labels.with(TRACE, span.traceText()).with(SPAN, span.spanText());
  }

  /** The labels would make sums grow with requests, so they stay only if the query wants them. */
  static Sample read(Sample it, LabelQuery query) {
    Span span = spanIn(it.labels());
    if (span == null) {
      return it;
    }
    LabelSet labels = it.labels();
    for (String key : KEYS) {
      if (!query.keepsEveryValue() && !key.equals(query.by()) && !query.where().containsKey(key)) {
        labels = labels.with(key, "");
      }
    }
    return new Sample(
        it.kind(),
        it.time(),
        it.nanos(),
        it.thread(),
        it.stack(),
        labels,
        span,
        it.count(),
        it.value());
  }

  public static @Nullable Span spanIn(LabelSet labels) {
    String trace = labels.get(TRACE);
    Span span = trace.isEmpty() ? null : Span.parse(trace, labels.get(SPAN));
    return span == null || span.equals(new Span(0, 0, 0)) ? null : span;
  }
}

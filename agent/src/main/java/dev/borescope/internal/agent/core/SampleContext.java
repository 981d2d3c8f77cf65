package dev.borescope.internal.agent.core;

import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.RequestLabels;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.Span;
import dev.borescope.internal.recording.bore.RawContext;
import org.jspecify.annotations.Nullable;

/**
 * What a thread was working for when it was sampled.
 *
 * @param endpoint empty if it had only a span
 * @param request as {@link Sample#request}
 * @param isInCall whether it was in a statement or in I/O, whose time is measured already
 */
public record SampleContext(String endpoint, long request, @Nullable Span span, boolean isInCall) {
  /** The recorder that knows. It is called on the feed's thread. */
  public interface Source {
    @Nullable SampleContext of(Thread thread);

    SampleContext of(RawContext raw);

    /** Hears of a sample that began at this {@link System#nanoTime}. It throws nothing. */
    void written(Sample sample, @Nullable SampleContext context, long nanoTime);
  }

  Sample mark(Sample it) {
    LabelSet labels = it.labels().with(RequestLabels.ENDPOINT, endpoint);
    return new Sample(
        it.kind(),
        it.time(),
        it.nanos(),
        it.thread(),
        it.stack(),
        labels,
        span,
        it.count(),
        it.value(),
        request);
  }

  /** Whether the two mark a sample alike. A record's own would cost an invokedynamic. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SampleContext it
        && request == it.request
        && endpoint.equals(it.endpoint)
        && spanId() == it.spanId();
  }

  @Override
  public int hashCode() {
    return Long.hashCode(request);
  }

  private long spanId() {
    return span == null ? 0 : span.spanId();
  }
}

package dev.borescope.internal.report.top;

import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Recent;
import dev.borescope.internal.model.RequestLabels;
import dev.borescope.internal.model.Sample;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * An endpoint's requests of the last seconds.
 *
 * @param longestNanos the mean of the slowest group of about equally long ones
 * @param longOpen those that have not ended, and are older than a second
 */
public record EndpointRow(
    String name,
    double perSecond,
    double errorsPerSecond,
    long meanNanos,
    long longestNanos,
    long longOpen,
    double cores) {

  private static final class Sum {
    double count;
    double errors;
    double nanos;
    long longest;
    long open;
    long cpuNanos;
  }

  /** How many of its requests are in progress, on average. */
  double load() {
    return perSecond * meanNanos / 1e9 + longOpen;
  }

  /** Those with the most requests in progress come first. */
  static List<EndpointRow> allOf(Recent recent) {
    long to = recent.now() - (recent.hasEnded() ? 0 : Recent.REQUEST_DELAY_NANOS);
    long from = Math.max(recent.start(), to - Recent.WINDOW_NANOS);
    Map<String, Sum> sums = new HashMap<>();
    for (Sample sample : recent.samples()) {
      double part = sample.kind().equals(Kind.REQUESTS) ? partWithin(sample, from, to) : 0;
      if (part > 0 && sample.count() > 0) {
        Sum sum = sums.computeIfAbsent(sample.label(), name -> new Sum());
        sum.count += part * sample.count();
        sum.errors +=
            sample.labels().get(RequestLabels.OUTCOME).isEmpty() ? 0 : part * sample.count();
        sum.nanos += part * sample.value();
        sum.longest = Math.max(sum.longest, sample.value() / sample.count());
      }
    }
    for (Sample sample : recent.inWindow(Kind.CPU)) {
      String endpoint = sample.labels().get(RequestLabels.ENDPOINT);
      if (!endpoint.isEmpty()) {
        sums.computeIfAbsent(endpoint, name -> new Sum()).cpuNanos += sample.value();
      }
    }
    recent
        .longRequests()
        .forEach(
            (endpoint, count) -> {
              if (count > 0) {
                sums.computeIfAbsent(endpoint, name -> new Sum()).open = count;
              }
            });
    double seconds = (to - from) / 1e9;
    return sums.entrySet().stream()
        .map(it -> of(it.getKey(), it.getValue(), seconds, recent.windowNanos()))
        .sorted(
            Comparator.comparingDouble(EndpointRow::load)
                .reversed()
                .thenComparing(EndpointRow::name))
        .toList();
  }

  /** A single request counts when it ends. A sum of many is spread over its period. */
  private static double partWithin(Sample sample, long from, long to) {
    long end = sample.time() + sample.nanos();
    if (sample.request() != 0) {
      return end > from && end <= to ? 1 : 0;
    }
    return Events.partWithin(sample.time(), sample.nanos(), from, to);
  }

  private static EndpointRow of(String name, Sum sum, double seconds, long cpuWindowNanos) {
    return new EndpointRow(
        name,
        Snapshot.shareOf(sum.count, seconds),
        Snapshot.shareOf(sum.errors, seconds),
        Math.round(Snapshot.shareOf(sum.nanos, sum.count)),
        sum.longest,
        sum.open,
        Snapshot.shareOf((double) sum.cpuNanos, (double) cpuWindowNanos));
  }
}

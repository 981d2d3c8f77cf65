package dev.borescope.internal.report.findings;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.report.requests.Part;
import dev.borescope.internal.report.requests.RequestFigures;
import dev.borescope.internal.report.requests.RequestFigures.Endpoint;
import dev.borescope.internal.report.requests.SlowRequest;
import dev.borescope.internal.report.requests.Sum;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds the endpoints that take the most time, and the requests that do not end. */
final class RequestRules {
  private static final int ENDPOINTS = 2;
  private static final long SLOW_NANOS = 10_000_000;
  private static final long STUCK_NANOS = 2_000_000_000;

  private RequestRules() {}

  static List<Finding> find(RequestFigures figures, List<SlowRequest> slowest) {
    List<Finding> found = new ArrayList<>();
    double total =
        figures.endpoints().stream().mapToDouble(it -> it.nanos() + it.open().value()).sum();
    figures.endpoints().stream()
        .filter(
            it ->
                figures.hasParts()
                    && it.hasPercentiles()
                    && it.times().percentile(50) >= SLOW_NANOS)
        .limit(ENDPOINTS)
        .forEach(it -> found.add(slow(it, figures, total)));
    slowest.stream()
        .filter(it -> it.isOpen() && it.nanos() >= Math.max(STUCK_NANOS, 5 * it.medianNanos()))
        .findFirst()
        .ifPresent(it -> found.add(stuck(it, figures, total)));
    return found;
  }

  private static Finding slow(Endpoint endpoint, RequestFigures figures, double total) {
    Part most = endpoint.split().largest();
    String text =
        endpoint.name()
            + " takes "
            + Text.duration(endpoint.nanos() / endpoint.count())
            + " on average, and spends "
            + endpoint.split().words(most)
            + ".";
    List<String> evidence =
        Stream.of(
                figures.detail(endpoint, most),
                Text.count(endpoint.count(), "request")
                    + ", with a median of "
                    + Text.duration(endpoint.times().percentile(50))
                    + " and a maximum of "
                    + Text.duration(endpoint.times().max())
                    + ".")
            .filter(it -> !it.isEmpty())
            .toList();
    return new Finding(
        "endpoint",
        0.5 + endpoint.nanos() / total / 2,
        text,
        evidence,
        Kind.REQUESTS,
        "",
        endpoint.name());
  }

  private static Finding stuck(SlowRequest oldest, RequestFigures figures, double total) {
    Sum open = requireNonNull(figures.endpoint(oldest.endpoint())).open();
    String text =
        oldest.endpoint()
            + " had "
            + Text.count(open.count(), "request")
            + " still open, "
            + (open.count() > 1 ? "the oldest " : "")
            + "after "
            + Text.duration(oldest.nanos())
            + ".";
    return new Finding(
        "open-request",
        0.5 + open.value() / total / 2,
        text,
        List.of(oldest.reason()),
        Kind.OPEN,
        "",
        oldest.endpoint());
  }
}

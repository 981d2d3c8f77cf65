package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.requests.RequestFigures;
import dev.borescope.internal.report.requests.SlowRequest;
import dev.borescope.internal.report.text.Text;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds slow endpoints, and requests that do not end, for which no other rule has a cause. */
final class EndpointRules {
  private static final int ENDPOINTS = 2;
  private static final long SLOW_NANOS = 100_000_000;
  private static final long POLL_NANOS = 1_000_000_000;
  private static final long STUCK_NANOS = 2_000_000_000;

  private final Scene scene;
  private final RequestFigures figures;

  EndpointRules(Scene scene, RequestFigures figures) {
    this.scene = scene;
    this.figures = figures;
  }

  List<Cause> find(List<SlowRequest> slowest) {
    Stream<Cause> slow =
        figures.endpoints().stream()
            .filter(
                it ->
                    figures.hasParts()
                        && it.hasPercentiles()
                        && it.times().percentile(50) >= SLOW_NANOS
                        && scene.requestsOf(it.name()).count() > 2
                        && !awaitsEvent(it))
            .limit(ENDPOINTS)
            .map(this::slow);
    Stream<Cause> stuck =
        slowest.stream()
            .filter(
                it ->
                    it.isOpen()
                        && !awaitsEvent(Objects.requireNonNull(figures.endpoint(it.endpoint())))
                        && it.nanos() >= Math.max(STUCK_NANOS, 5 * it.medianNanos()))
            .limit(1)
            .map(this::stuck);
    return Stream.concat(slow, stuck).toList();
  }

  /** The slow endpoints that are no finding for that reason. */
  List<String> polls() {
    return figures.endpoints().stream()
        .filter(it -> it.nanos() + it.open().value() >= POLL_NANOS * Math.max(1, it.count()))
        .limit(ENDPOINTS)
        .filter(this::awaitsEvent)
        .map(RequestFigures.Endpoint::name)
        .toList();
  }

  /** As a long poll or a stream does, on a thread or on none. */
  private boolean awaitsEvent(RequestFigures.Endpoint endpoint) {
    Amounts own = scene.of(Kind.WALL).where(part -> part.endpoint().equals(endpoint.name()));
    boolean hasNoThread =
        10 * own.value() < endpoint.nanos() + endpoint.open().value()
            && (endpoint.count() == 0 || Kind.WALL.equals(endpoint.split().largest().kind));
    return scene.has(Kind.WALL)
        && (scene.isLongPoll(own)
            || (hasNoThread
                && (endpoint.count() == 0 || endpoint.times().percentile(50) >= POLL_NANOS)));
  }

  private Cause slow(RequestFigures.Endpoint endpoint) {
    var most = endpoint.split().largest();
    String text =
        endpoint.name()
            + " takes "
            + Text.duration(endpoint.nanos() / endpoint.count())
            + " on average, and spends "
            + endpoint.split().words(most)
            + ".";
    return of(Type.ENDPOINT, endpoint.name(), scene.requestsOf(endpoint.name()).value(), text)
        .say(figures.detail(endpoint, most))
        .say(
            Text.count(endpoint.count(), "request")
                + ", with a median of "
                + Text.duration(endpoint.times().percentile(50))
                + " and a maximum of "
                + Text.duration(endpoint.times().max())
                + ".")
        .shownBy(Kind.REQUESTS, endpoint.name());
  }

  private Cause stuck(SlowRequest oldest) {
    Amounts open = Objects.requireNonNull(figures.endpoint(oldest.endpoint())).open();
    String text =
        oldest.endpoint()
            + " had "
            + Text.count(open.count(), "request")
            + " still open, "
            + (open.count() > 1 ? "the oldest " : "")
            + "after "
            + Text.duration(oldest.nanos())
            + ".";
    return of(Type.OPEN_REQUEST, oldest.endpoint(), open.value(), text)
        .say(oldest.reason())
        .shownBy(Kind.OPEN, oldest.endpoint());
  }

  private Cause of(Type type, String endpoint, long nanos, String text) {
    Amounts own =
        scene
            .of(scene.has(Kind.WALL) ? Kind.WALL : Kind.CPU)
            .where(part -> part.endpoint().equals(endpoint));
    Cause cause = new Cause(type, nanos, text, own, scene.siteOf(own)).of(endpoint);
    cause.isHeldBy =
        other ->
            !other.is(Type.ENDPOINT, Type.OPEN_REQUEST)
                && !other.isForecast
                && (other.weighsOn(endpoint, Math.min(nanos, Math.max(1, own.value())))
                    || other.isIn(cause.site.method));
    return cause;
  }
}

package dev.borescope.internal.report.requests;

import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.RequestLabels;
import dev.borescope.internal.model.Span;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Places;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks the requests that are worth explaining, and joins their samples by their numbers. */
public final class SlowRequests {
  private static final int LISTED = 30;
  private static final int LISTED_OF_ONE_ENDPOINT = 5;
  private static final int ITEMS = 3;
  private static final int LEAST_FOR_MEDIAN = 3;
  private static final List<Kind> SHOWN =
      List.of(Kind.SQL, Kind.IO, Kind.QUEUE, Kind.LOCKS, Kind.CPU, Kind.WALL, Kind.ALLOC);

  private final RequestFigures figures;
  private final Timeline timeline;
  private final RequestEvents belonging;

  private record Picked(
      long number,
      LabelSet labels,
      int lane,
      long start,
      long nanos,
      boolean isOpen,
      @Nullable Span span,
      Map<Kind, Amounts> sums) {
    String endpoint() {
      return labels.get(RequestLabels.ENDPOINT);
    }
  }

  private SlowRequests(RequestFigures figures, Timeline timeline) {
    this.figures = figures;
    this.timeline = timeline;
    belonging = new RequestEvents(figures.profiles);
  }

  /** The slowest first. There are none unless the profiles have a timeline. */
  public static List<SlowRequest> of(RequestFigures figures) {
    Timeline timeline = figures.profiles.timeline();
    return timeline == null ? List.of() : new SlowRequests(figures, timeline).find();
  }

  private List<SlowRequest> find() {
    Map<String, Integer> perEndpoint = new HashMap<>();

    List<Picked> picked =
        candidates().stream()
            .sorted(Comparator.comparingLong(it -> -it.nanos))
            .filter(
                it -> perEndpoint.merge(it.endpoint(), 1, Integer::sum) <= LISTED_OF_ONE_ENDPOINT)
            .limit(LISTED)
            .toList();
    Map<Long, List<Picked>> byNumber =
        picked.stream().collect(Collectors.groupingBy(it -> it.number));
    for (Kind kind : Stream.concat(SHOWN.stream(), Stream.of(Kind.PARTS)).toList()) {
      Profile profile = figures.profiles.of(kind);
      Events events = timeline.of(profile);
      for (int event = 0; event < events.size(); event++) {
        for (Picked request : byNumber.getOrDefault(events.request(event), List.of())) {
          add(profile, events, event, request);
        }
      }
    }
    return picked.stream().map(this::explain).toList();
  }

  private List<Picked> candidates() {
    List<Picked> all = new ArrayList<>();
    // An age stands unless it is taken back. A merge takes back all of a file, even its take-backs.
    Map<List<Object>, Integer> balances = new HashMap<>();
    Map<List<Object>, Picked> open = new LinkedHashMap<>();
    for (Kind kind : List.of(Kind.REQUESTS, Kind.OPEN)) {
      Profile profile = figures.profiles.of(kind);
      Events events = timeline.of(profile);
      boolean isOpen = kind.equals(Kind.OPEN);
      for (int event = 0; event < events.size(); event++) {
        long nanos = events.value(event);
        if (events.request(event) == 0) {
          continue;
        }
        List<Object> key = List.of(events.lane(event), events.request(event), Math.abs(nanos));
        Picked request =
            new Picked(
                events.request(event),
                profile.labels(events.row(event)),
                events.lane(event),
                events.start(event) - (isOpen ? nanos : 0),
                nanos,
                isOpen,
                events.span(event),
                new HashMap<>());
        if (!isOpen) {
          all.add(request);
        } else if (balances.merge(key, Long.signum(nanos), Integer::sum) > 0) {
          open.putIfAbsent(key, request);
        } else {
          open.remove(key);
        }
      }
    }
    all.addAll(open.values());
    return all;
  }

  private void add(Profile profile, Events events, int event, Picked request) {
    Timeline.Lane lane = timeline.lanes().get(request.lane);
    double part = belonging.partOf(events, event, lane, request.start, request.nanos);
    if (part > 0) {
      request
          .sums
          .computeIfAbsent(profile.kind(), absent -> new Amounts())
          .addCalls(
              Amounts.Part.of(
                  profile,
                  events.row(event),
                  Math.round(part * events.value(event)),
                  Math.round(part * events.count(event))));
    }
  }

  private SlowRequest explain(Picked request) {
    Split split =
        request.isOpen
            ? splitSoFar(request)
            : RequestFigures.splitOf(request.nanos, sumOf(request, Kind.PARTS));
    Part most = split.largest();
    String detail =
        most.kind == null ? "" : Details.of(most, sumOf(request, most.kind), 1, figures);
    RequestFigures.Endpoint endpoint = figures.endpoint(request.endpoint());
    return new SlowRequest(
        request.endpoint(),
        request.number,
        timeline.lanes().get(request.lane),
        request.start,
        request.nanos,
        request.isOpen,
        request.labels.get(RequestLabels.OUTCOME).equals(RequestLabels.FAILED),
        request.span == null ? "" : request.span.traceText(),
        endpoint == null || endpoint.times().ended() < LEAST_FOR_MEDIAN
            ? 0
            : endpoint.times().percentile(50),
        split,
        SHOWN.stream()
            .filter(request.sums::containsKey)
            .map(kind -> section(kind, sumOf(request, kind)))
            .toList(),
        ("It spent " + split.words(most) + ". " + detail).strip());
  }

  /** Its parts are written as it ends. A statement's own I/O lies inside that statement. */
  private static Split splitSoFar(Picked request) {
    Map<String, Long> parts = new HashMap<>();
    for (Part part : Part.values()) {
      parts.put(part.id, part.kind == null ? 0 : sumOf(request, part.kind).value());
    }
    parts.put(
        Part.DOWNSTREAM.id,
        Math.max(0, sumOf(request, Kind.IO).value() - sumOf(request, Kind.SQL).value()));
    return new Split(request.nanos, parts);
  }

  private SlowRequest.Section section(Kind kind, Amounts sum) {
    Places places = figures.places;
    String key = kind.labelKey();
    boolean byLine = !kind.isMadeWith(Kind.REQUESTS);
    List<SlowRequest.Item> items =
        sum
            .by(row -> row.labels().get(key) + '\0' + (byLine ? places.line(row.stack()) : ""))
            .stream()
            .limit(ITEMS)
            .map(
                it ->
                    new SlowRequest.Item(
                        it.byLabel(key).get(0).name, it.line(places), it.value(), it.count()))
            .toList();
    return new SlowRequest.Section(kind, sum.value(), sum.count(), items);
  }

  private static Amounts sumOf(Picked request, Kind kind) {
    return request.sums.getOrDefault(kind, new Amounts());
  }
}

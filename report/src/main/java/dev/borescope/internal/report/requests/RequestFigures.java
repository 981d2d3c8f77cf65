package dev.borescope.internal.report.requests;

import static dev.borescope.internal.model.RequestLabels.ENDPOINT;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.RequestLabels;
import dev.borescope.internal.model.timing.CallTimes;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Places;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What some recordings say of endpoints, statements, peers and pools. Names are raw text. */
public final class RequestFigures {
  /** The kinds that have tables of their own. */
  public static final List<Kind> KINDS = List.of(Kind.REQUESTS, Kind.SQL, Kind.IO, Kind.QUEUE);

  private static final Amounts NOTHING = new Amounts();

  /**
   * One endpoint.
   *
   * @param times of the requests that ended
   * @param open those that had not, and their ages
   */
  public record Endpoint(
      String name,
      CallTimes times,
      long count,
      long nanos,
      long errors,
      Amounts open,
      Split split) {
    /** False if it comes from a format that has only sums. */
    public boolean hasPercentiles() {
      return count > 0 && times.ended() == count;
    }

    String percentile(double percent) {
      return hasPercentiles() ? Text.duration(times.percentile(percent)) : "-";
    }
  }

  /**
   * One endpoint's part in a resource.
   *
   * @param endpoint empty for what was done for no request
   * @param perRequest the count for each of its requests; zero if it has none
   * @param line empty if no stack was taken
   */
  public record Use(String endpoint, long count, long nanos, double perRequest, String line) {}

  /**
   * A statement, a peer or a pool. Lists start with the most time.
   *
   * @param holders for a pool, what had its threads or connections
   */
  public record Resource(
      String name,
      long count,
      long nanos,
      List<Use> uses,
      long bytesRead,
      long bytesWritten,
      boolean hasConnections,
      List<Use> holders) {
    /** That of the endpoint with the most time; zero if no request used it. */
    public double perRequest() {
      return uses.stream().mapToDouble(Use::perRequest).filter(it -> it > 0).findFirst().orElse(0);
    }
  }

  final Profiles profiles;
  final Places places;
  private final Map<String, Endpoint> endpoints = new LinkedHashMap<>();

  public RequestFigures(Profiles profiles, Places places) {
    this.profiles = profiles;
    this.places = places;
    Profile requests = profiles.of(Kind.REQUESTS);
    Map<String, CallTimes> times = new HashMap<>();
    List<Profile.Group> groups = requests.groups();
    for (int group = 0; group < groups.size(); group++) {
      times
          .computeIfAbsent(groups.get(group).labels().get(ENDPOINT), absent -> new CallTimes())
          .add(requests.durations(group));
    }
    Map<String, Amounts> ended = Amounts.ofCalls(requests).indexByLabel(ENDPOINT);
    Map<String, Amounts> open = Amounts.ofCalls(profiles.of(Kind.OPEN)).indexByLabel(ENDPOINT);
    Map<String, Amounts> parts = Amounts.ofCalls(profiles.of(Kind.PARTS)).indexByLabel(ENDPOINT);
    Stream.concat(ended.keySet().stream(), open.keySet().stream())
        .distinct()
        .map(
            name -> {
              Amounts own = ended.getOrDefault(name, NOTHING);
              return new Endpoint(
                  name,
                  times.getOrDefault(name, new CallTimes()),
                  own.count(),
                  own.value(),
                  own.whereLabel(RequestLabels.OUTCOME, RequestLabels.FAILED).count(),
                  open.getOrDefault(name, NOTHING),
                  splitOf(own.value(), parts.getOrDefault(name, NOTHING)));
            })
        .sorted(
            Comparator.comparingLong((Endpoint it) -> -it.nanos - it.open.value())
                .thenComparing(Endpoint::name))
        .forEach(endpoint -> endpoints.put(endpoint.name, endpoint));
  }

  public static boolean areIn(Profiles profiles) {
    return !profiles.of(Kind.REQUESTS).sources().isEmpty();
  }

  /** False for a format that holds one kind. */
  public boolean hasParts() {
    return !profiles.of(Kind.PARTS).sources().isEmpty();
  }

  /** The most time first. */
  public List<Endpoint> endpoints() {
    return List.copyOf(endpoints.values());
  }

  public @Nullable Endpoint endpoint(String name) {
    return endpoints.get(name);
  }

  /** Those of {@link Kind#SQL}, {@link Kind#IO} or {@link Kind#QUEUE}, the most time first. */
  public List<Resource> resources(Kind kind) {
    String key = kind.labelKey();
    Map<String, Amounts> traffic =
        kind.equals(Kind.IO)
            ? Amounts.ofCalls(profiles.of(Kind.TRAFFIC)).indexByLabel(key)
            : Map.of();
    Map<String, Amounts> busy =
        kind.equals(Kind.QUEUE)
            ? Amounts.ofCalls(profiles.of(Kind.BUSY)).indexByLabel(key)
            : Map.of();
    List<Amounts> all = new ArrayList<>(Amounts.ofCalls(profiles.of(kind)).byLabel(key));
    // A socket that never blocks has bytes, and outside requests no time.
    Set<String> timed = all.stream().map(it -> it.name).collect(Collectors.toSet());
    traffic.keySet().stream()
        .filter(name -> !timed.contains(name))
        .sorted()
        .map(Amounts::new)
        .forEach(all::add);
    return all.stream()
        .map(
            sum -> {
              Amounts bytes = traffic.getOrDefault(sum.name, NOTHING);
              return new Resource(
                  sum.name,
                  sum.count(),
                  sum.value(),
                  usesOf(sum),
                  bytes.whereLabel(RequestLabels.DIRECTION, RequestLabels.READ).value(),
                  bytes.whereLabel(RequestLabels.DIRECTION, RequestLabels.WRITTEN).value(),
                  sum.whereLabel(RequestLabels.POOLED, RequestLabels.CONNECTIONS).count() > 0,
                  usesOf(busy.getOrDefault(sum.name, NOTHING)));
            })
        .toList();
  }

  /** A sentence on what has most of one part of an endpoint's time; empty if nothing is known. */
  public String detail(Endpoint endpoint, Part part) {
    return part.kind == null
        ? ""
        : Details.of(
            part,
            Amounts.ofCalls(profiles.of(part.kind)).whereLabel(ENDPOINT, endpoint.name),
            endpoint.count() + endpoint.open.count(),
            this);
  }

  static Split splitOf(long nanos, Amounts parts) {
    return new Split(
        nanos,
        parts.byLabel(RequestLabels.PART).stream()
            .collect(Collectors.toMap(it -> it.name, Amounts::value)));
  }

  private List<Use> usesOf(Amounts resource) {
    return resource.byLabel(ENDPOINT).stream()
        .map(
            use -> {
              Endpoint endpoint = endpoints.get(use.name);
              long requests = endpoint == null ? 0 : endpoint.count() + endpoint.open.count();
              return new Use(
                  use.name,
                  use.count(),
                  use.value(),
                  requests == 0 ? 0 : (double) use.count() / requests,
                  use.line(places));
            })
        .toList();
  }
}

package dev.borescope.tests.requests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.RequestLabels;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.internal.report.places.Places;
import dev.borescope.internal.report.requests.Part;
import dev.borescope.internal.report.requests.RequestFigures;
import dev.borescope.internal.report.requests.RequestFigures.Endpoint;
import dev.borescope.internal.report.requests.RequestFigures.Resource;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/** What a recording says of requests, for asking questions of. */
final class Recorded {
  final Profiles profiles = new Profiles(new Timeline());
  final RequestFigures figures;

  Recorded(Path file) {
    BoreReader.readInto(profiles, file);
    figures = new RequestFigures(profiles, new Places(profiles));
  }

  List<String> warnings() {
    return profiles.of(Kind.REQUESTS).sources().get(0).warnings();
  }

  List<String> endpointNames() {
    return figures.endpoints().stream().map(Endpoint::name).toList();
  }

  Endpoint endpoint(String name) {
    assertThat(endpointNames()).contains(name);
    return figures.endpoint(name);
  }

  Resource resource(Kind kind, String name) {
    List<Resource> all = figures.resources(kind);
    assertThat(all).extracting(Resource::name).contains(name);
    return all.stream().filter(it -> it.name().equals(name)).findFirst().orElseThrow();
  }

  /** The percentage of an endpoint's time. */
  double share(String name, Part part) {
    return 100.0 * endpoint(name).split().of(part) / endpoint(name).nanos();
  }

  /** Checks the count, and that the parts add up to within 5% of what the client measured. */
  void assertAgrees(String name, long[] clientNanos) {
    Endpoint endpoint = endpoint(name);
    assertThat(endpoint.count()).as(name).isEqualTo(clientNanos.length);
    assertThat(Arrays.stream(Part.values()).mapToLong(endpoint.split()::of).sum())
        .as(name)
        .isCloseTo(Arrays.stream(clientNanos).sum(), withinPercentage(5));
  }

  /** The endpoints of the samples under a method, each with its amount. */
  Map<String, Long> endpointsUnder(Kind kind, String method) {
    Profile profile = profiles.of(kind);
    return endpoints(
        profile,
        row ->
            profile.stacks().path(profile.stack(row)).stream()
                .anyMatch(frame -> frame.method().qualifiedName().endsWith(method)));
  }

  /** The same for a statement, a peer or a pool. */
  Map<String, Long> endpointsOf(Kind kind, String name) {
    Profile profile = profiles.of(kind);
    return endpoints(profile, row -> profile.label(row).equals(name));
  }

  private static Map<String, Long> endpoints(Profile profile, IntPredicate ofRow) {
    Map<String, Long> amounts = new TreeMap<>();
    for (int row = 0; row < profile.rowCount(); row++) {
      if (ofRow.test(row)) {
        amounts.merge(
            profile.labels(row).get(RequestLabels.ENDPOINT), profile.value(row), Long::sum);
      }
    }
    return amounts;
  }
}

package dev.borescope.internal.report.findings;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.timing.CallTimes;
import dev.borescope.internal.report.causes.Causes;
import dev.borescope.internal.report.causes.Checked;
import dev.borescope.internal.report.places.Places;
import dev.borescope.internal.report.requests.RequestFigures;
import dev.borescope.internal.report.requests.SlowRequest;
import dev.borescope.internal.report.requests.SlowRequests;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What some recordings come to, over all their kinds. Every view shows the same. */
public final class Findings {
  private static final int SHOWN = 6;
  private static final long SLOW_NANOS = 10_000_000;
  private static final int OUTLIER_FACTOR = 10;

  private final List<Finding> findings;
  private final List<SlowCall> slowCalls;
  private final @Nullable RequestFigures requests;
  private final List<SlowRequest> slowRequests;
  private final CallIndex calls;
  private final Causes causes;
  private final List<String> checked;
  private final VitalsReport vitals;
  private final boolean overflowed;

  /** There are slow calls and requests only if the profiles have a timeline. */
  public Findings(Profiles profiles) {
    Places places = new Places(profiles);
    Timeline given = profiles.timeline();
    Timeline timeline = given == null ? new Timeline() : given;
    overflowed = timeline.isOverflowed();
    calls = new CallIndex(timeline);
    slowCalls = SlowCalls.of(profiles, timeline, calls, places);
    requests = RequestFigures.areIn(profiles) ? new RequestFigures(profiles, places) : null;
    slowRequests = requests == null ? List.of() : SlowRequests.of(requests);
    causes = new Causes(profiles, places, requests, slowRequests);
    checked = Checked.in(profiles);
    vitals = new VitalsReport(profiles, places);
    List<Finding> all =
        new ArrayList<>(causes.all().stream().limit(SHOWN).map(Finding::of).toList());
    slowest().or(() -> timed(profiles)).ifPresent(all::add);
    profiles.kinds().stream()
        .filter(kind -> !Kind.BUILT_IN.contains(kind) && !kind.equals(Kind.PAUSES))
        .forEach(kind -> OtherKinds.largest(profiles.of(kind), places).ifPresent(all::add));
    findings = List.copyOf(all);
  }

  /** What the rules could look for. */
  public List<String> checked() {
    return checked;
  }

  public Causes causes() {
    return causes;
  }

  public VitalsReport vitals() {
    return vitals;
  }

  /** The costliest causes first, and then remarks. */
  public List<Finding> all() {
    return findings;
  }

  public List<SlowCall> slowCalls() {
    return slowCalls;
  }

  /** Null unless requests were recorded. */
  public @Nullable RequestFigures requests() {
    return requests;
  }

  public List<SlowRequest> slowRequests() {
    return slowRequests;
  }

  public CallIndex calls() {
    return calls;
  }

  /** Whether there were too many events to keep, so that slow calls are unknown. */
  public boolean isOverflowed() {
    return overflowed;
  }

  private Optional<Finding> slowest() {
    return slowCalls.stream()
        .findFirst()
        .filter(slow -> !slow.isLoop() && slow.call().nanos() >= SLOW_NANOS)
        .map(
            slow -> {
              String text =
                  "The slowest traced call, "
                      + SlowCall.briefText(slow.call())
                      + ", took "
                      + slow.length()
                      + ".";
              String context = ("On " + slow.lane().thread() + ". " + slow.comparison()).strip();
              return new Finding("slow-call", text, List.of(slow.reason(), context), null, "", "");
            });
  }

  /** The timed method whose slowest calls are furthest from its usual ones. */
  private static Optional<Finding> timed(Profiles profiles) {
    if (profiles.isFiltered()) {
      return Optional.empty();
    }
    return profiles.timings().methods().entrySet().stream()
        .filter(it -> it.getValue().ended() >= 100 && it.getValue().percentile(99) >= SLOW_NANOS)
        .filter(it -> it.getValue().percentile(99) >= OUTLIER_FACTOR * it.getValue().percentile(50))
        .max(Comparator.comparingLong(it -> it.getValue().percentile(99)))
        .map(Findings::tail);
  }

  private static Finding tail(Map.Entry<Method, CallTimes> timed) {
    String name = timed.getKey().qualifiedName();
    CallTimes times = timed.getValue();
    String text =
        "One call of "
            + Places.brief(name)
            + " in a hundred takes "
            + Text.duration(times.percentile(99))
            + " or more.";
    List<String> evidence =
        List.of(
            "The median of its "
                + Text.count(times.ended(), "call")
                + " is "
                + Text.duration(times.percentile(50))
                + ", and the longest "
                + Text.duration(times.max())
                + ".",
            "Trace it, with --wall beside --trace, to see why.");
    return new Finding("tail", text, evidence, Kind.TIME, name, "");
  }
}

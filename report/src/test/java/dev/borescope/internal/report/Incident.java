package dev.borescope.internal.report;

import static dev.borescope.internal.report.TestProfile.java;

import dev.borescope.internal.model.Call;
import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelQuery;
import dev.borescope.internal.model.Moment;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.timing.Buckets;
import dev.borescope.internal.model.timing.CallTimes;
import java.time.Instant;
import java.util.List;

/**
 * Ten seconds of a shop. From 1 s to 2 s worker-1 computes. From 5 s to 7 s it waits for a lock
 * that worker-2 holds while it computes. At 8 s a collection takes a second.
 */
final class Incident {
  static final String MARKUP = "\"</script><img src=x>\"";
  static final String FILE = "shop.bore";
  static final long MILLIS = 1_000_000;

  static final long START = 1_700_000_000_000L * MILLIS;

  final Timeline timeline = new Timeline();
  final Profiles profiles;

  Incident() {
    this(LabelQuery.NONE);
  }

  Incident(LabelQuery query) {
    profiles = new Profiles(timeline, query);
    for (int millis = 0; millis < 1000; millis += 10) {
      add(Kind.CPU, "worker-1", "shop.Cart.add", "", 1005 + millis, 0, 10 * MILLIS);
      add(Kind.CPU, "worker-2", "shop.Tax.rate", "", 5005 + millis, 0, 10 * MILLIS);
      add(Kind.CPU, "worker-2", "shop.Tax.rate", "", 6005 + millis, 0, 10 * MILLIS);
    }
    last(Kind.WALL, "worker-1", "shop.Cart.add", "running", 1000, 1000);
    last(Kind.WALL, "worker-1", "shop.Ledger.post", "blocked on a monitor", 5000, 2000);
    last(Kind.WALL, "worker-2", "shop.Tax.rate", "running", 5000, 2000);
    last(Kind.LOCKS, "worker-1", "shop.Ledger.post", "shop.Ledger", 5000, 2000);
    last(Kind.HOLDERS, "worker-2", "shop.Tax.rate", "shop.Ledger", 5000, 2000);
    add(Kind.ALLOC, "worker-1", "shop.Cart.add", "byte[]", 1500, 0, 300_000_000);
    add(Kind.LIVE, "worker-1", "shop.Cart.add", "byte[]", 3000, 0, 300_000_000);
    add(Kind.LIVE, "worker-1", "shop.Cart.add", "byte[]", 9000, 0, -200_000_000);
    long second = 1000 * MILLIS;
    profiles.addPause(
        new Pause(
            FILE, START + 8 * second, second, 1, second, "G1 full collection", "<b>", 90, 100));
    for (int millis = 0; millis < 3; millis++) {
      call(lane("worker-2"), "shop.Shop.serve", "\"ping\"", 0, 9500 + millis, 1);
    }
    call(lane("worker-1"), "shop.Shop.serve", "\"cart\"", 0, 1000, 1000);
    call(lane("worker-1"), "shop.Ledger.post", "7", 1, 4950, 2100);
    call(lane("worker-1"), "shop.Shop.serve", MARKUP, 0, 4900, 2200);
    List.of(Kind.CPU, Kind.WALL, Kind.ALLOC, Kind.LOCKS, Kind.LIVE, Kind.HOLDERS)
        .forEach(this::addSource);
  }

  void addSource(Kind kind) {
    long interval = kind.hasInterval() ? 10 * MILLIS : 0;
    Instant start = Instant.EPOCH.plusNanos(START);
    profiles
        .of(kind)
        .addSource(
            new Source(
                FILE,
                42,
                "shop.Shop",
                "",
                start,
                10_000 * MILLIS,
                interval,
                false,
                300,
                300,
                0,
                0,
                true,
                List.of()));
  }

  /** Half a core, a heap that grows by 10 MB a second, and a safepoint at 3 s. */
  void addVitals() {
    for (long second = 0; second <= 10; second++) {
      long time = START + 1000 * second * MILLIS;
      profiles.gaugesOf(FILE).add(Gauge.CPU, time, 500 * second * MILLIS);
      profiles.gaugesOf(FILE).add(Gauge.HEAP, time, 10_000_000 * second);
    }
    last(JvmKinds.SAFEPOINTS, "VM Thread", "shop.Cart.add", "ThreadDump", 3000, 200);
  }

  /** Calls that all took equally long. */
  void timed(String method, long calls, long millis) {
    CallTimes times = new CallTimes();
    times.add(calls, calls * millis * MILLIS, calls * millis * MILLIS, millis * MILLIS);
    times.addToBucket(Buckets.of(millis * MILLIS), calls);
    profiles.timings().add(java(method).method(), times);
    last(Kind.TIME, "worker-1", method, "", 0, calls * millis);
    if (profiles.of(Kind.TIME).sources().isEmpty()) {
      addSource(Kind.TIME);
    }
  }

  Profile profile(Kind kind) {
    return profiles.of(kind);
  }

  int lane(String thread) {
    return timeline.lane(FILE, ThreadIdentity.named(thread));
  }

  /** Calls must be added in the order in which they end. */
  void call(int lane, String method, String argument, int depth, long startMillis, long millis) {
    long start = START + startMillis * MILLIS;
    Moment.Detail values = new Moment.Detail("", "", List.of(argument));
    Moment entry =
        new Moment(Moment.Type.CALL, start, depth, "mt.0", java(method).method(), () -> values);
    Moment exit =
        new Moment(
            Moment.Type.RETURN,
            start + millis * MILLIS,
            depth,
            "mt.6",
            entry.method(),
            () -> Moment.Detail.of(""));
    timeline.add(new Call(lane, millis * MILLIS, entry, exit));
  }

  void last(Kind kind, String thread, String method, String label, long start, long millis) {
    add(kind, thread, method, label, start, millis, millis * MILLIS);
  }

  private void add(
      Kind kind, String thread, String method, String label, long start, long millis, long value) {
    Profile profile = profiles.of(kind);
    int stack = profiles.stacks().add(List.of(java("shop.Shop.serve"), java(method)));
    long count = kind.hasInterval() ? value / (10 * MILLIS) : Long.signum(value);
    int row = profile.add(stack, profile.addGroup(thread, label), count, value);
    timeline.add(
        profile, row, lane(thread), START + start * MILLIS, millis * MILLIS, count, value, null, 0);
  }
}

package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Amounts.Part;
import java.util.function.Predicate;

/** How a level, such as live memory, changed in the time that is judged. */
final class Growth {
  /** By row, where it is positive. */
  final Amounts net;

  /** What was added, whether or not it went again. */
  final Amounts added;

  // The same in the first two thirds of the time, and in the last. Without times, each is all.
  private final Amounts early;
  private final Amounts late;

  Growth(Scene scene, Kind kind) {
    Profile profile = scene.profiles.of(kind);
    Events events = scene.eventsOf(kind);
    if (events == null) {
      net = Amounts.ofRows(profile, profile::value, row -> 0);
      added = net;
      early = net;
      late = net;
      return;
    }
    long turn = Math.max(scene.from, scene.timeAt(2 / 3.0));
    net = changes(profile, events, scene.from, Long.MAX_VALUE, Long.MIN_VALUE);
    added = changes(profile, events, scene.from, Long.MAX_VALUE, 0);
    early = changes(profile, events, scene.from, turn, 0);
    late = changes(profile, events, turn, Long.MAX_VALUE, 0);
  }

  /** Sums those in a range of time that are above {@code least}. */
  private static Amounts changes(Profile profile, Events events, long from, long to, long least) {
    return Amounts.ofEvents(
        profile,
        events,
        event ->
            events.start(event) >= from && events.start(event) < to && events.value(event) > least
                ? (double) events.value(event)
                : 0,
        event -> 0);
  }

  /** Whether some parts still grew at the end, as they did before, and kept most of it. */
  boolean isSteady(Predicate<Part> some) {
    long all = added.where(some).value();
    return 2 * net.where(some).value() >= all
        && 8 * late.where(some).value() >= all
        && 8 * early.where(some).value() >= all;
  }
}

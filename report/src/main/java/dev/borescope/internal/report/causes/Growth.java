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
  final Amounts net = new Amounts();

  /** What was added, whether or not it went again. */
  final Amounts added = new Amounts();

  // The same in the first two thirds of the time, and in the last. Without times, each is all.
  private final Amounts early = new Amounts();
  private final Amounts late = new Amounts();

  Growth(Scene scene, Kind kind) {
    Profile profile = scene.profiles.of(kind);
    Events events = scene.eventsOf(kind);
    long[][] sums = new long[3][profile.rowCount()];
    for (int event = 0; events != null && event < events.size(); event++) {
      if (events.start(event) >= scene.from) {
        sums[0][events.row(event)] += events.value(event);
        sums[events.start(event) < scene.timeAt(2 / 3.0) ? 1 : 2][events.row(event)] +=
            Math.max(0, events.value(event));
      }
    }
    for (int row = 0; row < profile.rowCount(); row++) {
      long held = profile.value(row);
      net.add(Part.of(profile, row, events == null ? held : sums[0][row], 0));
      added.add(Part.of(profile, row, events == null ? held : sums[1][row] + sums[2][row], 0));
      early.add(Part.of(profile, row, events == null ? held : sums[1][row], 0));
      late.add(Part.of(profile, row, events == null ? held : sums[2][row], 0));
    }
  }

  /** Whether some parts still grew at the end, as they did before, and kept most of it. */
  boolean isSteady(Predicate<Part> some) {
    long all = added.where(some).value();
    return 2 * net.where(some).value() >= all
        && 8 * late.where(some).value() >= all
        && 8 * early.where(some).value() >= all;
  }
}

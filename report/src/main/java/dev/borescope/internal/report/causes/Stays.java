package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.Kind;
import java.util.HashMap;
import java.util.Map;

/** Tells long stays in a method, as in a loop of short calls, from many brief visits. */
final class Stays {
  private static final int LEAST_LOOKS = 30;
  private static final double NEARLY_ALWAYS = 0.8;
  private static final double BEYOND_CHANCE = 0.3;

  /** The looks at one thread that found it to have moved. */
  private static final class Lane {
    long nanos;
    long nanosInside;
    long looksInside;
    long looksStillInside;
    long leftAt = Long.MIN_VALUE;
  }

  private Stays() {}

  /** Whether a thread that is found in the method is often still there at the next look. */
  static boolean areLong(Scene scene, String method) {
    Events states = scene.eventsOf(Kind.WALL);
    Map<Integer, Lane> lanes = new HashMap<>();
    for (int event = 0; states != null && event < states.size(); event++) {
      if (states.start(event) + states.nanos(event) > scene.from) {
        Lane lane = lanes.computeIfAbsent(states.lane(event), absent -> new Lane());
        lane.nanos += states.nanos(event);
        if (scene.isUnder(states.stack(event), method)) {
          lane.nanosInside += states.nanos(event);
          lane.looksInside++;
          lane.looksStillInside += lane.leftAt >= states.start(event) ? 1 : 0;
          lane.leftAt = states.start(event) + states.nanos(event);
        }
      }
    }
    double looks = 0;
    double still = 0;
    double byChance = 0;
    for (Lane lane : lanes.values()) {
      looks += lane.looksInside;
      still += lane.looksStillInside;
      byChance += (double) lane.looksInside * lane.nanosInside / Math.max(1, lane.nanos);
    }
    return looks >= LEAST_LOOKS
        && (still >= NEARLY_ALWAYS * looks || still - byChance >= BEYOND_CHANCE * looks);
  }
}

package dev.borescope.internal.report.findings;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.ThreadStates;
import dev.borescope.internal.report.places.Amounts.Part;
import dev.borescope.internal.report.places.Places;
import java.util.HashSet;
import java.util.Set;

/**
 * Recognises the wall states that the profile of locks has too, and says more about. One method may
 * park both for a lock and for a condition or a future, so the call through which it waits decides.
 */
final class LockWaits {
  private record Place(String method, String call) {}

  private final Places places;
  private final Set<Place> measured = new HashSet<>();

  LockWaits(Profiles profiles, Places places) {
    this.places = places;
    Profile locks = profiles.of(Kind.LOCKS);
    for (int row = 0; row < locks.rowCount(); row++) {
      measured.add(placeOf(locks.stack(row)));
    }
  }

  boolean has(Part state) {
    return switch (state.label()) {
      // Taking a monitor back after Object.wait is not measured as a wait for a lock.
      case ThreadStates.BLOCKED ->
          !measured.isEmpty() && places.waitingCall(state.stack()).isEmpty();
      case ThreadStates.PARKED -> !measured.isEmpty() && measured.contains(placeOf(state.stack()));
      default -> false;
    };
  }

  private Place placeOf(int stack) {
    return new Place(places.method(stack), places.waitingCall(stack));
  }
}

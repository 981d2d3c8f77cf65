package dev.borescope.internal.agent.requests.tracking;

import dev.borescope.internal.agent.instrument.RawAccess;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A {@link Tally} for each pair of a name and an endpoint. For any thread; it takes no lock. */
public final class Totals {
  private final Endpoints endpoints;

  /** Never more than about half full. */
  private final @Nullable Tally[] slots = new Tally[2 * Limits.TOTALS];

  private final @Nullable Tally[] newest = new Tally[1];
  private final AtomicInteger size = new AtomicInteger();

  Totals(Endpoints endpoints) {
    this.endpoints = endpoints;
  }

  /** With no room for the pair, it is the name's for the endpoint "other". */
  public Tally of(Name name, @Nullable Endpoint endpoint) {
    Tally first = name.first;
    if (first != null && first.endpoint == endpoint) {
      return first;
    }
    Tally found = search(name, endpoint);
    if (first == null || (first.endpoint == null && endpoint != null)) {
      name.first = found;
    }
    return found;
  }

  private Tally search(Name name, @Nullable Endpoint endpoint) {
    int hash = (((name.id << 16) ^ (endpoint == null ? 0 : endpoint.id)) * 0x9E3779B9) >>> 16;
    for (int step = 0; step < slots.length; step++) {
      int slot = (hash + step) & (slots.length - 1);
      Tally found = slots[slot];
      if (found == null) {
        if (size.get() >= Limits.TOTALS) {
          break;
        }
        Room.check();
        found = new Tally(name, endpoint);
        if (RawAccess.replace(slots, slot, null, found)) {
          size.incrementAndGet();
          return listed(found);
        }
        found = RawAccess.acquire(slots, slot);
      }
      if (found != null && found.name == name && found.endpoint == endpoint) {
        return found;
      }
    }
    Tally overflow = name.overflow;
    if (overflow == null) {
      Room.check();
      overflow = listed(new Tally(name, endpoints.other()));
      name.overflow = overflow;
    }
    return overflow;
  }

  /** The head of the list of all. */
  public @Nullable Tally newest() {
    return RawAccess.acquire(newest, 0);
  }

  void clear() {
    Arrays.fill(slots, null);
    newest[0] = null;
  }

  private Tally listed(Tally tally) {
    do {
      tally.next = newest();
    } while (!RawAccess.replace(newest, 0, tally.next, tally));
    return tally;
  }
}

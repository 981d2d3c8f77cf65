package dev.borescope.internal.agent.requests;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.agent.requests.tracking.Activity;
import dev.borescope.internal.agent.requests.tracking.Name;
import dev.borescope.internal.agent.requests.tracking.Request;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The stacks that stand for each pair of a name and an endpoint. Amounts are exact and stacks are
 * sampled, so a pair keeps a few, each drawn by weight from those of the last seconds, and its
 * amounts are shared among them. For the feed's thread.
 */
final class Sites {
  static final int DRAWS = 8;

  private static final int MAX_PAIRS = 1 << 13;
  private static final int TICKETS = 1024;
  private static final long UNUSUAL_NANOS = 5_000_000_000L;

  private final Map<Name, Map<String, Draws>> byName = new HashMap<>();
  private final SplittableRandom random = new SplittableRandom();
  private int pairs;
  private final int[] tickets = new int[TICKETS];
  private final int[] ticketStacks = new int[TICKETS];
  private int numbering = 1;

  private static final class Draws {
    /** In order, so that equal ones are side by side. */
    final int[] stacks = new int[DRAWS];

    double weight;
    long lastRequest;
    int lastStack;
  }

  void add(Name name, String endpoint, long request, int stack, long weight) {
    Draws draws = find(name, endpoint);
    if (draws == null && pairs < MAX_PAIRS) {
      draws = new Draws();
      byName.putIfAbsent(name, new HashMap<>());
      requireNonNull(byName.get(name)).put(endpoint, draws);
      pairs++;
    }
    if (draws != null) {
      draws.weight += weight;
      for (int index = 0; index < DRAWS; index++) {
        draws.stacks[index] =
            random.nextDouble() * draws.weight < weight ? stack : draws.stacks[index];
      }
      Arrays.sort(draws.stacks);
      draws.lastRequest = request;
      draws.lastStack = stack;
    }
  }

  void remember(int ticket, int stack) {
    tickets[ticket % TICKETS] = ticket;
    ticketStacks[ticket % TICKETS] = stack;
  }

  /**
   * Weighs the stack with which something began by the time that it has gone on, so that one
   * connection that is never given back outweighs many that are. One that has lasted long and has
   * no stack must not be put down to the others.
   */
  void addRunning(Activity activity, long nanos, long now, int missed) {
    if (activity.ticket != 0 && tickets[activity.ticket % TICKETS] == activity.ticket) {
      activity.site = ticketStacks[activity.ticket % TICKETS];
      activity.siteNumbering = numbering;
    }
    boolean isKnown = activity.siteNumbering == numbering;
    Name name = activity.name();
    Request request = activity.request();
    if (name != null
        && activity.isRunning()
        && (isKnown || now - activity.start() > UNUSUAL_NANOS)) {
      add(
          name,
          request == null ? "" : request.endpoint().name,
          request == null ? 0 : request.number,
          isKnown ? activity.site : missed,
          nanos);
    }
  }

  /** Its {@link #DRAWS} stacks in order, or null if it has none. */
  int @Nullable [] of(Name name, String endpoint) {
    Draws draws = find(name, endpoint);
    return draws == null ? null : draws.stacks;
  }

  /** The request's own if that was the last to be taken, or else any. The pair must have some. */
  int oneOf(Name name, String endpoint, long request) {
    Draws draws = requireNonNull(find(name, endpoint));
    return request != 0 && draws.lastRequest == request
        ? draws.lastStack
        : draws.stacks[random.nextInt(DRAWS)];
  }

  /** Once a second. */
  void age() {
    for (Map<String, Draws> ofName : byName.values()) {
      for (Draws draws : ofName.values()) {
        draws.weight /= 2;
      }
    }
  }

  /** For a new file, in which their stacks have no numbers. */
  void clear() {
    byName.clear();
    pairs = 0;
    Arrays.fill(tickets, 0);
    numbering++;
  }

  private @Nullable Draws find(Name name, String endpoint) {
    Map<String, Draws> ofName = byName.get(name);
    return ofName == null ? null : ofName.get(endpoint);
  }
}

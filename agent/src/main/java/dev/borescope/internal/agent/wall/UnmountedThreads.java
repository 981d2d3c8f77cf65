package dev.borescope.internal.agent.wall;

import dev.borescope.internal.agent.core.OtherStacks;
import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.ThreadStacks;
import dev.borescope.internal.agent.platform.Internals;
import dev.borescope.internal.agent.platform.ThreadContainers;
import dev.borescope.internal.agent.platform.ThreadIds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadStates;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Samples the virtual threads that no carrier has. Each turn looks at one of so many slices of
 * them, and each thread that it finds counts that many times. The slices take turns, so the totals
 * of threads that stay are exact after one round, and the cost does not grow with their number.
 */
final class UnmountedThreads {
  private static final String VIRTUAL_THREAD = "java.lang.VirtualThread";

  /** A look costs about 5 µs and 15 bytes of the file. A slice has from half of these to all. */
  private static final long LOOKS_PER_SECOND = 800;

  /**
   * A program may make an executor for each request, and the registry has them until a collection.
   */
  private static final int EXECUTORS_PER_TURN = 32;

  /** Where they cannot all be seen at each tick, looks come together: caches are then warm. */
  private static final long REST_NANOS = 40_000_000;

  private static final long MAX_REST_NANOS = 1_000_000_000;

  private final Output output;
  private final ThreadContainers containers = new ThreadContainers();
  private final Field stateField = Internals.field(VIRTUAL_THREAD, "state");

  /** By the values of that field, which differ between updates. Any other is ready to run. */
  private final Map<Object, String> states = new HashMap<>();

  private final Map<String, LabelSet> labels = new HashMap<>();
  private final SplittableRandom random = new SplittableRandom();

  // The present turn.
  private long from;
  private long to;
  private boolean isLooking;
  private long looksPerTurn = 1;

  private long nextDue;
  private long turn;
  private long order;

  private UnmountedThreads(Output output, long since) throws ReflectiveOperationException {
    this.output = output;
    to = since;
    for (Field constant : Class.forName(VIRTUAL_THREAD, false, null).getDeclaredFields()) {
      String state =
          switch (constant.getName()) {
            case "PARKING", "PARKED", "TIMED_PARKING", "TIMED_PARKED" -> ThreadStates.PARKED;
            case "BLOCKING", "BLOCKED" -> ThreadStates.BLOCKED;
            case "WAITING", "WAIT", "TIMED_WAITING", "TIMED_WAIT" -> ThreadStates.IN_WAIT;
            case "NEW", "TERMINATED" -> "";
            default -> null;
          };
      if (state != null) {
        states.put(
            Internals.require(Internals.field(VIRTUAL_THREAD, constant.getName()), null), state);
      }
    }
    if (!containers.tracksAll()) {
      output.note(
          Kind.WALL,
          "The JVM has -Djdk.trackAllThreads=false, so unmounted virtual threads that no executor started are missing.");
    }
  }

  /** Null, with a note, if this JVM's cannot be read. */
  static @Nullable UnmountedThreads create(Output output, long since) {
    try {
      if (OtherStacks.seesVirtualThreads()) {
        return new UnmountedThreads(output, since);
      }
    } catch (ReflectiveOperationException unknownJdk) {
      // As below.
    }
    output.note(
        Kind.WALL,
        "Unmounted virtual threads are missing, since this JDK keeps them in an unknown way.");
    return null;
  }

  /** For a new segment, or after time that no look may stand for. */
  void skipTo(long time) {
    to = time;
    nextDue = time;
  }

  /** What it finds stands for the time since it last looked. */
  void sample(long now, long intervalNanos, boolean isLast) {
    isLooking = now > to && (isLast || now >= nextDue);
    if (!isLooking) {
      return;
    }
    from = to;
    to = now;
    looksPerTurn =
        Math.max(1, LOOKS_PER_SECOND * Math.min(to - from, MAX_REST_NANOS) / 1_000_000_000);
    Set<?> registry = containers.registry();
    int registryCuts =
        Math.max(Slices.leastCuts(registry), Slices.cutsFor(registry.size(), EXECUTORS_PER_TURN));
    List<Object> entries = new ArrayList<>();
    Slices.add(registry, registryCuts, random.nextLong(), entries);

    Set<?> root = containers.ofRoot();
    List<Set<?>> executors = new ArrayList<>();
    long threads = 0;
    for (Object entry : entries) {
      Set<?> members = containers.ofEntry(entry);
      if (!members.isEmpty()) {
        executors.add(members);
        threads += members.size();
      }
    }
    int cuts = Slices.cutsFor(threads + root.size(), looksPerTurn);
    boolean areFew = threads + root.size() <= LOOKS_PER_SECOND * intervalNanos / 1_000_000_000;
    nextDue = areFew ? now : now + REST_NANOS;
    // Each round has another order, so as not to keep step with the application.
    if ((++turn & ((1L << cuts) - 1)) == 0) {
      order = random.nextLong();
    }
    sample(root, cuts, turn ^ order, 1);
    for (Set<?> members : executors) {
      sample(members, cuts, turn ^ order, 1L << registryCuts);
    }
  }

  /**
   * For a platform thread, which may not have been looked at since an earlier tick.
   *
   * @param last what this returned the time before, or a negative number
   */
  long sampleScopesOf(Thread owner, long last) {
    if (!isLooking) {
      return last;
    }
    sampleScopes(
        owner, last < 0 || last >= from ? 1 : Math.round((double) (to - last) / (to - from)));
    return to;
  }

  private void sampleScopes(Thread owner, long weight) {
    for (Set<?> members : containers.ofScopesOf(owner)) {
      sample(members, Slices.cutsFor(members.size(), looksPerTurn), random.nextLong(), weight);
    }
  }

  private void sample(Set<?> members, int wantedCuts, long slice, long weight) {
    if (members.isEmpty()) {
      return;
    }
    int cuts = Math.max(wantedCuts, Slices.leastCuts(members));
    List<Object> found = new ArrayList<>();
    int byId = Slices.cutsById(members, cuts);
    Slices.add(members, cuts - byId, slice, found);
    for (Object member : found) {
      if (member instanceof Thread thread
          && ThreadIds.isVirtual(thread)
          && Slices.hasId(byId, slice >>> (cuts - byId), thread.hashCode())) {
        look(thread, weight << cuts);
        sampleScopes(thread, weight << cuts);
      }
    }
  }

  private void look(Thread thread, long weight) {
    String state = states.getOrDefault(Internals.require(stateField, thread), ThreadStates.QUEUED);
    if (state.isEmpty() || containers.carrierOf(thread) != null) {
      return;
    }
    ThreadStacks stacks = output.threadStacks();
    int stack = stacks.ofResting(thread);
    if (stack == ThreadStacks.MOVING) {
      // It was unmounted when it was chosen, so its time is no carrier's.
      stack = output.stacks.missed();
    } else if (state.equals(ThreadStates.PARKED)) {
      state =
          switch (stacks.parking()) {
            case SLEEP -> ThreadStates.SLEEPING;
            case IO -> ThreadStates.POLLING;
            case OTHER -> state;
          };
    }
    LabelSet labelled = labels.get(state);
    if (labelled == null) {
      labelled = Kind.WALL.labelled(state);
      labels.put(state, labelled);
    }
    output.write(
        new Sample(
            Kind.WALL,
            from,
            to - from,
            ThreadIds.identityOf(thread),
            stack,
            labelled,
            null,
            weight,
            0),
        output.contextOf(thread));
  }
}

package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.ThreadStates;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Amounts.Part;
import dev.borescope.internal.report.places.Places;
import dev.borescope.internal.report.text.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds deadlocks, and locks that threads queue for. */
final class LockRules {
  private static final double BLOCKED_THREADS = 0.5;

  /** Producers and consumers meet at their queue's lock all the time. */
  private static final double THREADS_AT_QUEUE = 2;

  private static final long SLOW_REQUEST_NANOS = 10_000_000;
  private static final long STUCK_NANOS = 3_000_000_000L;
  private static final int LOCKS = 3;
  private static final int SHOWN_THREADS = 4;
  private static final double LEAST_SEEN_HOLDERS = 0.2;

  private final Scene scene;

  LockRules(Scene scene) {
    this.scene = scene;
  }

  List<Cause> deadlock(long work) {
    Amounts stuck = scene.of(JvmKinds.DEADLOCKS);
    // A cycle that has ended was none.
    if (stuck.value() == 0 || scene.within(JvmKinds.DEADLOCKS, 0.6, 1).value() == 0) {
      return List.of();
    }
    List<Amounts> threads = stuck.by(Part::thread);
    Set<String> methods = stuck.parts().stream().map(scene::method).collect(Collectors.toSet());
    String names =
        methods.stream()
            .filter(it -> !it.isEmpty())
            .map(Places::brief)
            .sorted()
            .collect(Collectors.joining(" and "));
    Cause cause =
        new Cause(
                Type.DEADLOCK,
                Math.max(work, threads.size() * scene.elapsed),
                Text.count(threads.size(), "thread")
                    + " are in a deadlock"
                    + (names.isEmpty() ? "" : ", in " + names)
                    + ".",
                stuck,
                scene.siteOf(stuck))
            .of(stuck.largest(Part::label).name);
    for (Amounts thread : threads.subList(0, Math.min(SHOWN_THREADS, threads.size()))) {
      cause.say(
          thread.name
              + " waits"
              + scene.siteOf(thread).at()
              + " for a "
              + thread.largest(Part::label).name
              + " that "
              + thread.largest(part -> part.labels().get(JvmKinds.HOLDER)).name
              + " holds.");
    }
    cause.explains =
        other ->
            other.is(Type.OPEN_REQUEST)
                || (other.is(Type.LOCK, Type.STUCK, Type.EVENT_LOOP, Type.PINNED)
                    && (methods.contains(other.site.method)
                        || stuck.where(part -> part.label().equals(other.resource)).value() > 0));
    return List.of(cause);
  }

  List<Cause> convoys() {
    Amounts waits =
        (scene.has(Kind.LOCKS) ? scene.of(Kind.LOCKS) : seenWaiting())
            // A server's acceptors queue behind the one that waits for a connection.
            .where(
                part ->
                    !scene.is(part, Doing.SQL, Doing.BORROWING, Doing.LOADING, Doing.LISTENING));
    return waits.by(part -> part.label().isEmpty() ? scene.method(part) : part.label()).stream()
        .limit(LOCKS)
        .filter(this::matters)
        .flatMap(lock -> convoy(lock).stream())
        .toList();
  }

  /** Without the recorder of locks, elapsed time has the waits, and looks at them their classes. */
  private Amounts seenWaiting() {
    Map<String, String> classes = new HashMap<>();
    scene
        .of(JvmKinds.BLOCKED)
        .by(scene::method)
        .forEach(it -> classes.put(it.name, it.largest(Part::label).name));
    return scene
        .of(Kind.WALL)
        .where(
            part ->
                part.label().equals(ThreadStates.BLOCKED)
                    ? scene.places.waitingCall(part.stack()).isEmpty()
                    : Scene.waits(part) && scene.is(part, Doing.LOCKING))
        .map(
            it ->
                new Part(
                    it.stack(),
                    it.thread(),
                    classes.getOrDefault(scene.method(it), ""),
                    it.value(),
                    it.count(),
                    it.labels()));
  }

  private boolean matters(Amounts lock) {
    boolean isQueues =
        2 * lock.where(part -> scene.is(part, Doing.HANDING_OVER)).value() > lock.value();
    return scene.threads(lock.value()) >= (isQueues ? THREADS_AT_QUEUE : BLOCKED_THREADS)
        || scene.slowedBy(lock, SLOW_REQUEST_NANOS).isPresent();
  }

  private Optional<Cause> convoy(Amounts lock) {
    Site site = scene.siteOf(lock);
    String type = lock.largest(Part::label).name;
    String which = type.isEmpty() ? "a lock" : "a lock on " + type;
    Amounts sampled =
        scene
            .of(scene.has(Kind.HOLDERS) ? Kind.HOLDERS : JvmKinds.BLOCKING)
            .where(part -> part.label().equals(type));
    Amounts held = sampled.where(part -> !scene.method(part).isEmpty());
    // If few holders were seen, those may be another lock's of the same class.
    Site holder =
        scene.siteOf(held.shareOf(sampled) >= LEAST_SEEN_HOLDERS ? held : unblockedUnder(site));
    boolean awaitsWork =
        2 * holder.own.where(part -> scene.is(part, Doing.TAKING, Doing.LISTENING)).value()
            > holder.own.value();
    if (awaitsWork
        && holder.method.equals(site.method)
        && lock.where(scene::isInRequest).value() == 0) {
      // Idle workers take turns to wait for the next job.
      return Optional.empty();
    }
    boolean isStill = !holder.isKnown() && neverMoves(site);
    // One that waits beneath the method in which the others do has got past that lock, and holds
    // it.
    boolean isStuck =
        isStill
            && lock.by(scene::method).stream()
                .limit(LOCKS)
                .anyMatch(
                    outer ->
                        !outer.name.isEmpty()
                            && lock.where(
                                        part ->
                                            !scene.method(part).equals(outer.name)
                                                && scene.isUnder(part, outer.name))
                                    .value()
                                > 0);
    String where = site.isKnown() ? ", in " + site.nameOr("") : "";
    String text =
        isStuck
            ? "Threads are stuck for good, as in a deadlock, on " + which + where + "."
            : "Threads waited " + Text.duration(lock.value()) + " for " + which + where + ".";
    Cause cause =
        new Cause(isStuck ? Type.STUCK : Type.LOCK, lock.value(), text, lock, site)
            .of(type)
            .say(
                scene.elapsed == 0
                    ? ""
                    : "On average "
                        + Text.rounded(scene.threads(lock.value()))
                        + " threads were blocked.")
            .say(site.sentence("the waiting"))
            .say(
                isStuck
                    ? scene
                        .siteOf(lock.where(part -> !scene.method(part).equals(site.method)))
                        .sentence("the rest")
                    : "")
            .say(
                isStill
                    ? "None got the lock in the last third of the time, and its holder is not known; 'threads' looks for it."
                    : Words.perRequest(lock, scene))
            .shownBy(
                scene.has(Kind.LOCKS) ? Kind.LOCKS : Kind.WALL, scene.has(Kind.LOCKS) ? type : "");
    if (holder.isKnown()) {
      cause.say(
          (holder.own.value() == held.value()
                  ? "Its holder was always seen"
                  : "Its holder was most often seen")
              + holder.inFull()
              + ".");
    }
    cause.asVictim = "threads waited " + Text.duration(lock.value()) + " for " + which + site.at();
    // Only one thread at a time can be the holder.
    cause.explains =
        other ->
            other.is(Type.CPU, Type.WAITING)
                && scene.threads(other.parts.value()) < 1.5
                && (other.isIn(holder.method) || other.isIn(site.method));
    return Optional.of(cause);
  }

  /** Whether the threads in a method only went on with the waits that they were in, to the end. */
  private boolean neverMoves(Site site) {
    Predicate<Part> isThere = part -> site.isKnown() && scene.isUnder(part, site.method);
    Amounts late = scene.within(Kind.WALL, 2 / 3.0, 1).where(isThere);
    return scene.elapsed >= STUCK_NANOS
        && scene.eventsOf(Kind.WALL) != null
        && late.value() > 0
        && late.where(part -> !Scene.waits(part)).value() == 0
        && late.count() <= late.by(Part::thread).size()
        && scene.within(Kind.CPU, 2 / 3.0, 1).where(isThere).value() == 0
        && scene.within(Kind.LOCKS, 2 / 3.0, 1).where(isThere).count()
            <= late.by(Part::thread).size()
        && late.where(part -> part.thread().equals(ThreadIdentity.UNNAMED)).value() == 0;
  }

  /**
   * A holder that runs cannot be looked at, but is the one thread in the method that is not
   * blocked.
   */
  private Amounts unblockedUnder(Site site) {
    return scene
        .of(Kind.WALL)
        .where(
            part ->
                !part.label().equals(ThreadStates.BLOCKED)
                    && !scene.is(part, Doing.LOCKING)
                    && site.isKnown()
                    && scene.isUnder(part, site.method));
  }
}

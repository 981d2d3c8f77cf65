package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.ThreadStates;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Places;
import dev.borescope.internal.report.text.Text;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds waits on threads that many tasks share: event loops, and virtual threads' carriers. */
final class ThreadRules {
  private static final double LEAST_THREADS = 0.1;

  private final Scene scene;

  ThreadRules(Scene scene) {
    this.scene = scene;
  }

  List<Cause> find() {
    return Stream.concat(pinning().stream(), eventLoop().stream()).toList();
  }

  private Optional<Cause> pinning() {
    Amounts wall = scene.of(Kind.WALL);
    Amounts pinned =
        wall.where(part -> !scene.is(part, Doing.LOADING) || scene.isApplication(part))
            .where(part -> !part.labels().get(LabelSet.PIN).isEmpty())
            .largest(part -> part.labels().get(LabelSet.PIN));
    if (scene.threads(pinned.value()) < LEAST_THREADS) {
      return Optional.empty();
    }
    Site site = scene.siteOf(pinned);
    long queued = wall.where(part -> part.label().equals(ThreadStates.QUEUED)).value();
    Cause cause =
        new Cause(
                Type.PINNED,
                pinned.value() + queued,
                Places.brief(pinned.name)
                    + " pinned virtual threads to their carriers for "
                    + Text.duration(pinned.value())
                    + ".",
                pinned,
                site)
            .of(pinned.name)
            .say(
                "On average "
                    + Text.rounded(scene.threads(pinned.value()))
                    + " carriers could run no other virtual thread.")
            .say(site.sentence("the waiting"))
            .shownBy(Kind.WALL, ThreadStates.PINNED);
    if (queued > 0) {
      cause.victims.add("virtual threads waited " + Text.duration(queued) + " for a carrier");
    }
    cause.explains =
        other -> isPartOf(other, pinned) || (other.is(Type.EXECUTOR) && other.parts.value() == 0);
    return Optional.of(cause);
  }

  private Optional<Cause> eventLoop() {
    Amounts blocked =
        scene
            .of(Kind.WALL)
            .where(
                part ->
                    Scene.waits(part)
                        && scene.is(part, Doing.EVENT_LOOP)
                        && (scene.isApplication(part) || scene.is(part, Doing.SQL))
                        && !scene.is(part, Doing.LISTENING, Doing.LOADING, Doing.COLLECTING)
                        && !part.label().equals(ThreadStates.IN_JVM));
    if (scene.threads(blocked.value()) < LEAST_THREADS) {
      return Optional.empty();
    }
    Site site = scene.siteOf(blocked);
    String pool = blocked.largest(part -> ThreadIdentity.poolOf(part.thread())).name;
    Cause cause =
        new Cause(
                Type.EVENT_LOOP,
                blocked.value(),
                Words.who(blocked, site)
                    + " blocks the event loop "
                    + pool
                    + ", for "
                    + Text.duration(blocked.value())
                    + " in all.",
                blocked,
                site)
            .of(pool)
            .say(
                "Its threads were "
                    + Words.mostOften(blocked, scene)
                    + "; meanwhile they served no other connection.")
            .say(Words.perRequest(blocked, scene))
            .shownBy(Kind.WALL, "");
    cause.explains =
        other ->
            isPartOf(other, blocked) || (other.is(Type.EXECUTOR) && other.resource.equals(pool));
    return Optional.of(cause);
  }

  /** Whether it is only what those threads waited for. */
  private boolean isPartOf(Cause other, Amounts waits) {
    return other.is(Type.LOCK, Type.SLOW_PEER, Type.SLOW_STATEMENT, Type.WAITING)
        && 10 * waits.where(part -> scene.isUnder(part, other.site.method)).value() > waits.value();
  }
}

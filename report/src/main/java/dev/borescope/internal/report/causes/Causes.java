package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.ThreadStates;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Places;
import dev.borescope.internal.report.requests.RequestFigures;
import dev.borescope.internal.report.requests.SlowRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds what costs some recordings' work most. Each rule gives causes in one currency, the time of
 * threads and of queued tasks. Effects then go under their causes. {@code docs/diagnosis.md} has
 * the thresholds.
 */
public final class Causes {
  private final List<Cause> ranked = new ArrayList<>();
  private final List<String> polls = new ArrayList<>();
  private final Scene scene;
  private final long workNanos;

  public Causes(
      Profiles profiles,
      Places places,
      @Nullable RequestFigures requests,
      List<SlowRequest> slowest) {
    scene = new Scene(profiles, places);
    long work = workOf(scene);
    // What stops every thread costs its share of the work, however little of that there is.
    long whole = Math.max(work, scene.elapsed);
    // An earlier cause is asked first whether it explains another.
    ranked.addAll(new LockRules(scene).deadlock(whole));
    ranked.addAll(new CompilerRules(scene).find());
    ranked.addAll(new LeakRules(scene, whole).find());
    ranked.addAll(new CpuRules(scene).exceptions());
    ranked.addAll(new StopRules(scene, whole).find());
    ranked.addAll(new ThreadRules(scene).find());
    ranked.addAll(new LockRules(scene).convoys());
    ranked.addAll(new SqlRules(scene).find());
    ranked.addAll(new PoolRules(scene).find());
    ranked.addAll(new WaitRules(scene).find());
    ranked.addAll(new CpuRules(scene).hotMethods());
    if (requests != null) {
      EndpointRules endpoints = new EndpointRules(scene, requests);
      ranked.addAll(endpoints.find(slowest));
      polls.addAll(endpoints.polls());
    }
    putEffectsUnderCauses();
    ranked.sort(Comparator.comparingLong(Causes::rankOf).reversed());
    // A log has no samples of the work.
    workNanos =
        Math.max(work == 0 ? whole : work, ranked.stream().mapToLong(Cause::costNanos).sum());
  }

  /** The costliest first. */
  public List<Cause> all() {
    return Collections.unmodifiableList(ranked);
  }

  /** The time of all threads and tasks that were not idle. */
  public long workNanos() {
    return workNanos;
  }

  /** The time at the start that was not judged. */
  public long warmUpNanos() {
    return scene.warmUpNanos;
  }

  /**
   * A sentence on the longest wait in the application's code, for when none is a cause; or empty.
   */
  public String longestWait() {
    if (!polls.isEmpty()) {
      return "Requests of "
          + String.join(" and ", polls)
          + " wait for long, which is taken for a long poll or a stream.";
    }
    Amounts waits =
        scene
            .of(Kind.WALL)
            .where(
                part ->
                    Scene.waits(part)
                        && scene.isApplication(part)
                        && !scene.is(part, Doing.LISTENING));
    return waits.value() == 0
        ? ""
        : "The application's threads were most often "
            + Words.mostOften(waits, scene)
            + ", which is taken for idleness or ordinary work.";
  }

  /** Some of a hot method's work is needed, whereas all of a wait is lost. */
  private static long rankOf(Cause cause) {
    return cause.is(Type.CPU) && cause.victims.isEmpty() ? cause.nanos / 2 : cause.nanos;
  }

  /** Symptoms go first, so that a pool brings its own victims to whatever holds it. */
  private void putEffectsUnderCauses() {
    List<Cause> effects = new ArrayList<>(ranked);
    Collections.reverse(effects);
    effects.sort(
        Comparator.comparing(
            it -> it.is(Type.CPU) ? 2 : it.is(Type.EXECUTOR, Type.CONNECTION_POOL) ? 1 : 0));
    for (Cause effect : effects) {
      Optional<Cause> cause =
          ranked.stream()
              .filter(
                  it ->
                      !it.equals(effect) && (it.explains.test(effect) || effect.isHeldBy.test(it)))
              .findFirst();
      if (cause.isPresent()) {
        cause.get().absorb(effect);
        ranked.remove(effect);
      }
    }
  }

  private static long workOf(Scene scene) {
    long busy =
        scene
            .of(Kind.WALL)
            .where(
                part ->
                    scene.places.isJava(part.stack())
                        && !scene.is(part, Doing.LISTENING)
                        && (!Scene.waits(part)
                            || scene.isInRequest(part)
                            || part.label().equals(ThreadStates.BLOCKED)
                            || scene.is(part, Doing.SQL, Doing.BORROWING, Doing.LOCKING)))
            .value();
    long measured = scene.javaCpu().value() + scene.of(Kind.LOCKS).value();
    return Math.max(
        scene.of(Kind.REQUESTS).value(),
        Math.max(busy, measured) + scene.of(JvmKinds.BACKLOG).value());
  }
}

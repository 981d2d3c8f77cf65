package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.ThreadStates;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Amounts.Part;
import dev.borescope.internal.report.places.Places;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds hot methods and storms of exceptions. */
final class CpuRules {
  private static final List<String> CALLBACKS =
      List.of(".equals", ".hashCode", ".compareTo", ".compare");
  private static final double HOT_SHARE = 0.4;
  private static final double NEXT_SHARE = 0.25;
  private static final double LEAST_CORES = 0.2;
  private static final long SLOW_REQUEST_NANOS = 20_000_000;

  /** With fewer, a share is too rough to put into words. */
  private static final int LEAST_SAMPLES = 20;

  private static final int STORM_PER_SECOND = 2000;
  private static final int STORM_PER_REQUEST = 50;
  private static final double STORM_CORES = 0.05;
  private static final long LEAST_NANOS_EACH = 1000;

  private final Scene scene;

  /** By method, since a large profile has a million parts. */
  private final Map<String, Boolean> callbacks = new HashMap<>();

  CpuRules(Scene scene) {
    this.scene = scene;
  }

  List<Cause> hotMethods() {
    Amounts all = scene.javaCpu();
    long walks = scene.profiles.of(Kind.CPU).sources().stream().mapToLong(Source::walks).sum();
    // Sending and receiving is what a healthy service spends its CPU on.
    Amounts computing =
        all.where(
            part -> !scene.is(part, Doing.LOADING, Doing.HTTP, Doing.SOCKET, Doing.LISTENING));
    List<Cause> found = new ArrayList<>();
    for (Amounts method : computing.by(this::owner)) {
      double share = method.shareOf(all);
      if (share < NEXT_SHARE / 2 || method.shareOf(scene.of(Kind.CPU)) * walks < LEAST_SAMPLES) {
        break;
      }
      boolean standsOut =
          share >= (found.isEmpty() ? HOT_SHARE : NEXT_SHARE)
              && scene.threads(Math.max(method.value(), runnable(method.name))) >= LEAST_CORES;
      if (standsOut || scene.slowedBy(method, SLOW_REQUEST_NANOS).isPresent()) {
        found.add(hot(method));
      }
    }
    return found;
  }

  /** What a collection calls back is part of the look-up or the sort that its caller asked for. */
  private String owner(Part part) {
    String method = scene.method(part);
    boolean isCallback =
        callbacks.computeIfAbsent(method, it -> CALLBACKS.stream().anyMatch(it::endsWith));
    String caller = isCallback ? scene.places.caller(part.stack()) : "";
    return caller.isEmpty() ? method : caller;
  }

  /** On a crowded machine a method wants more CPU time than it gets. */
  private long runnable(String method) {
    return scene
        .of(Kind.WALL)
        .where(part -> part.label().equals(ThreadStates.RUNNING) && owner(part).equals(method))
        .value();
  }

  private Cause hot(Amounts method) {
    Site site = scene.siteOf(method);
    String uses =
        Places.brief(method.name)
            + " uses "
            + Amounts.percent(method.shareOf(scene.of(Kind.CPU)))
            + " of the CPU time";
    Amounts loop = method.where(part -> scene.is(part, Doing.EVENT_LOOP));
    String pool = loop.largest(part -> ThreadIdentity.poolOf(part.thread())).name;
    Cause cause =
        scene.has(Kind.WALL) && 2 * loop.value() > method.value()
            ? new Cause(
                    Type.EVENT_LOOP,
                    method.value(),
                    uses
                        + (pool.equals(Profile.UNKNOWN_THREAD)
                            ? ", and blocks an event loop"
                            : ", and blocks the event loop " + pool)
                        + " with it.",
                    method,
                    site)
                .of(pool)
            : new Cause(Type.CPU, method.value(), uses + ".", method, site)
                .of(method.largest(Part::endpoint).name);
    return cause
        .say(site.sentence("that"))
        .say(Words.perRequest(method, scene))
        .shownBy(Kind.CPU, "");
  }

  List<Cause> exceptions() {
    Amounts throwing =
        scene
            .javaCpu()
            .where(part -> scene.is(part, Doing.THROWING) && !scene.is(part, Doing.LOADING));
    Amounts type =
        scene
            .of(Kind.EXCEPTIONS)
            .where(part -> !scene.is(part, Doing.LOADING))
            .largest(Part::label);
    Amounts counted = type.largest(scene::method);
    Amounts ofEndpoint = counted.largest(Part::endpoint);
    long requests = scene.requestsOf(ofEndpoint.name).count();
    boolean isMany =
        counted.value() >= STORM_PER_SECOND / 2
            && (scene.perSecond(counted.value()) >= STORM_PER_SECOND
                || (requests > 0 && ofEndpoint.value() >= STORM_PER_REQUEST * requests));
    boolean isCostly =
        scene.threads(throwing.value()) >= STORM_CORES
            && throwing.shareOf(scene.javaCpu()) >= NEXT_SHARE
            && throwing.count() >= LEAST_SAMPLES;
    if (!isMany && !isCostly) {
      return List.of();
    }
    Site site = scene.siteOf(isMany ? counted : scene.before(throwing, Doing.THROWING));
    String name =
        isMany
            ? type.name
            : throwing.largest(part -> scene.doings.classOf(part.stack(), Doing.THROWING)).name;
    String ofClass = name.isEmpty() ? "" : ", of " + name;
    String text =
        site.nameOr("The application")
            + (isMany
                ? " makes "
                    + Text.rounded(scene.perSecond(counted.value()))
                    + " exceptions a second"
                : " spends "
                    + Amounts.percent(throwing.shareOf(scene.of(Kind.CPU)))
                    + " of the CPU time on a storm of exceptions")
            + ofClass
            + ".";
    Cause cause =
        new Cause(
                Type.EXCEPTIONS,
                Math.max(throwing.value(), LEAST_NANOS_EACH * counted.value()),
                text,
                throwing,
                site)
            .of(name)
            .say(site.sentence("them").replace(" is at ", " are made at "))
            .shownBy(isMany ? Kind.EXCEPTIONS : Kind.CPU, isMany ? name : "");
    if (isMany && requests > 0) {
      cause.say(
          "That is "
              + Text.rounded((double) ofEndpoint.value() / requests)
              + " for each request of "
              + ofEndpoint.name
              + ".");
    }
    cause.explains =
        other ->
            other.is(Type.CPU, Type.ALLOCATION, Type.EVENT_LOOP)
                && 4 * other.parts.where(part -> scene.is(part, Doing.THROWING)).value()
                    >= Math.max(1, other.parts.value());
    return List.of(cause);
  }
}

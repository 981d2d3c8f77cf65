package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.StackTree;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Amounts.Part;
import dev.borescope.internal.report.places.Places;
import dev.borescope.internal.report.text.Text;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what keeps code from being compiled, or from staying so. Warming up is neither. */
final class CompilerRules {
  private static final int LEAST_DISCARDS = 10;
  private static final double DISCARDS_PER_SECOND = 1;
  private static final double TRAPPING_CORES = 0.1;
  private static final double FULL_SHARE = 0.85;

  private final Scene scene;
  private final long compilingNanos;

  CompilerRules(Scene scene) {
    this.scene = scene;
    compilingNanos = scene.of(Kind.CPU).where(part -> isCompiler(part.thread())).value();
  }

  /** The kernel cuts a thread's name short. */
  private static boolean isCompiler(String thread) {
    return thread.startsWith("C1 CompilerThre") || thread.startsWith("C2 CompilerThre");
  }

  List<Cause> find() {
    return Stream.concat(
            scene.runs().stream().flatMap(run -> fullCache(run).stream()).limit(1),
            discards().or(this::traps).stream())
        .toList();
  }

  private Optional<Cause> fullCache(Scene.Run run) {
    long used = run.of(Gauge.CODE_CACHE).max();
    long limit = run.of(Gauge.CODE_CACHE_LIMIT).last();
    boolean wasFull = run.of(Gauge.CODE_CACHE_FULL).last() > 0;
    // The JVM says the same of a compiler that the user has switched off.
    boolean isOff = wasFull && run.of(Gauge.COMPILER_OFF).last() > 0;
    if (!isOff
        && run.rise(Gauge.CODE_CACHE_FULL) == 0
        && !(wasFull && used >= FULL_SHARE * limit)) {
      return Optional.empty();
    }
    Amounts slow = scene.javaCpu().where(part -> tierOf(part) == FrameKind.INTERPRETED);
    Site site = scene.siteOf(slow);
    Cause cause =
        new Cause(
                Type.CODE_CACHE,
                slow.value() + compilingNanos,
                "The code cache is full, "
                    + (isOff
                        ? "and the JIT compiler is switched off."
                        : "so the JIT compiler stops and starts."),
                slow,
                site)
            .of("code cache")
            .say(
                "It holds "
                    + Text.size(used)
                    + " of "
                    + Text.size(limit)
                    + ", and "
                    + Amounts.percent(slow.shareOf(scene.javaCpu()))
                    + " of Java code's CPU time is in the interpreter.")
            .say(site.sentence("that"))
            .shownBy(Kind.CPU, "");
    cause.explains =
        other -> other.is(Type.DEOPTIMISATION) || (other.is(Type.CPU) && isUncompiled(other));
    return Optional.of(cause);
  }

  private Optional<Cause> discards() {
    Amounts late = scene.within(JvmKinds.DISCARDS, 0.6, 1);
    List<Amounts> methods =
        scene.of(JvmKinds.DISCARDS).by(Part::label).stream()
            .filter(
                it ->
                    it.value() >= LEAST_DISCARDS
                        && scene.perSecond(it.value()) >= DISCARDS_PER_SECOND)
            .filter(
                it -> 5 * late.where(part -> part.label().equals(it.name)).value() >= it.value())
            .toList();
    if (methods.isEmpty()) {
      return Optional.empty();
    }
    // The one in which most time goes says more than the JDK's glue around it.
    Amounts method =
        Collections.max(
            methods,
            Comparator.comparingLong(
                it -> scene.javaCpu().where(part -> scene.method(part).equals(it.name)).value()));
    Amounts slow =
        scene
            .javaCpu()
            .where(
                part ->
                    (tierOf(part) != FrameKind.C2 || scene.is(part, Doing.DEOPTIMISING))
                        && scene.isUnder(part, method.name));
    Site site = scene.siteOf(method);
    Cause cause =
        new Cause(
                Type.DEOPTIMISATION,
                slow.value() + compilingNanos,
                Places.brief(method.name)
                    + " is compiled and deoptimised over and over, "
                    + Text.rounded(scene.perSecond(method.value()))
                    + " times a second.",
                slow,
                site)
            .of(method.name)
            .say(site.isKnown() ? "Its code is discarded" + site.inFull() + "." : "")
            .say(
                "The JIT compiler took "
                    + Text.duration(compilingNanos)
                    + " of CPU time, and the method ran unoptimised for "
                    + Text.duration(slow.value())
                    + ".")
            .shownBy(Kind.CPU, "");
    cause.explains =
        other ->
            other.is(Type.CPU)
                && (other.isIn(site.method) || other.isIn(method.name) || isUncompiled(other));
    return Optional.of(cause);
  }

  /** Code that leaves for the interpreter again and again, and is never compiled anew. */
  private Optional<Cause> traps() {
    Amounts trapping = scene.javaCpu().where(part -> scene.is(part, Doing.DEOPTIMISING));
    if (scene.elapsed == 0 || scene.threads(trapping.value()) < TRAPPING_CORES) {
      return Optional.empty();
    }
    Site site = scene.siteOf(trapping);
    Cause cause =
        new Cause(
                Type.DEOPTIMISATION,
                trapping.value(),
                site.nameOr("Compiled code")
                    + " is deoptimised over and over, which takes "
                    + Amounts.percent(trapping.shareOf(scene.of(Kind.CPU)))
                    + " of the CPU time.",
                trapping,
                site)
            .of(site.method)
            .say(site.sentence("that"))
            .shownBy(Kind.CPU, "");
    cause.explains = other -> other.is(Type.CPU) && other.isIn(site.method);
    return Optional.of(cause);
  }

  private boolean isUncompiled(Cause hot) {
    return 2 * hot.parts.where(part -> tierOf(part) != FrameKind.C2).value() > hot.parts.value();
  }

  /** That of the innermost Java frame that is not inlined. */
  private FrameKind tierOf(Part part) {
    StackTree stacks = scene.profiles.stacks();
    for (int node = part.stack(); node != StackTree.ROOT; node = stacks.parent(node)) {
      FrameKind kind = stacks.leaf(node).kind();
      if (kind == FrameKind.INTERPRETED || kind == FrameKind.C1 || kind == FrameKind.C2) {
        return kind;
      }
    }
    return FrameKind.JAVA;
  }
}

package dev.borescope.internal.agent.trace;

import dev.borescope.internal.options.trace.Declaration;
import dev.borescope.internal.options.trace.Route;
import dev.borescope.internal.options.trace.TextMask;
import dev.borescope.internal.options.trace.TraceOptions;
import dev.borescope.internal.options.trace.Tracepoints;
import dev.borescope.internal.options.trace.Trigger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options, worked out for the probes. It never changes; new options make a new one. */
final class Plan {
  final TraceOptions options;
  final int maxChars;
  final int threadSuspensions;
  final TextMask[] textMasks;
  final boolean masksMethods;
  final boolean hasMasks;

  /**
   * By tracepoint: whether it has a destination or, for a hook's entry, either of its exits has.
   */
  private final boolean[] wanted;

  /** By tracepoint. */
  final byte[] routes;

  /** By tracepoint; null where there is none. */
  final ArmedTrigger[] @Nullable [] pointTriggers;

  final ArmedTrigger[] triggers;
  final boolean hasMethodTriggers;
  final boolean hasThrowTriggers;

  /** Whether a {@code tpnid} or a {@code group} waits for any of mt. */
  final boolean watchesMethodTrace;

  final boolean tracesMethods;

  /** Whether anything goes to {@code count}. */
  final boolean counts;

  final boolean hasExternal;

  /** Whether all of mt goes to {@code maximal} and nowhere else, and sets off no trigger. */
  final boolean onlyBuffers;

  /** The same for {@code count}, if also no method is watched. */
  final boolean onlyCounts;

  /**
   * Triggers that the earlier plan had keep their counts.
   *
   * @param switchedOff the tracepoints that the budget has taken out
   */
  Plan(TraceOptions options, List<Declaration> points, BitSet switchedOff, @Nullable Plan earlier) {
    this.options = options;
    maxChars = options.maxStringLength();
    threadSuspensions = options.threadSuspensions();
    textMasks = options.textMasks().toArray(new TextMask[0]);
    masksMethods = options.methods().masksAny();
    hasMasks = masksMethods || textMasks.length > 0;
    triggers = arm(options.triggers(), earlier);
    routes = new byte[points.size()];
    pointTriggers = new ArmedTrigger[points.size()][];
    for (int index = 0; index < routes.length; index++) {
      routes[index] = switchedOff.get(index) ? 0 : (byte) options.routesOf(points.get(index));
      pointTriggers[index] = routes[index] == 0 ? null : triggersOf(points.get(index));
    }
    wanted = new boolean[routes.length];
    int used = 0;
    for (int index = 0; index < routes.length; index++) {
      used |= routes[index];
      int ofExits = routes[Hook.exitOf(index, false)] | routes[Hook.exitOf(index, true)];
      wanted[index] = (routes[index] | ofExits) != 0 && !switchedOff.get(index);
    }
    counts = (used & Route.COUNT) != 0;
    hasExternal = (used & Route.EXTERNAL) != 0;
    boolean onMethods = false;
    boolean onThrows = false;
    for (ArmedTrigger armed : triggers) {
      onMethods |= armed.trigger.method != null;
      onThrows |= armed.trigger.throwable != null;
    }
    boolean onMethodTrace = false;
    for (int index = 0; index < Tracepoints.METHOD_POINTS; index++) {
      onMethodTrace |= pointTriggers[index] != null;
    }
    watchesMethodTrace = onMethodTrace;
    hasMethodTriggers = onMethods;
    hasThrowTriggers = onThrows;
    tracesMethods = onMethods || masksMethods || !allOfMethodTraceIs(points, 0);
    onlyBuffers = allOfMethodTraceIs(points, Route.MAXIMAL);
    onlyCounts = !onMethods && !masksMethods && allOfMethodTraceIs(points, Route.COUNT);
  }

  boolean wants(int index) {
    return wanted[index];
  }

  /** Whether a trigger waits for a tracepoint or, for a hook's entry, for either of its exits. */
  boolean isWatched(int index) {
    return pointTriggers[index] != null
        || pointTriggers[Hook.exitOf(index, false)] != null
        || pointTriggers[Hook.exitOf(index, true)] != null;
  }

  private boolean allOfMethodTraceIs(List<Declaration> points, int route) {
    for (int index = 0; index < Tracepoints.METHOD_POINTS; index++) {
      if (points.get(index).canFire() && (routes[index] != route || pointTriggers[index] != null)) {
        return false;
      }
    }
    return true;
  }

  private ArmedTrigger @Nullable [] triggersOf(Declaration point) {
    List<ArmedTrigger> found = new ArrayList<>();
    for (ArmedTrigger armed : triggers) {
      if (armed.trigger.tracepoints != null && armed.trigger.tracepoints.selects(point)) {
        found.add(armed);
      }
    }
    return found.isEmpty() ? null : found.toArray(new ArmedTrigger[0]);
  }

  private static ArmedTrigger[] arm(List<Trigger> clauses, @Nullable Plan earlier) {
    ArmedTrigger[] armed = new ArmedTrigger[clauses.size()];
    for (int index = 0; index < armed.length; index++) {
      armed[index] = new ArmedTrigger(clauses.get(index));
      for (ArmedTrigger old : earlier == null ? new ArmedTrigger[0] : earlier.triggers) {
        armed[index] = old.trigger == clauses.get(index) ? old : armed[index];
      }
    }
    return armed;
  }
}

package dev.borescope.internal.agent.trace;

import dev.borescope.internal.recording.trace.Declaration;
import dev.borescope.internal.recording.trace.Route;
import dev.borescope.internal.recording.trace.TraceOptions;
import dev.borescope.internal.recording.trace.Tracepoints;
import dev.borescope.internal.recording.trace.Trigger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options, worked out for the probes. It never changes; new options make a new one. */
final class Plan {
  private static final int[] METHOD_POINTS = {
    Tracepoints.METHOD_ENTRY, Tracepoints.STATIC_ENTRY, Tracepoints.METHOD_EXIT,
        Tracepoints.STATIC_EXIT,
    Tracepoints.METHOD_THROWN, Tracepoints.STATIC_THROWN, Tracepoints.METHOD_ARGUMENTS,
        Tracepoints.STATIC_ARGUMENTS,
    Tracepoints.STRING_ARGUMENTS, Tracepoints.RETURN_VALUE, Tracepoints.THROWN_VALUE
  };

  final TraceOptions options;
  final int maxChars;
  final int threadSuspensions;

  /** By tracepoint. */
  final byte[] routes;

  /** By tracepoint; null where there is none. */
  final ArmedTrigger[] @Nullable [] pointTriggers;

  final ArmedTrigger[] triggers;
  final boolean hasMethodTriggers;
  final boolean hasThrowTriggers;
  final boolean tracesMethods;

  /** Whether all of mt goes to {@code maximal} and nowhere else, with no trigger to look for. */
  final boolean onlyBuffers;

  /** The same for {@code count}. */
  final boolean onlyCounts;

  /** Triggers that the earlier plan had keep their counts. */
  Plan(TraceOptions options, List<Declaration> points, @Nullable Plan earlier) {
    this.options = options;
    maxChars = options.maxStringLength();
    threadSuspensions = options.threadSuspensions();
    triggers = arm(options.triggers(), earlier);
    routes = new byte[points.size()];
    pointTriggers = new ArmedTrigger[points.size()][];
    for (int index = 0; index < routes.length; index++) {
      routes[index] = (byte) options.routesOf(points.get(index));
      pointTriggers[index] = routes[index] == 0 ? null : triggersOf(points.get(index));
    }
    boolean onMethods = false;
    boolean onThrows = false;
    for (ArmedTrigger armed : triggers) {
      onMethods |= armed.trigger.method != null;
      onThrows |= armed.trigger.throwable != null;
    }
    hasMethodTriggers = onMethods;
    hasThrowTriggers = onThrows;
    tracesMethods = onMethods || !allOfMethodTraceIs(0);
    onlyBuffers = !onMethods && allOfMethodTraceIs(Route.MAXIMAL);
    onlyCounts = !onMethods && allOfMethodTraceIs(Route.COUNT);
  }

  /**
   * Whether a tracepoint has a destination or, for the entry of a hook, either of its exits has.
   */
  boolean wants(int index) {
    return (routes[index] | routes[Hook.exitOf(index, false)] | routes[Hook.exitOf(index, true)])
        != 0;
  }

  private boolean allOfMethodTraceIs(int route) {
    for (int index : METHOD_POINTS) {
      if (routes[index] != route || pointTriggers[index] != null) {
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

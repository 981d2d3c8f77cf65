package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Says what the rules could look for in some recordings. */
public final class Checked {
  private Checked() {}

  public static List<String> in(Profiles profiles) {
    Predicate<Kind> has = kind -> !profiles.of(kind).sources().isEmpty();
    boolean hasGauges =
        profiles.gauges().values().stream().anyMatch(it -> it.of(Gauge.THREADS).size() > 0);
    Map<String, Boolean> checks = new LinkedHashMap<>();
    checks.put("hot methods", has.test(Kind.CPU));
    checks.put("SQL", has.test(Kind.SQL) || has.test(Kind.WALL));
    checks.put("peers", has.test(Kind.IO) || has.test(Kind.WALL));
    checks.put("pools", has.test(Kind.QUEUE) || has.test(JvmKinds.DEADLOCKS));
    checks.put("event loops", has.test(Kind.WALL));
    checks.put("locks", has.test(Kind.LOCKS) || has.test(Kind.WALL));
    checks.put("deadlocks", has.test(JvmKinds.DEADLOCKS));
    checks.put("pinning", has.test(Kind.WALL));
    checks.put("exceptions", has.test(Kind.EXCEPTIONS) || has.test(Kind.CPU));
    checks.put("allocation", has.test(Kind.ALLOC));
    checks.put("collections", !profiles.pauses().isEmpty());
    // In a GC log, only old collections tell growth from garbage.
    Gauge left = has.test(Kind.PAUSES) ? Gauge.HEAP_LIVE : Gauge.HEAP_AFTER_GC;
    checks.put(
        "heap growth",
        profiles.gauges().values().stream().anyMatch(it -> it.of(left).size() > 1)
            && profiles.of(Kind.PAUSES).sources().stream().allMatch(it -> it.durationNanos() > 0));
    checks.put("native memory", has.test(Kind.NATIVE));
    checks.put("safepoints", hasGauges && !profiles.pauses().isEmpty());
    for (String check : List.of("threads", "the JIT", "throttling")) {
      checks.put(check, hasGauges);
    }
    checks.values().removeIf(isChecked -> !isChecked);
    return List.copyOf(checks.keySet());
  }
}

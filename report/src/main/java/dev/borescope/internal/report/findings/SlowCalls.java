package dev.borescope.internal.report.findings;

import dev.borescope.internal.model.Call;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.report.findings.CallIndex.Entry;
import dev.borescope.internal.report.places.Places;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Picks the traced calls that are worth explaining. */
final class SlowCalls {
  private static final int LISTED = 50;
  private static final int LISTED_OF_ONE_METHOD = 10;
  private static final int NEIGHBOURS = 4;

  /** A call that takes this much of a listed one is the same story, and is told there. */
  private static final double SAME_STORY = 0.5;

  private SlowCalls() {}

  /** The slowest first, but loops last. */
  static List<SlowCall> of(Profiles profiles, Timeline timeline, CallIndex index, Places places) {
    List<Entry> picked = pick(index);
    List<CallSamples> samples =
        CallSamples.of(picked.stream().map(Entry::call).toList(), profiles, timeline, places);
    List<SlowCall> slow = new ArrayList<>();
    for (Entry entry : picked) {
      Call call = entry.call();
      CallSamples inside = samples.get(slow.size());
      List<Call> like = index.like(call);
      slow.add(
          new SlowCall(
              call,
              timeline.lanes().get(call.lane()),
              entry.isLoop(),
              like.size(),
              like.isEmpty() ? 0 : like.get(like.size() / 2).nanos(),
              index.around(entry, NEIGHBOURS),
              callees(index.inside(entry)),
              inside.pausedNanos(),
              inside.samples(),
              inside.reason()));
    }
    return slow;
  }

  private static List<Entry> pick(CallIndex index) {
    List<Entry> picked = new ArrayList<>();
    Map<String, Integer> perMethod = new HashMap<>();
    for (boolean loops : new boolean[] {false, true}) {
      for (Entry entry : index.longestFirst()) {
        if (picked.size() < LISTED
            && entry.isLoop() == loops
            && perMethod.getOrDefault(entry.call().name(), 0) < LISTED_OF_ONE_METHOD
            && !isTold(entry, picked)) {
          picked.add(entry);
          perMethod.merge(entry.call().name(), 1, Integer::sum);
        }
      }
    }
    return picked;
  }

  private static boolean isTold(Entry entry, List<Entry> picked) {
    return picked.stream()
        .map(Entry::call)
        .anyMatch(
            outer ->
                CallIndex.holds(outer, entry.call())
                    && entry.call().nanos() >= SAME_STORY * outer.nanos());
  }

  private static List<SlowCall.Callee> callees(List<Call> inside) {
    Map<Method, SlowCall.Callee> byMethod = new LinkedHashMap<>();
    Map<Method, Call> outermost = new HashMap<>();
    // Backwards, a call comes before those that it holds.
    for (int place = inside.size() - 1; place >= 0; place--) {
      Call call = inside.get(place);
      Method method = Objects.requireNonNull(call.entry().method());
      Call outer = outermost.get(method);
      boolean recurs = outer != null && CallIndex.holds(outer, call);
      if (!recurs) {
        outermost.put(method, call);
      }
      byMethod.merge(
          method,
          new SlowCall.Callee(call, 1, recurs ? 0 : call.nanos()),
          (sum, one) ->
              new SlowCall.Callee(
                  call.nanos() > sum.slowest().nanos() ? call : sum.slowest(),
                  sum.calls() + 1,
                  sum.nanos() + one.nanos()));
    }
    return byMethod.values().stream()
        .sorted(Comparator.comparingLong(SlowCall.Callee::nanos).reversed())
        .limit(NEIGHBOURS)
        .toList();
  }
}

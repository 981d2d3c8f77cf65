package dev.borescope.internal.agent.watch;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.agent.budget.Meter;
import dev.borescope.internal.agent.budget.Probes;
import dev.borescope.internal.agent.instrument.Instrumenter;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.options.values.Shares;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A watch's methods, for the budget. A masked one stops being shown, and goes on masking. */
final class WatchProbes implements Probes {
  private final Meter meter;
  private final CallProbe probe;
  private final WatchAdvice advice;
  private final Instrumenter instrumenter;
  private final Notes notes;

  WatchProbes(
      Meter meter, CallProbe probe, WatchAdvice advice, Instrumenter instrumenter, Notes notes) {
    this.meter = meter;
    this.probe = probe;
    this.advice = advice;
    this.instrumenter = instrumenter;
    this.notes = notes;
  }

  @Override
  public Meter meter() {
    return meter;
  }

  @Override
  public boolean isNeeded(int number) {
    return false;
  }

  @Override
  public List<Method> switchOff(List<Cut> cuts, Verdict verdict) {
    List<Method> methods = new ArrayList<>();
    for (Cut cut : cuts) {
      Method method = requireNonNull(probe.methods[cut.probe()]).method;
      if (meter.switchOff(cut.probe())) {
        note(
            "the budget of "
                + verdict.budget()
                + " switched off "
                + method.qualifiedName()
                + ", whose probes took "
                + Shares.percent(cut.partsPerMillion())
                + " of the CPU time at "
                + cut.callsPerSecond()
                + " calls a second");
        advice.switchOff(method);
        methods.add(method);
      }
    }
    return methods;
  }

  @Override
  public void rewrite(Set<String> classNames) {
    instrumenter.refresh(classNames);
  }

  @Override
  public void note(String sentence) {
    notes.add(sentence);
  }
}

package dev.borescope.internal.agent.trace;

import dev.borescope.internal.agent.budget.Meter;
import dev.borescope.internal.agent.budget.Probes;
import dev.borescope.internal.model.history.SwitchedOff;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.options.trace.Tracepoints;
import dev.borescope.internal.recording.box.Box;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The trace's methods and tracepoints, for the budget. */
final class TraceProbes implements Probes {
  private final Meter meter;
  private final Engine engine;
  private final MethodAdvice methods;
  private final TraceRecorder recorder;

  TraceProbes(Meter meter, Engine engine, MethodAdvice methods, TraceRecorder recorder) {
    this.meter = meter;
    this.engine = engine;
    this.methods = methods;
    this.recorder = recorder;
  }

  @Override
  public Meter meter() {
    return meter;
  }

  @Override
  public boolean isNeeded(int probe) {
    return MeteredProbe.isMethod(probe)
        ? methods.isWatched(methodOf(probe))
        : engine.plan.isWatched(MeteredProbe.idOf(probe));
  }

  @Override
  public List<Method> switchOff(List<Cut> cuts, Verdict verdict) {
    note(
        "The budget of "
            + verdict.budget()
            + " switched off some probes, so their later calls are missing; the report lists them.");
    List<Method> cutMethods = new ArrayList<>();
    // No mask may be added between the question and the cut.
    synchronized (recorder) {
      for (Cut cut : cuts) {
        int id = MeteredProbe.idOf(cut.probe());
        if (isNeeded(cut.probe()) || !meter.switchOff(cut.probe())) {
          continue;
        }
        if (MeteredProbe.isMethod(cut.probe())) {
          Method method = methodOf(cut.probe());
          methods.switchOff(id, method);
          cutMethods.add(method);
          record(method.qualifiedName() + method.descriptor(), cut, verdict);
        } else {
          engine.switchOff(id);
          record(engine.names.names.tracepoint(id).id(), cut, verdict);
        }
      }
    }
    return cutMethods;
  }

  @Override
  public void rewrite(Set<String> classNames) {
    recorder.rewrite(classNames);
  }

  @Override
  public void note(String sentence) {
    engine.names.note(sentence);
  }

  private void record(String name, Cut cut, Verdict verdict) {
    SwitchedOff probe =
        new SwitchedOff(name, verdict.nanos(), cut.callsPerSecond(), cut.partsPerMillion());
    engine.names.define(Box.SWITCHED_OFF, 0, probe.fields());
    ThreadTrace thread = engine.current();
    if (thread != null) {
      engine.dispatch.emit(
          thread, Tracepoints.BUDGET, engine.plan.routes[Tracepoints.BUDGET], name);
    }
  }

  private Method methodOf(int probe) {
    return engine.names.names.method(MeteredProbe.idOf(probe) << Box.METHOD_FLAG_BITS);
  }
}

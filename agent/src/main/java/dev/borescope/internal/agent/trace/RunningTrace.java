package dev.borescope.internal.agent.trace;

import dev.borescope.internal.agent.core.Outbox;
import org.jspecify.annotations.Nullable;

/** What the rest of the agent may ask of a trace, on any thread, and also after it has ended. */
public final class RunningTrace {
  private final Engine engine;
  private final MethodAdvice methods;
  volatile boolean hasEnded;

  RunningTrace(Engine engine, MethodAdvice methods) {
    this.engine = engine;
    this.methods = methods;
  }

  public boolean hasEnded() {
    return hasEnded;
  }

  /** Null if it prints on the process's standard error. */
  public @Nullable Outbox printed() {
    return engine.printed;
  }

  /** Stops or resumes tracing the current thread. Such stretches may nest. */
  public void mute(boolean begins) {
    engine.mute(begins);
  }

  public boolean hasMasks() {
    return engine.plan.hasMasks;
  }

  public boolean masksMethods() {
    return engine.plan.masksMethods;
  }

  public boolean masks(String className, String methodName) {
    return methods.masks(className, methodName);
  }

  /** Whether the current thread, which must be muted, is or may be inside a masked call. */
  public boolean isInsideMask() {
    Plan plan = engine.plan;
    if (!plan.masksMethods) {
      return false;
    }
    ThreadTrace thread = engine.current();
    return thread == null || thread.isInsideMask(plan) || hasEnded;
  }

  /** Whether its masks hide a string, a throwable's message or the inside of another object. */
  public boolean hides(Object value) {
    return engine.masks.hides(value, engine.plan.textMasks) || engine.masks.hidesInside(value);
  }
}

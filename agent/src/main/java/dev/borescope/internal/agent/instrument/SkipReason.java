package dev.borescope.internal.agent.instrument;

/** Why a method runs without probes. */
public enum SkipReason {
  ABSTRACT("abstract; name its implementations"),
  NATIVE("native"),
  TOO_MANY_ARGUMENTS("native, with over 14 arguments that are no floats, or over 8 that are"),
  TOO_MANY_NATIVES("native, and 4,096 such methods already match"),
  INTRINSIC("the JIT compiler replaces its code, so calls would be missed"),
  PROBES_NEED_IT("the probes themselves depend on it"),
  SWITCHES_THREADS("it mounts and unmounts virtual threads"),
  TOO_LARGE("probes would take it past a limit of the class file format"),
  TOO_LARGE_TO_COMPILE("probes would take it past the 8,000 bytes that the JIT compiler accepts"),
  ODD_CONSTRUCTOR("it overwrites 'this' before calling super()"),
  PROBE_INVISIBLE("its class loader hides the boot loader's classes"),
  UNREADABLE("its class file is malformed, or newer than this Borescope"),
  REFUSED("the JVM refused to change its class"),
  LOOP("changing its class would slow a running loop for good"),
  LOOP_BUT_CALLERS(
      "changing its class would slow a running loop for good, so only direct calls from other"
          + " classes have probes"),
  BREAKPOINT("changing its class would clear a debugger's breakpoints"),
  BREAKPOINT_BUT_CALLERS(
      "changing its class would clear a debugger's breakpoints, so only direct calls from other"
          + " classes have probes"),
  WAITED("its probes had to wait for a running loop or a breakpoint, so earlier calls are missing"),
  MISSED(
      "its class loaded when it could not be changed, as on a full stack, so its first calls are"
          + " missing");

  private final String text;

  SkipReason(String text) {
    this.text = text;
  }

  public String text() {
    return text;
  }

  /** Whether the method gets its probes now, having had none so far. */
  public boolean isPast() {
    return this == WAITED || this == MISSED;
  }

  /** What to say of a class that keeps its probes for this reason. */
  public String keptIn(String className) {
    return className
        + " keeps the probes that it had, idle once their recording ends: "
        + text
        + '.';
  }

  /** The same reason for a method of a held class whose callers get the probes. */
  SkipReason atCallers() {
    return this == LOOP ? LOOP_BUT_CALLERS : BREAKPOINT_BUT_CALLERS;
  }
}

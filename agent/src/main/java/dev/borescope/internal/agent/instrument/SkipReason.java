package dev.borescope.internal.agent.instrument;

/** Why a method runs without probes. */
public enum SkipReason {
  ABSTRACT("abstract; name its implementations"),
  NATIVE("native"),
  INTRINSIC("the JIT compiler replaces its code, so calls would be missed"),
  PROBES_NEED_IT("the probes themselves depend on it"),
  SWITCHES_THREADS("it mounts and unmounts virtual threads"),
  TOO_LARGE("probes would take it past a limit of the class file format"),
  TOO_LARGE_TO_COMPILE("probes would take it past the 8,000 bytes that the JIT compiler accepts"),
  ODD_CONSTRUCTOR("it overwrites 'this' before calling super()"),
  PROBE_INVISIBLE("its class loader hides the boot loader's classes"),
  UNREADABLE("its class file is malformed, or newer than this Borescope"),
  REFUSED("the JVM refused to change its class");

  private final String text;

  SkipReason(String text) {
    this.text = text;
  }

  public String text() {
    return text;
  }
}

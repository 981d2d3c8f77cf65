package dev.borescope.internal.options;

import static dev.borescope.internal.options.OptionRule.LIGHT_GOES_ALONE;
import static dev.borescope.internal.options.OptionRule.NEEDS_CPU;
import static dev.borescope.internal.options.OptionRule.NEEDS_PATTERN;
import static dev.borescope.internal.options.OptionRule.NEEDS_PROBES;
import static dev.borescope.internal.options.OptionRule.NEEDS_RECORDING;
import static dev.borescope.internal.options.OptionRule.NEEDS_ROOM_FOR_BOX;
import static dev.borescope.internal.options.OptionRule.NEEDS_WHOLE_PROGRAM;
import static dev.borescope.internal.options.OptionRule.NOT_WITH_WHOLE_PROGRAM;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The option table. A row gives {@code run} and {@code attach} a flag, the agent an option, and
 * {@code --help} and {@code docs/reference/options.md} an entry. {@link AgentOptions} holds the
 * values. It loads as the agent starts, so has no lambda and no reflection, which rules out {@code
 * EnumMap} and {@code EnumSet}.
 */
@SuppressWarnings("ImmutableEnumChecker") // It does not know that List.of is immutable.
public enum Option {
  CPU(
      "--cpu",
      Type.SAMPLER,
      "",
      "Sample CPU time. The default, where nothing else is named.",
      LIGHT_GOES_ALONE),
  KERNEL(
      "--kernel",
      Type.SWITCH,
      "",
      "Add the kernel's frames to CPU samples, where perf_event_open is allowed.",
      NEEDS_CPU),
  WALL("--wall", Type.RECORDER, "", "Sample every thread by elapsed time, with its state."),
  ALLOC("--alloc", Type.RECORDER, "", "Sample allocation, and see what stays live."),
  LIVE(
      "--live",
      Type.RECORDER,
      "",
      "As --alloc, and follow objects even where that adds to the collector's work:"
          + " under generational ZGC, and large arrays under G1."),
  KEEPERS(
      "--keepers",
      Type.RECORDER,
      "",
      "As --alloc, and while objects pile up, find the fields that keep them. That tells a leak from a cache."),
  LOCKS("--locks", Type.RECORDER, "", "Record time blocked on locks, and what held them."),
  REQUESTS(
      "--requests",
      Type.RECORDER,
      "",
      "Record endpoints, SQL statements, peers, files and pools, and mark each sample with its endpoint. It includes --cpu and --locks."),
  EXCEPTIONS(
      "--exceptions", Type.RECORDER, "", "Count exceptions by class and line, caught ones too."),
  NATIVE(
      "--native",
      Type.RECORDER,
      "",
      "Sample malloc and mmap, and see what is still held outside the heap."),
  BLOCKERS(
      "--blockers",
      Type.RECORDER,
      "",
      "Look for deadlocks, contended locks, backlogs of tasks and who starts threads. It changes no class."),
  BEST_EFFORT(
      "--best-effort",
      Type.SWITCH,
      "",
      "Where allocation or native memory cannot be sampled, record the rest and say so."),
  TIME(
      "--time",
      Type.METHODS,
      "",
      "Count and time every call of some methods, such as com.shop.*,Cart.add."
          + " With '*', count every call of the program and take time from CPU samples."),
  DEPTH(
      "--depth",
      Type.FRAMES,
      "",
      "With --time '*', count by the innermost N frames. Default: as many as fit.",
      NEEDS_WHOLE_PROGRAM),
  TRACE(
      "--trace",
      Type.TRACE,
      "",
      "Keep a black box, with the options of OpenJ9's -Xtrace,"
          + " such as 'maximal=mt,methods={com/shop/*.*()}'."),
  BUDGET(
      "--budget",
      Type.PERCENT,
      "",
      "Switch off the costliest probes of --time and --trace when they take more of the CPU time,"
          + " such as 2%.",
      NEEDS_PROBES,
      NOT_WITH_WHOLE_PROGRAM),
  DRY_RUN(
      "--dry-run",
      Type.SWITCH,
      "",
      "List the methods that --time and --trace match. No class is changed and nothing is"
          + " recorded, but run still runs its command.",
      NEEDS_PATTERN,
      NEEDS_PROBES),
  AGENT("--agent", Type.JAR, "", "Run an agent written against the JVMTI API."),
  INTERVAL(
      "--interval",
      Type.INTERVAL,
      "10ms",
      "The time between samples for --cpu and --wall, 1ms to 10s."),
  LABEL("--label", Type.LABEL, "", "Mark the recording, for reports and exports.", NEEDS_RECORDING),
  APP(
      "--app",
      Type.PACKAGES,
      "",
      "Have reports take only this package, and those under it, for the application's code.",
      NEEDS_RECORDING),
  ROTATE(
      "--rotate",
      Type.PERIOD,
      "",
      "Go on in a new file this often, such as 10m. Each is named by its time.",
      NEEDS_RECORDING),
  MAX_SIZE(
      "--max-size",
      Type.SIZE,
      "",
      "Delete the oldest of those files to keep them all under this, such as 500MB.",
      NEEDS_ROOM_FOR_BOX,
      NEEDS_RECORDING),
  OUTPUT(
      "-o --output file",
      Type.FILE,
      "",
      "The recording. In its name, %p is the pid, %h the host and %t the time."
          + " Under run, further JVMs add their pid. Default: borescope-PID.bore.",
      NEEDS_RECORDING),
  DORMANT("dormant", Type.ALONE, "", "Record nothing, and wait for attach or threads."),
  RUN("run", Type.ID, "", "A mark by which run finds its recordings.");

  /** What an option's value is. {@link AgentOptions} reads each. */
  public enum Type {
    SWITCH(""),
    /** A switch that starts a recorder, so that CPU is no longer the default. */
    RECORDER(""),
    /** A switch, which in the agent's text may name a sampler. */
    SAMPLER(""),
    /** A switch that native code acts on, and that goes with no other option. */
    ALONE(""),
    METHODS("METHODS"),
    TRACE("OPTIONS"),
    JAR("JAR[=OPTIONS]"),
    LABEL("KEY=VALUE"),
    PACKAGES("PACKAGE"),
    FILE("FILE"),
    ID("ID"),
    FRAMES("N"),
    PERCENT("PERCENT"),
    INTERVAL("TIME"),
    PERIOD("TIME"),
    SIZE("SIZE");

    /** What stands for the value in help. Empty for a switch. */
    public final String label;

    Type(String label) {
      this.label = label;
    }

    public boolean isSwitch() {
      return label.isEmpty();
    }

    /** Whether values add up. Of any other type, the agent takes the last. */
    public boolean repeats() {
      return this == METHODS || this == TRACE || this == JAR || this == LABEL || this == PACKAGES;
    }

    boolean startsRecorder() {
      return this == RECORDER || this == METHODS || this == TRACE;
    }

    /** In other values {@code %h} and {@code %t} may mean something to another program. */
    boolean hasPlaceholders() {
      return this == FILE || this == LABEL;
    }
  }

  /**
   * Flags, and names that only the agent has. The agent also knows a long flag, without its
   * hyphens.
   */
  public final List<String> names;

  public final Type type;

  /** As a user would type it. Empty if the option's absence is not a value. */
  final String defaultValue;

  final List<OptionRule> rules;
  private final String description;

  Option(String names, Type type, String defaultValue, String description, OptionRule... rules) {
    this.names = List.of(names.split(" ", -1));
    this.type = type;
    this.defaultValue = defaultValue;
    this.description = description;
    this.rules = List.of(rules);
  }

  /** The option that the agent's text calls this, in any letter case. */
  static @Nullable Option named(String name) {
    for (Option option : values()) {
      if (option.agentName().equalsIgnoreCase(name)) {
        return option;
      }
      for (String other : option.names) {
        if (!other.startsWith("-") && other.equalsIgnoreCase(name)) {
          return option;
        }
      }
    }
    return null;
  }

  /** The long flag, or empty if only the agent has the option. */
  public String flag() {
    for (String name : names) {
      if (name.startsWith("--")) {
        return name;
      }
    }
    return "";
  }

  public String agentName() {
    return flag().isEmpty() ? names.get(0) : flag().replace("-", "");
  }

  /** As the agent's text has it, given a value with its {@linkplain Placeholders marks}. */
  public String inText(String value) {
    return value.isEmpty() ? agentName() : agentName() + '=' + Placeholders.asOption(value);
  }

  public String help() {
    return description
        + (type.repeats() ? " May be repeated." : "")
        + (defaultValue.isEmpty() ? "" : " Default: " + defaultValue + '.');
  }
}

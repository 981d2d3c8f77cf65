package dev.borescope.internal.options;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.trace.TraceOptions;
import dev.borescope.internal.options.values.Durations;
import dev.borescope.internal.options.values.MethodSelector;
import dev.borescope.internal.options.values.Packages;
import dev.borescope.internal.options.values.Shares;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What the user asked of the agent, by flags or by the agent's text: a value for each {@link
 * Option}. Immutable. Making one throws {@link BadInputException} for a wrong value or a broken
 * rule, with a message in the user's spelling.
 */
public final class AgentOptions {
  /** The values given, as the agent takes them, with their placeholders marked. */
  private final Map<Option, List<String>> given = new HashMap<>();

  private final long[] numbers = new long[Option.values().length];
  private final Map<String, String> labels = new LinkedHashMap<>();
  private @Nullable MethodSelector timedMethods;
  private @Nullable TraceOptions trace;
  private boolean hasVirtualThreads;
  private int maxFrames = Integer.MAX_VALUE;

  /** Reads the text after {@code -agentpath:libborescope.so=}. */
  public AgentOptions(String text, long pid) {
    this(AgentArguments.parse(text, pid), pid, false);
  }

  private AgentOptions(Map<Option, List<String>> typed, long pid, boolean asFlags) {
    for (Option option : Option.values()) {
      List<String> values = typed.get(option);
      try {
        if (values != null) {
          given.put(option, read(option, values, pid, asFlags));
        } else if (!option.defaultValue.isEmpty()) {
          read(option, List.of(option.defaultValue), pid, false);
        }
      } catch (BadInputException e) {
        String name = asFlags ? option.flag() : "agent option '" + option.agentName() + "='";
        throw new BadInputException(name + ": " + e.getMessage());
      }
    }
    if (trace == null) {
      given.remove(Option.TRACE);
    }
    for (Option option : Option.values()) {
      for (OptionRule rule : option.rules) {
        String complaint = has(option) ? rule.complaint(option, this, asFlags) : "";
        if (!complaint.isEmpty()) {
          throw new BadInputException(complaint);
        }
      }
    }
  }

  private AgentOptions(AgentOptions other, int maxFrames, boolean hasVirtualThreads) {
    given.putAll(other.given);
    System.arraycopy(other.numbers, 0, numbers, 0, numbers.length);
    labels.putAll(other.labels);
    timedMethods = other.timedMethods;
    trace = other.trace;
    this.maxFrames = maxFrames;
    this.hasVirtualThreads = hasVirtualThreads;
  }

  /** Reads the values of flags, as they were typed. A switch has one that is empty. */
  public static AgentOptions ofFlags(Map<Option, List<String>> flags) {
    return new AgentOptions(flags, 0, true);
  }

  /** Checks an option's values, keeps what they mean, and returns them as the agent takes them. */
  private List<String> read(Option option, List<String> typed, long pid, boolean asFlags) {
    List<String> values = new ArrayList<>();
    for (String value : typed) {
      boolean marks = asFlags && option.type.hasPlaceholders();
      values.add(readOne(option, marks ? Placeholders.mark(value) : value, pid, asFlags));
    }
    // A list is checked whole, since one value may only exclude what another includes.
    String list = String.join(",", values);
    if (option.type == Option.Type.METHODS) {
      timedMethods = MethodSelector.parse(list);
    }
    // As in J9, "none" on its own means no engine.
    if (option.type == Option.Type.TRACE && !list.strip().equalsIgnoreCase("none")) {
      trace = TraceOptions.parse(list);
    }
    return List.copyOf(
        option.type.repeats() ? values : values.subList(values.size() - 1, values.size()));
  }

  private String readOne(Option option, String value, long pid, boolean asFlags) {
    return switch (option.type) {
      case SWITCH, RECORDER, ALONE -> "";
      case METHODS, JAR, FILE, ID -> value;
      case SAMPLER -> checkedSampler(value);
      // The target may not be able to read a properties file that the user can.
      case TRACE -> asFlags ? TraceOptions.expand(value) : value;
      case LABEL -> {
        Labels.add(Placeholders.fill(value, pid, System.currentTimeMillis()), labels);
        yield value;
      }
      case PACKAGES -> String.join(",", Packages.parse(value));
      case FRAMES -> Long.toString(keep(option, MethodSelector.parseDepth(value)));
      case PERCENT -> Double.toString(keep(option, parseBudget(value, asFlags)) / 10_000.0);
      case INTERVAL -> keep(option, Durations.parseInterval(value)) + "ns";
      case PERIOD -> keep(option, Rotation.parsePeriod(value)) + "ns";
      case SIZE -> keep(option, Rotation.parseSize(value)) + "b";
    };
  }

  @SuppressWarnings("EnumOrdinal") // An EnumMap would use reflection.
  private long keep(Option option, long number) {
    numbers[option.ordinal()] = number;
    return number;
  }

  /** Whether the user gave the option. */
  public boolean has(Option option) {
    return given.containsKey(option);
  }

  /**
   * The value or default in nanoseconds, bytes, frames or parts per million; zero without either.
   */
  @SuppressWarnings("EnumOrdinal")
  public long number(Option option) {
    return numbers[option.ordinal()];
  }

  private String word(Option option) {
    return given.getOrDefault(option, List.of("")).get(0);
  }

  /** The same options as the agent's text, apart from some. Put any further ones before it. */
  public String text(Option... omitted) {
    List<Option> options = new ArrayList<>(List.of(Option.values()));
    // An output= that follows could be taken for the trace's own.
    options.remove(Option.TRACE);
    options.add(Option.TRACE);
    options.removeAll(List.of(omitted));
    StringJoiner text = new StringJoiner(",");
    for (Option option : options) {
      for (String value : given.getOrDefault(option, List.of())) {
        text.add(option.inText(value));
      }
    }
    return text.toString();
  }

  /** Cuts sampled stacks, for a reader that wants no more and must keep each one that it meets. */
  public AgentOptions withMaxFrames(int count) {
    return new AgentOptions(this, count, hasVirtualThreads);
  }

  /**
   * Says that the JVM runs virtual threads, or will, and may never have had a JVMTI environment.
   */
  public AgentOptions withVirtualThreads() {
    return new AgentOptions(this, maxFrames, true);
  }

  public int maxFrames() {
    return maxFrames;
  }

  public long intervalNanos() {
    return number(Option.INTERVAL);
  }

  public FileNames output() {
    String fallback = "borescope-" + Placeholders.PID + (isDryRun() ? ".txt" : ".bore");
    return new FileNames(has(Option.OUTPUT) ? word(Option.OUTPUT) : fallback, rotation().isOn());
  }

  public Rotation rotation() {
    return new Rotation(number(Option.ROTATE), number(Option.MAX_SIZE));
  }

  public Map<String, String> labels() {
    return new LinkedHashMap<>(labels);
  }

  /** Those of {@code --app}. */
  public List<String> appPackages() {
    return given.getOrDefault(Option.APP, List.of());
  }

  /** The mark by which {@code borescope run} finds its recordings; empty outside it. */
  public String run() {
    return word(Option.RUN);
  }

  /** Empty for the default. With "light", {@code agent.c} has started the agent without JVMTI. */
  String sampler() {
    return word(Option.CPU);
  }

  /** Whether virtual threads are to be spared, even if none has run yet. */
  public boolean isLight() {
    return sampler().equals("light");
  }

  /** Whether the user asked for the fallback sampler, which needs no signal. */
  public boolean jvmtiSampler() {
    return sampler().equals("jvmti");
  }

  /** The user's own agents, each as {@code JAR} or {@code JAR=OPTIONS}. */
  public List<String> agents() {
    return given.getOrDefault(Option.AGENT, List.of());
  }

  /** Whether a recorder puts probes in classes. */
  public boolean changesClasses() {
    return recordsLocks() || has(Option.EXCEPTIONS) || timedMethods() != null || trace() != null;
  }

  /** Whether to make a recording, which agents alone do not. */
  public boolean records() {
    return has(Option.CPU) || namesOtherRecorder() || !has(Option.AGENT);
  }

  /**
   * The first environment slows every mount and unmount for the rest of the JVM's life, so CPU
   * alone is then sampled without one.
   */
  public boolean sparesJvmti() {
    return hasVirtualThreads && recordsCpuAlone();
  }

  /** CPU is the default, where nothing else is asked for. */
  public boolean recordsCpu() {
    return has(Option.CPU) || has(Option.REQUESTS) || !namesOtherRecorder();
  }

  boolean recordsCpuAlone() {
    return !namesOtherRecorder() && !has(Option.AGENT);
  }

  private boolean namesOtherRecorder() {
    for (Option option : Option.values()) {
      if (option.type.startsRecorder() && has(option)) {
        return true;
      }
    }
    return false;
  }

  public boolean recordsLocks() {
    return has(Option.LOCKS) || has(Option.REQUESTS);
  }

  public boolean recordsAllocation() {
    return has(Option.ALLOC) || has(Option.LIVE) || has(Option.KEEPERS);
  }

  /** Null if no method is to be timed. */
  public @Nullable MethodSelector timedMethods() {
    return timedMethods;
  }

  boolean countsEveryCall() {
    return timedMethods != null && timedMethods.isWholeProgram();
  }

  /** The probes' share of the CPU time in parts per million, or zero for no limit. */
  public long budget() {
    return number(Option.BUDGET);
  }

  /** Whether to list the methods that would get probes, and do nothing else. */
  public boolean isDryRun() {
    return has(Option.DRY_RUN);
  }

  /** Null if nothing is to be traced. */
  public @Nullable TraceOptions trace() {
    return trace;
  }

  private static String checkedSampler(String typed) {
    String name = typed.strip().toLowerCase(Locale.ROOT);
    if (!List.of("", "timer", "light", "jvmti").contains(name)) {
      throw new BadInputException(
          "unknown sampler '" + typed.strip() + "'; use cpu, cpu=timer, cpu=light or cpu=jvmti");
    }
    return name;
  }

  private static long parseBudget(String text, boolean asFlag) {
    // A bare 0.02 could be meant as a fraction.
    if (asFlag && !text.strip().endsWith("%")) {
      throw new BadInputException("'" + text + "' is not a percentage; give one such as 2%");
    }
    int comma = text.indexOf(',');
    if (!asFlag
        && comma >= 0
        && comma + 1 < text.length()
        && !Character.isDigit(text.charAt(comma + 1))) {
      throw new BadInputException("'%,' is a comma here; leave out the sign, as in budget=2");
    }
    return Shares.parsePercent(text);
  }
}

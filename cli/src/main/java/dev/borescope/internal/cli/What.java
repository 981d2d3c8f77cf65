package dev.borescope.internal.cli;

import dev.borescope.internal.recording.AgentArguments;
import dev.borescope.internal.recording.BadInputException;
import dev.borescope.internal.recording.Durations;
import dev.borescope.internal.recording.timing.MethodPatterns;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flags that say what to record. */
final class What {
  @Option(
      names = "--cpu",
      description = "Sample CPU time. The default, where nothing else is named.")
  boolean cpu;

  @Option(names = "--wall", description = "Sample every thread by elapsed time, with its state.")
  boolean wall;

  @Option(names = "--alloc", description = "Sample allocation, and see what stays live.")
  boolean alloc;

  @Option(names = "--locks", description = "Record time blocked on locks, and what held them.")
  boolean locks;

  @Option(
      names = "--time",
      paramLabel = "METHODS",
      converter = Methods.class,
      description =
          "Count and time every call of some methods, such as com.shop.*,Cart.add."
              + " With '*', count every call of the program and take time from CPU samples.")
  List<String> timed = new ArrayList<>();

  @Option(
      names = "--depth",
      paramLabel = "N",
      converter = Depth.class,
      description = "With --time '*', count by the innermost N frames. Default: as many as fit.")
  int depth;

  @Option(
      names = "--trace",
      paramLabel = "OPTIONS",
      converter = TraceFlags.class,
      description =
          "Keep a black box, with the options of OpenJ9's -Xtrace, such as 'maximal=mt,methods={com/shop/*.*()}'.")
  List<String> traced = new ArrayList<>();

  @Option(
      names = "--agent",
      paramLabel = "JAR[=OPTIONS]",
      description = "Run an agent written against the JVMTI API. May be repeated.")
  List<String> agents = new ArrayList<>();

  @Option(
      names = "--interval",
      paramLabel = "TIME",
      defaultValue = "10ms",
      converter = Interval.class,
      description = "The time between samples for --cpu and --wall, 1ms to 10s. Default: 10ms.")
  long intervalNanos;

  /** Whether there will be a recording, which agents alone do not make. */
  boolean records() {
    return agents.isEmpty() || recorders().length() > 0;
  }

  /** As in J9, "none" on its own means no trace. */
  boolean traces() {
    return !traced.isEmpty() && !traceOptions().equals("none");
  }

  private String traceOptions() {
    return String.join(",", traced);
  }

  /** The same in the agent's words. The agent applies the default. */
  String agentOptions() {
    return AgentJars.options(agents) + recorders().add("interval=" + intervalNanos + "ns");
  }

  private StringJoiner recorders() {
    StringJoiner options = new StringJoiner(",");
    if (cpu) {
      options.add("cpu");
    }
    if (wall) {
      options.add("wall");
    }
    if (alloc) {
      options.add("alloc");
    }
    if (locks) {
      options.add("locks");
    }
    timed.forEach(methods -> options.add("time=" + AgentArguments.escape(methods)));
    if (traces()) {
      options.add("trace=" + AgentArguments.escape(traceOptions()));
    }
    if (depth > 0) {
      options.add("depth=" + depth);
    }
    return options;
  }

  static final class Methods implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      try {
        return new MethodPatterns(text).toString();
      } catch (BadInputException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }

  static final class Depth implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      try {
        return MethodPatterns.parseDepth(text);
      } catch (BadInputException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }

  static final class Interval implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      try {
        return Durations.parseInterval(text);
      } catch (BadInputException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }
}

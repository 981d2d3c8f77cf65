package dev.borescope.internal.agent.hprof;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.options.Option;
import dev.borescope.internal.options.values.Durations;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * HPROF's options, with its strictness and its words for each refusal, since scripts rely on both.
 * Parsed before the application starts, so with no regex or lambda.
 */
final class HprofOptions {
  static final double DEFAULT_CUTOFF = 0.0001;

  /** More than any real stack holds, and small enough to reserve room for. */
  static final int MAX_DEPTH = 100_000;

  /** Room, above the depth asked for, for the frames of native code and of the agent itself. */
  private static final int SPARE_FRAMES = 8;

  private static final long MAX_INTERVAL_MILLIS = Durations.MAX_INTERVAL_NANOS / 1_000_000;

  boolean heapDump;
  boolean sites;
  boolean sampled;
  boolean followsAllSamples;
  boolean cpuSamples;
  boolean cpuTimes;
  boolean oldFormat;
  boolean monitor;
  boolean binary;
  boolean lineNumbers = true;
  boolean byThread;
  boolean dumpOnExit = true;
  boolean force = true;
  boolean verbose = true;
  boolean primitiveFields = true;
  boolean primitiveArrays = true;
  int depth = 4;
  long intervalMillis = 10;
  double cutoff = DEFAULT_CUTOFF;
  @Nullable String file;
  @Nullable String host;
  String port = "";

  private final String text;

  /** Throws {@link BadInputException} with the text that follows "HPROF ERROR: ". */
  HprofOptions(String text) {
    this.text = text;
    for (int start = 0, end; start < text.length(); start = end + 1) {
      end = text.indexOf(',', start + 1);
      end = end < 0 ? text.length() : end;
      String option = text.substring(start, end);
      int equals = option.indexOf('=');
      apply(
          equals < 0 ? option : option.substring(0, equals),
          equals < 0 ? "" : option.substring(equals + 1));
    }
    if (binary && cpuTimes) {
      throw refusal("cpu=times|old is not supported with format=b");
    }
    if (binary && monitor) {
      throw refusal("monitor=y is not supported with format=b");
    }
    if (!heapDump && !sites && !cpuSamples && !cpuTimes && !monitor) {
      heapDump = true;
      sites = true;
    }
  }

  /** Keep {@code counts_every_object} in {@code load.c} in step with this. */
  boolean countsEveryObject() {
    return (heapDump || sites) && !sampled;
  }

  /**
   * The same in Borescope's own options, as far as its recorders do the work. Null if none does.
   */
  @Nullable AgentOptions recorders() {
    Map<Option, List<String>> wanted = new HashMap<>();
    List<String> on = List.of("");
    // A peer may turn sampling on, and ask for deeper stacks.
    boolean hasPeer = host != null;
    if (cpuSamples || hasPeer) {
      wanted.put(Option.CPU, on);
    }
    if (cpuTimes) {
      int frames = oldFormat ? CallTimes.OLD_FORMAT_DEPTH : Math.max(1, depth);
      wanted.put(Option.TIME, List.of("*"));
      wanted.put(Option.DEPTH, List.of(Integer.toString(frames)));
    }
    if (monitor) {
      wanted.put(Option.LOCKS, on);
    }
    if (sites && sampled) {
      wanted.put(followsAllSamples ? Option.LIVE : Option.ALLOC, on);
    }
    if (wanted.isEmpty()) {
      return null;
    }
    wanted.put(Option.INTERVAL, List.of(intervalMillis + "ms"));
    AgentOptions options = AgentOptions.ofFlags(wanted);
    return hasPeer || cpuTimes ? options : options.withMaxFrames(depth + SPARE_FRAMES);
  }

  /** What a reader of the file needs to know, defaults included. It names no file or host. */
  String summary() {
    StringJoiner all = new StringJoiner(",");
    if (heapDump || sites) {
      all.add("heap=" + (!sites ? "dump" : heapDump ? "all" : "sites"));
      all.add("sampled=" + yesOrNo(sampled));
    }
    if (cpuSamples) {
      all.add("cpu=samples");
    }
    if (cpuTimes) {
      all.add("cpu=times");
    }
    return all.add("monitor=" + yesOrNo(monitor))
        .add("interval=" + intervalMillis)
        .add("depth=" + depth)
        .add("cutoff=" + cutoff)
        .add("lineno=" + yesOrNo(lineNumbers))
        .add("thread=" + yesOrNo(byThread))
        .toString();
  }

  private void apply(String key, String value) {
    switch (key) {
      case "heap" -> {
        String choice = choice(key, value, "dump|sites|all");
        heapDump |= !choice.equals("sites");
        sites |= !choice.equals("dump");
      }
      case "cpu" -> {
        String choice = choice(key, value, "y|samples|times|old");
        oldFormat |= choice.equals("old");
        cpuTimes |= choice.equals("old") || choice.equals("times");
        cpuSamples |= choice.equals("y") || choice.equals("samples");
      }
      case "format" -> binary = choice(key, value, "a|b").equals("b");
      case "file" -> {
        requireOneOutput();
        file = given(key, value, "filename");
      }
      case "net" -> parseAddress(value);
      case "depth" -> depth = (int) Math.min(MAX_DEPTH, whole(key, value, 0, ">= 0"));
      case "interval" ->
          intervalMillis = Math.min(MAX_INTERVAL_MILLIS, whole(key, value, 1, "> 0"));
      case "cutoff" -> cutoff = fraction(given(key, value, "DOUBLE"));
      case "monitor" -> monitor = flag(key, value);
      case "sampled" -> sampled = flag(key, value);
      case "live" -> followsAllSamples = flag(key, value);
      case "lineno" -> lineNumbers = flag(key, value);
      case "thread" -> byThread = flag(key, value);
      case "doe" -> dumpOnExit = flag(key, value);
      case "force" -> force = flag(key, value);
      case "verbose" -> verbose = flag(key, value);
      case "primfields" -> primitiveFields = flag(key, value);
      case "primarrays" -> primitiveArrays = flag(key, value);
      // For Solaris, and for debugging the original agent.
      case "msa", "gc_okay", "debug", "coredump", "errorexit", "pause" -> flag(key, value);
      case "logflags", "debugflags", "X" -> {
        if (value.isEmpty()) {
          throw refusal(key + " option value must be numeric");
        }
      }
      case "" -> throw refusal("general syntax error parsing options");
      default -> throw refusal("Unknown option: " + key);
    }
  }

  private void parseAddress(String value) {
    requireOneOutput();
    int colon = value.lastIndexOf(':');
    if (value.isEmpty() || colon == 0) {
      throw refusal("net option missing ':'");
    }
    if (colon < 0 || colon == value.length() - 1) {
      throw refusal("net option missing port");
    }
    host = value.substring(0, colon);
    port = value.substring(colon + 1);
  }

  private void requireOneOutput() {
    if (file != null || host != null) {
      throw refusal("file or net options should only appear once");
    }
  }

  private String given(String key, String value, String form) {
    if (value.isEmpty()) {
      throw refusal("syntax error parsing " + key + '=' + form);
    }
    return value;
  }

  private String choice(String key, String value, String choices) {
    if (given(key, value, choices).contains("|")
        || !('|' + choices + '|').contains('|' + value + '|')) {
      throw refusal(key + " option value must be " + choices);
    }
    return value;
  }

  private boolean flag(String key, String value) {
    if (!value.equals("y") && !value.equals("n")) {
      throw refusal(key + " option value must be y|n");
    }
    return value.equals("y");
  }

  private long whole(String key, String value, long least, String range) {
    try {
      long number = Long.parseLong(given(key, value, "DECIMAL"));
      if (number >= least) {
        return number;
      }
    } catch (NumberFormatException e) {
      // Refused below, in the same words.
    }
    throw refusal(key + " option value must be decimal and " + range);
  }

  private double fraction(String value) {
    try {
      double number = Double.parseDouble(value);
      // Java would also take the endings of its own literals, and white space.
      if (number >= 0 && "0123456789.".indexOf(value.charAt(value.length() - 1)) >= 0) {
        return number;
      }
    } catch (NumberFormatException e) {
      // Refused below, in the same words.
    }
    throw refusal("cutoff option value must be floating point and >= 0");
  }

  private BadInputException refusal(String reason) {
    return new BadInputException("hprof option error: " + reason + " (" + text + ")");
  }

  private static char yesOrNo(boolean flag) {
    return flag ? 'y' : 'n';
  }
}

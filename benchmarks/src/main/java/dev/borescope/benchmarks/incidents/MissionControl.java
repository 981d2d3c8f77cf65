package dev.borescope.benchmarks.incidents;

import com.acme.incidents.Cause;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.openjdk.jmc.common.item.IItemCollection;
import org.openjdk.jmc.common.unit.IQuantity;
import org.openjdk.jmc.common.unit.UnitLookup;
import org.openjdk.jmc.common.util.IPreferenceValueProvider;
import org.openjdk.jmc.common.util.TypedPreference;
import org.openjdk.jmc.flightrecorder.JfrLoaderToolkit;
import org.openjdk.jmc.flightrecorder.rules.IResult;
import org.openjdk.jmc.flightrecorder.rules.ResultToolkit;
import org.openjdk.jmc.flightrecorder.rules.RuleRegistry;
import org.openjdk.jmc.flightrecorder.rules.Severity;
import org.openjdk.jmc.flightrecorder.rules.TypedResult;
import org.openjdk.jmc.flightrecorder.rules.jdk.latency.MethodProfilingRule;
import org.openjdk.jmc.flightrecorder.rules.util.RulesToolkit;

/**
 * JDK Mission Control's rules on JFR's {@code profile} settings. They are right if the gravest
 * warning or note is from a rule that {@link #rulesFor} gives for the cause, whatever it names. A
 * healthy program must have no warning, and may have notes.
 */
final class MissionControl implements Tool {
  /** These are about the recording, the JVM's options or the machine, and not the program. */
  private static final Set<String> IGNORED_TOPICS =
      Set.of(
          "agent_information",
          "environment_variables",
          "gc_configuration",
          "jvm_information",
          "processes",
          "recording",
          "system_properties");

  /** The same for single rules: these depend on the machine's cores, memory and other load. */
  private static final Set<String> IGNORED_RULES =
      Set.of(
          "ContextSwitch",
          "FewSampledThreads",
          "GarbageCollectionInfoRule",
          "GcInvertedParallelism",
          "LowOnPhysicalMemory");

  /** These name the largest allocator of almost any program, so they count only where they fit. */
  private static final Set<String> DESCRIPTIVE_RULES =
      Set.of("Allocations.class", "Allocations.thread");

  /** By default a hot method must fill a window of 30 s, which is longer than the recording. */
  private static final IPreferenceValueProvider PREFERENCES =
      new IPreferenceValueProvider() {
        @Override
        @SuppressWarnings("unchecked")
        public <T> T getPreferenceValue(TypedPreference<T> preference) {
          return preference.equals(MethodProfilingRule.WINDOW_SIZE)
              ? (T) UnitLookup.SECOND.quantity(2)
              : preference.getDefaultValue();
        }
      };

  private static final Comparator<IResult> GRAVEST_FIRST =
      Comparator.comparing((IResult result) -> result.getSeverity() == Severity.WARNING)
          .thenComparingDouble(MissionControl::score)
          .reversed()
          .thenComparing(MissionControl::rule);

  /** Where no rule is meant for a cause, any that could lead a reader to it counts. */
  private static Set<String> rulesFor(Cause cause) {
    return switch (cause) {
      case CPU -> Set.of("MethodProfiling", "HighJvmCpu");
      case REPEATED_STATEMENT, SLOW_PEER -> Set.of("SocketRead", "SocketWrite");
      case SLOW_STATEMENT -> Set.of("SocketRead", "MethodProfiling");
      case CONNECTION_POOL, EXECUTOR, LOCK, DEADLOCK -> Set.of("JavaBlocking");
      case EVENT_LOOP -> Set.of("JavaBlocking", "SocketRead", "MethodProfiling");
      case PINNED -> Set.of("JavaBlocking", "SocketRead");
      case SAFEPOINT -> Set.of("VMOperations", "ApplicationHalts");
      case ALLOCATION ->
          Set.of(
              "Allocations.class",
              "Allocations.thread",
              "ApplicationHalts",
              "FullGc",
              "GcFreedRatio",
              "GcPauseRatio",
              "GcPauseTargetRule",
              "GcStall",
              "HighGc",
              "LongGcPause",
              "PrimitiveToObjectConversion",
              "TlabAllocationRatio");
      case EXPLICIT_GC ->
          Set.of("SystemGc", "FullGc", "GcPauseRatio", "HighGc", "ApplicationHalts");
      case HEAP -> Set.of("IncreasingLiveSet", "HeapContent");
      case EXCEPTIONS -> Set.of("Exceptions", "Errors");
      case DEOPTIMISATION -> Set.of("VMOperations", "CodeCache");
      case CODE_CACHE -> Set.of("CodeCache");
      case THROTTLING -> Set.of("HighJvmCpu");
      case NATIVE, THREADS -> Set.of();
    };
  }

  @Override
  public String name() {
    return "JMC";
  }

  @Override
  public String extension() {
    return ".jfr";
  }

  @Override
  public void attach(Jdk jdk, Process process, Path recording)
      throws IOException, InterruptedException {
    String pid = "" + process.pid();
    Tool.run(
        recording,
        jdk.tool("jcmd"),
        "-J-Xmx64m",
        pid,
        "JFR.start",
        "name=incident",
        "settings=profile");
    Thread.sleep(DURATION.toMillis());
    Tool.run(
        recording,
        jdk.tool("jcmd"),
        "-J-Xmx64m",
        pid,
        "JFR.stop",
        "name=incident",
        "filename=" + recording.getFileName());
  }

  @Override
  public List<String> around(List<String> java, Path recording) {
    List<String> command = new ArrayList<>(java);
    command.add(1, "-XX:StartFlightRecording=settings=profile,filename=" + recording.getFileName());
    return command;
  }

  @Override
  public Verdict judge(Program program, Path recording) throws Exception {
    List<IResult> results = new ArrayList<>(results(recording));
    Files.write(
        Path.of(recording + ".txt"),
        results.stream().map(it -> rule(it) + ": " + describe(it)).toList());
    Predicate<IResult> fits =
        result ->
            program.causes().stream().anyMatch(cause -> rulesFor(cause).contains(rule(result)));
    results.removeIf(result -> DESCRIPTIVE_RULES.contains(rule(result)) && !fits.test(result));
    if (results.isEmpty()) {
      return Verdict.silent(program);
    }
    IResult first = results.get(0);
    boolean right =
        program.isHealthy() ? first.getSeverity() != Severity.WARNING : fits.test(first);
    return new Verdict(right, results.stream().anyMatch(fits), right, rule(first), describe(first));
  }

  private static List<IResult> results(Path recording) throws Exception {
    IItemCollection events = JfrLoaderToolkit.loadEvents(recording.toFile());
    List<IResult> results = new ArrayList<>();
    for (Future<IResult> evaluation :
        RulesToolkit.evaluateParallel(RuleRegistry.getRules(), events, PREFERENCES, 1).values()) {
      try {
        results.add(evaluation.get(1, TimeUnit.MINUTES));
      } catch (ExecutionException e) {
        System.err.println("A rule failed on " + recording.getFileName() + ": " + e.getCause());
      }
    }
    return results.stream()
        .filter(it -> it.getSeverity() == Severity.WARNING || it.getSeverity() == Severity.INFO)
        .filter(
            it ->
                !IGNORED_TOPICS.contains(it.getRule().getTopic())
                    && !IGNORED_RULES.contains(rule(it)))
        .sorted(GRAVEST_FIRST)
        .toList();
  }

  private static String rule(IResult result) {
    return result.getRule().getId();
  }

  /** A rule that gives no score has the least that its severity allows. */
  private static double score(IResult result) {
    IQuantity score = result.getResult(TypedResult.SCORE);
    return score == null ? result.getSeverity().getLimit() : score.doubleValue();
  }

  private static String describe(IResult result) {
    String summary = ResultToolkit.populateMessage(result, result.getSummary(), false);
    return "%s %.0f: %s".formatted(result.getSeverity(), score(result), summary);
  }
}

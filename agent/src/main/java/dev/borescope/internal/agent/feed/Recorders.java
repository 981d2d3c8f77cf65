package dev.borescope.internal.agent.feed;

import dev.borescope.internal.agent.alloc.AllocRecorder;
import dev.borescope.internal.agent.blockers.BlockerRecorder;
import dev.borescope.internal.agent.budget.Budget;
import dev.borescope.internal.agent.core.Measurements;
import dev.borescope.internal.agent.core.Outbox;
import dev.borescope.internal.agent.core.Recorder;
import dev.borescope.internal.agent.core.StartTime;
import dev.borescope.internal.agent.cpu.CpuRecorder;
import dev.borescope.internal.agent.exceptions.ExceptionRecorder;
import dev.borescope.internal.agent.jmh.IterationRecorder;
import dev.borescope.internal.agent.locks.LockRecorder;
import dev.borescope.internal.agent.malloc.MallocRecorder;
import dev.borescope.internal.agent.platform.Messages;
import dev.borescope.internal.agent.platform.StartUp;
import dev.borescope.internal.agent.requests.RequestRecorder;
import dev.borescope.internal.agent.time.CountRecorder;
import dev.borescope.internal.agent.time.TimeRecorder;
import dev.borescope.internal.agent.trace.TraceRecorder;
import dev.borescope.internal.agent.vitals.VitalsRecorder;
import dev.borescope.internal.agent.wall.WallRecorder;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.options.Option;
import dev.borescope.internal.options.trace.TraceOptions;
import dev.borescope.internal.options.values.MethodSelector;
import dev.borescope.internal.recording.bore.Bore;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gets one subscriber the recorders that its options name: it shares those that run, and starts the
 * rest. The classes of the others are never loaded.
 */
final class Recorders {
  private static final String TRACE = "trace";
  private static final String COUNT = "count";

  private final RecorderTable table;
  private final Measurements measurements;
  private final AgentOptions options;
  private final @Nullable Budget budget;

  /** Each is added as it starts, so that it can be stopped if a later one fails. */
  private final List<SharedRecorder> own;

  Recorders(Feed feed, Subscriber subscriber, @Nullable Budget budget) {
    table = feed.table;
    measurements = feed.measurements;
    options = subscriber.options;
    own = subscriber.recorders;
    this.budget = budget;
  }

  /** Whether the options need CPU samples, if only to give counted methods their times. */
  static boolean samplesCpu(AgentOptions options) {
    MethodSelector timed = options.timedMethods();
    return options.recordsCpu() || (timed != null && timed.isWholeProgram());
  }

  /** All but the trace. Whatever is to be refused is refused before any class is changed. */
  void start() {
    MethodSelector timed = options.timedMethods();
    boolean countsOnly = timed != null && timed.isWholeProgram();
    if (options.trace() != null) {
      table.share(
          TRACE,
          null,
          "this JVM is already being traced; change that trace with 'borescope trace', or drop --trace");
    }
    String counting = timed == null ? "" : timed + " " + options.number(Option.DEPTH);
    boolean startsCounting =
        countsOnly
            && lacks(
                COUNT,
                counting,
                "another recording counts every call, with other patterns or another depth; give the same, or name methods as in --time 'com.shop.*'");
    if (lacks("vitals")) {
      add("vitals", new VitalsRecorder(measurements));
    }
    if (samplesCpu(options) || options.has(Option.WALL)) {
      measurements.keepPreciseDebugInfo(!StartUp.isInProgress());
    }
    if (samplesCpu(options) && lacks("cpu")) {
      add("cpu", new CpuRecorder(options, measurements));
    }
    if (options.has(Option.WALL) && lacks("wall")) {
      add("wall", new WallRecorder(options.intervalNanos(), measurements));
    }
    if (options.recordsAllocation() && lacks("alloc")) {
      try {
        add("alloc", new AllocRecorder(measurements, options, Program.mainClass()));
      } catch (BadInputException refusal) {
        omit(refusal);
      }
    }
    if (options.recordsLocks() && lacks("locks")) {
      add("locks", new LockRecorder(measurements));
    }
    if (options.has(Option.REQUESTS) && lacks("requests")) {
      add("requests", new RequestRecorder(measurements));
    }
    if (options.has(Option.EXCEPTIONS) && lacks("exceptions")) {
      add("exceptions", new ExceptionRecorder(measurements));
    }
    if (options.has(Option.NATIVE) && lacks("native")) {
      try {
        add("native", new MallocRecorder(measurements));
      } catch (BadInputException refusal) {
        omit(refusal);
      }
    }
    if (options.has(Option.BLOCKERS) && lacks("blockers")) {
      add("blockers", new BlockerRecorder(measurements));
    }
    boolean isFork = Program.mainClass().equals(Bore.JMH_FORK);
    // Changing a class after an attach would discard the benchmark's compiled code.
    if ((isFork || Program.mainClass().equals(Bore.JMH_HOST))
        && lacks("jmh")
        && StartUp.isInProgress()) {
      add("jmh", new IterationRecorder(isFork));
    }
    if (timed == null) {
      return;
    }
    if (startsCounting) {
      add(COUNT, counting, new CountRecorder(timed, (int) options.number(Option.DEPTH)));
    } else if (budget != null) {
      // What a budget switches off must not be missing from another's file.
      add(null, null, new TimeRecorder(timed, budget));
    } else if (!countsOnly && lacks("time " + timed)) {
      add("time " + timed, new TimeRecorder(timed, null));
    }
  }

  private void omit(BadInputException refusal) {
    if (!options.has(Option.BEST_EFFORT)) {
      throw refusal;
    }
    add(null, null, new Omission(refusal));
  }

  /**
   * Returns when the black box begins. One that finds no room on the disk empties the file, and
   * then goes into memory.
   */
  StartTime startTrace(TraceOptions trace, OutputStream out, int descriptor, StartTime start) {
    Map<String, String> identity = RecordingProperties.identity(options);
    // A stream that is no file of the JVM's own leads to a command.
    Outbox printed = out instanceof RecordingFiles ? null : new Outbox();
    TraceRecorder tracer;
    try {
      tracer = new TraceRecorder(trace, descriptor, start, identity, budget, printed);
    } catch (BadInputException e) {
      if (!(out instanceof RecordingFiles files && files.beginAgainIfEmptied())) {
        throw e;
      }
      tracer = new TraceRecorder(trace, -1, start, identity, budget, printed);
      Messages.print(e.getMessage() + " next time; this one stays in memory until the JVM exits");
    }
    add(TRACE, null, tracer);
    if (out instanceof RecordingFiles files) {
      tracer.keepLateNamesIn(
          files.endBox(trace.boxBytes(), identity, tracer.startTime().epochMillis()));
    }
    return tracer.startTime();
  }

  private boolean lacks(String key) {
    return lacks(key, "", "");
  }

  /** Takes a share of the recorder if it runs. */
  private boolean lacks(String key, String settings, String refusal) {
    SharedRecorder running = table.share(key, settings, refusal);
    if (running != null) {
      own.add(running);
    }
    return running == null;
  }

  private void add(String key, Recorder recorder) {
    add(key, "", recorder);
  }

  private void add(@Nullable String key, @Nullable String settings, Recorder recorder) {
    try {
      own.add(table.add(key, settings, recorder));
    } catch (OutOfMemoryError e) {
      // It is at work, and nothing else knows of it.
      recorder.stop();
      recorder.restore();
      throw e;
    }
  }
}

package dev.borescope.internal.agent.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.borescope.internal.agent.budget.Budget;
import dev.borescope.internal.agent.budget.Meter;
import dev.borescope.internal.agent.core.Outbox;
import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.Recorder;
import dev.borescope.internal.agent.core.StartTime;
import dev.borescope.internal.agent.instrument.Advice;
import dev.borescope.internal.agent.instrument.Instrumenter;
import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.agent.platform.Messages;
import dev.borescope.internal.agent.platform.RecordingFile;
import dev.borescope.internal.agent.platform.StartUp;
import dev.borescope.internal.boot.TraceLink;
import dev.borescope.internal.boot.TraceProbe;
import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.options.trace.Action;
import dev.borescope.internal.options.trace.TraceHelp;
import dev.borescope.internal.options.trace.TraceOptions;
import dev.borescope.internal.options.trace.Tracepoints;
import dev.borescope.internal.recording.box.Box;
import dev.borescope.internal.recording.fleet.BoxTail;
import dev.borescope.jvmti.DirectEvent;
import dev.borescope.jvmti.Listener;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** J9's trace engine as a recorder. It starts, changes and stops the parts. */
public final class TraceRecorder implements Recorder, Runnable, Listener<DirectEvent.VmDeath> {
  private static final String CUT_LOOSE =
      "The black box could no longer be written to its file, so the trace ends early.";

  private static final int LAST_WORDS_MILLIS = 500;

  /** An application that switches options for each request must not use up the room for names. */
  private static final int MAX_DESCRIPTIONS = 20;

  private static final long COUNTS_PERIOD_NANOS = 1_000_000_000;

  private static volatile @Nullable TraceRecorder running;

  private final BoxMemory box;
  private final Engine engine;
  private final @Nullable Meter meter;
  private final NativeMethods natives;
  private final MethodAdvice methods;
  private final RunningTrace view;
  private final HookAdvice hooks;
  private final Applications applications;
  private final Housekeeper housekeeper;
  private final JvmEvents events;
  private final Exhaustion exhaustion;
  private volatile @Nullable Instrumenter methodInstrumenter;
  private volatile @Nullable Instrumenter hookInstrumenter;
  private @Nullable Output output;
  private @Nullable BoxTail tail;
  private volatile boolean stopped;
  private long failures = TraceProbe.failures;
  private long lostEvents;
  private int descriptions;
  private String savedCounts = "";
  private long countsSavedAt = System.nanoTime();

  /**
   * Returns when the classes that are loaded have their probes.
   *
   * @param descriptor the recording's file, which has only a header; -1 if it has none
   * @param printed takes the lines of {@code print} for a command, and is closed at the end
   */
  public TraceRecorder(
      TraceOptions options,
      int descriptor,
      StartTime start,
      Map<String, String> properties,
      @Nullable Budget budget,
      @Nullable Outbox printed) {
    meter = budget == null ? null : new Meter();
    DeferredTasks errands = new DeferredTasks();
    box = new BoxMemory(descriptor, options, start);
    try {
      engine = new Engine(box, options, errands, meter, printed);
      for (Map.Entry<String, String> property : properties.entrySet()) {
        engine.names.property(property.getKey(), property.getValue());
      }
      describe(options);
      if (options.hasCoarseClock()) {
        engine.names.property(Box.CLOCK, "coarse");
      }
      exhaustion = new Exhaustion(engine);
      housekeeper =
          new Housekeeper(engine, errands, new Streams(engine, options), exhaustion, this);
    } catch (RuntimeException | Error e) {
      box.close();
      throw e;
    }
    natives = new NativeMethods(engine.names);
    methods = new MethodAdvice(engine, natives);
    view = new RunningTrace(engine, methods);
    hooks = new HookAdvice(engine, natives);
    applications = new Applications(engine, this, descriptor >= 0);
    events = new JvmEvents(engine, this);
    if (budget != null) {
      budget.add(new TraceProbes(requireNonNull(meter), engine, methods, this));
    }
    // Last, since nothing that followed could fail without leaving its probes behind.
    start(options);
  }

  /** In a running JVM this is later than the start that was given, by the placing of probes. */
  public StartTime startTime() {
    return box.start;
  }

  /** Takes the rest of the box's own file, if it has one. Only before the recording begins. */
  public void keepLateNamesIn(@Nullable BoxTail tail) {
    this.tail = tail;
  }

  /** Changes the options of the trace that is running, and returns what they asked to be shown. */
  public static String configureRunning(String text) {
    TraceRecorder recorder = running;
    if (recorder == null) {
      throw new BadInputException(
          "this JVM is not being traced; start with 'borescope attach PID --trace OPTIONS'");
    }
    return recorder.configure(text, false);
  }

  /** Null if no trace is running. */
  public static @Nullable RunningTrace running() {
    TraceRecorder recorder = running;
    return recorder == null ? null : recorder.view;
  }

  /**
   * Saves the running trace's buffers in a folder, whose name is empty or ends in a slash, or if
   * that has no room, in the working directory.
   */
  public static void snapRunning(String folder) {
    TraceRecorder recorder = running;
    if (recorder != null) {
      BoxMemory box = recorder.engine.box;
      long boxBytes = (long) box.blockCount() * box.blockWords * Long.BYTES;
      recorder.engine.snapFolder = new File(folder).getUsableSpace() > 4 * boxBytes ? folder : "";
      recorder.configure("snap", false);
    }
  }

  /** Nothing changes if any option is wrong. */
  synchronized String configure(String text, boolean prints) {
    String applied = "";
    engine.mute(true);
    try {
      TraceOptions options = engine.plan.options.plus(text);
      if (stopped) {
        throw new BadInputException("the trace has ended; start another");
      }
      engine.follow(options);
      placeProbes(options);
      subscribe(options);
      if (options.asks("suspend") || options.asks("resume")) {
        engine.suspend(options.suspends());
      }
      describe(options);
      applied = options.latestShown();
      String answer = answer(options);
      if (prints) {
        Printer.write(answer);
      }
      return options.asks("snap") ? answer + engine.actions.runNow(Action.SNAP) + '\n' : answer;
    } finally {
      engine.mute(false);
      if (!applied.isEmpty()) {
        engine.relay(Tracepoints.OPTIONS, System.nanoTime(), applied);
      }
    }
  }

  /** Rewrites classes whose methods the budget has switched off. */
  void rewrite(Set<String> classNames) {
    Instrumenter instrumenter = methodInstrumenter;
    if (instrumenter != null) {
      instrumenter.refresh(classNames);
    }
  }

  @Override
  public List<Kind> kinds() {
    return List.of();
  }

  @Override
  public void begin(Output output) {
    this.output = output;
  }

  @Override
  public long drain() {
    if (!stopped && box.isCutLoose() && engine.names.note(CUT_LOOSE)) {
      engine.names.late.add(new NameTable.Late(Box.NOTE, 0, CUT_LOOSE));
    }
    Queue<NameTable.Late> late = engine.names.late;
    for (NameTable.Late name; (name = late.peek()) != null; late.remove()) {
      writeLate(name.kind(), name.id(), name.text());
    }
    if (!stopped && System.nanoTime() - countsSavedAt > COUNTS_PERIOD_NANOS) {
      saveCountsSoFar();
    }
    if (tail != null) {
      tail.save();
    }
    return Output.CALM_WAIT_NANOS;
  }

  private void writeLate(int kind, int id, String text) {
    if (tail != null) {
      tail.add(kind, id, text);
    } else {
      requireNonNull(output).writer.traceName(kind, id, text);
    }
  }

  /** For a reader after a kill. They go to the chunks, since they would fill the box's names. */
  private void saveCountsSoFar() {
    countsSavedAt = System.nanoTime();
    String counts = engine.plan.counts ? engine.counts() : savedCounts;
    if (!counts.equals(savedCounts)) {
      writeLate(Box.PROPERTY, 0, Box.COUNTS_SO_FAR + '\0' + counts);
      savedCounts = counts;
    }
  }

  /** The housekeeper's chores. */
  @Override
  public void run() {
    long failed = TraceProbe.failures;
    long lost = events.lostCount();
    box.add(Box.DROPPED, failed - failures + lost - lostEvents);
    failures = failed;
    lostEvents = lost;
    if (FullHeap.isFull()) {
      return;
    }
    for (Instrumenter instrumenter : instrumenters()) {
      instrumenter.catchUp();
    }
    if (!stopped) {
      methods.bindNatives();
    }
  }

  /** The recording has had its few seconds by now, but an output file may need longer. */
  @Override
  public void onEvent(DirectEvent.VmDeath event) {
    housekeeper.awaitEnd();
    for (int naps = 0; naps < LAST_WORDS_MILLIS && stopped && !box.isCutLoose(); naps++) {
      ThisProcess.nap(1_000_000);
    }
  }

  /** Ending waits for its output files and for any change of options, so it is left to restore. */
  @Override
  public void stop() {}

  @Override
  public void restore() {
    end(false);
  }

  @Override
  public void restored() {
    drain();
  }

  @Override
  public void stopAtExit() {
    engine.suspend(true);
    housekeeper.askToStop();
  }

  @Override
  public void endAtExit() {
    end(true);
  }

  @Override
  public void finish() {
    drain();
  }

  private synchronized void start(TraceOptions options) {
    engine.mute(true);
    try {
      placeProbes(options);
      if (!StartUp.isInProgress()) {
        // Changing classes can take seconds, in which nothing is traced.
        box.restart();
      }
      subscribe(options);
      housekeeper.start(options.hasCoarseClock());
      engine.install(true);
      TraceLink.install(applications);
      applications.announce();
      running = this;
      String answer = answer(options);
      if (engine.printed == null) {
        Printer.write(answer);
      } else if (!answer.isEmpty()) {
        engine.printed.add(answer.getBytes(UTF_8));
      }
    } catch (RuntimeException | Error e) {
      end(false);
      throw e;
    } finally {
      engine.mute(false);
    }
  }

  private void placeProbes(TraceOptions options) {
    engine.rehearse();
    if (methods.follow(options)) {
      if (meter != null) {
        meter.switchAllOn();
      }
      methodInstrumenter = refreshed(methodInstrumenter, methods);
    }
    if (hooks.follow(engine.plan)) {
      hookInstrumenter = refreshed(hookInstrumenter, hooks);
    }
    methods.bindNatives();
  }

  private void subscribe(TraceOptions options) {
    events.follow(engine.plan);
    exhaustion.follow(options.triggers());
  }

  private List<Instrumenter> instrumenters() {
    List<Instrumenter> started = new ArrayList<>();
    for (Instrumenter instrumenter : new Instrumenter[] {methodInstrumenter, hookInstrumenter}) {
      if (instrumenter != null) {
        started.add(instrumenter);
      }
    }
    return started;
  }

  private static Instrumenter refreshed(@Nullable Instrumenter started, Advice advice) {
    if (started != null) {
      started.refresh();
      return started;
    }
    Instrumenter instrumenter = new Instrumenter(advice);
    instrumenter.start();
    return instrumenter;
  }

  private void describe(TraceOptions options) {
    String inForce = String.join("\n", options.inForce());
    if (descriptions++ < MAX_DESCRIPTIONS) {
      engine.names.property(Box.OPTIONS, inForce);
    } else {
      engine.names.names.define(Box.PROPERTY, 0, Box.OPTIONS + '\0' + inForce);
    }
  }

  /** Its warnings go into the recording too. */
  private String answer(TraceOptions options) {
    StringBuilder text = new StringBuilder(options.asks("help") ? TraceHelp.text() : "");
    List<String> warnings = new ArrayList<>(options.warnings());
    warnings.addAll(methods.spentInitialisers());
    for (String warning : warnings) {
      engine.names.note(warning);
      text.append("borescope: ").append(warning).append('\n');
    }
    if (options.asks("what")) {
      text.append("Trace engine configuration\n");
      for (String option : options.inForce()) {
        text.append("  -Xtrace:").append(option).append('\n');
      }
      text.append(engine.suspended ? "  -Xtrace:suspend\n" : "").append(engine.counts());
    }
    return text.toString();
  }

  private synchronized void end(boolean exiting) {
    if (stopped) {
      return;
    }
    stopped = true;
    view.hasEnded = true;
    running = null;
    try {
      TraceLink.install(null);
      engine.install(false);
      exhaustion.follow(List.of());
      housekeeper.stop();
      for (Instrumenter instrumenter : instrumenters()) {
        instrumenter.reportMissed();
      }
      natives.noteMissed();
      methods.noteGaps(engine.plan.options);
      applications.noteUnknown(engine.plan.options);
      for (ArmedTrigger armed : engine.plan.triggers) {
        if (armed.lacksThrowable()) {
          engine.names.note(
              "'" + armed.trigger.text + "' matched no throwable class that was loaded.");
        }
      }
      saveCounts(exiting);
      box.set(Box.HEARTBEAT, System.nanoTime());
      engine.names.property(Box.ENDED, exiting ? "exit" : "stop");
    } finally {
      closePrinted(exiting);
      box.close();
      events.close();
      closeInstrumenters(exiting);
    }
  }

  private void closePrinted(boolean exiting) {
    Outbox printed = engine.printed;
    if (printed != null) {
      printed.close();
      if (exiting) {
        printed.awaitDeliveryAtExit();
      }
    }
  }

  private void closeInstrumenters(boolean exiting) {
    boolean restored = false;
    try {
      for (Instrumenter instrumenter : instrumenters()) {
        if (exiting) {
          instrumenter.abandon();
        } else {
          instrumenter.close();
        }
      }
      restored = !exiting;
    } finally {
      if (!exiting) {
        // Whatever failed: the next trace would take these probes' ids for its own.
        natives.close();
      }
      methods.close(restored);
    }
  }

  /** J9 leaves them in a file at exit. A JVM that was only attached to gets no file. */
  private void saveCounts(boolean exiting) {
    String counts = engine.counts();
    engine.names.property(Box.COUNTS, counts);
    if (exiting && !counts.isEmpty() && box.isInRecording()) {
      try (RecordingFile file = RecordingFile.create("utTrcCounters", Linux.pid())) {
        file.write(counts.getBytes(UTF_8));
      } catch (IOException e) {
        Messages.print(
            "cannot write utTrcCounters (" + e.getMessage() + "); the recording has the counts");
      }
    }
  }
}

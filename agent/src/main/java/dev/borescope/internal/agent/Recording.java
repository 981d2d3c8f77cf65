package dev.borescope.internal.agent;

import dev.borescope.internal.agent.budget.Budget;
import dev.borescope.internal.agent.os.Linux;
import dev.borescope.internal.agent.os.RecordingFiles;
import dev.borescope.internal.agent.stacks.Measurements;
import dev.borescope.internal.agent.stacks.Output;
import dev.borescope.internal.agent.stacks.StartTime;
import dev.borescope.internal.agent.trace.TraceRecorder;
import dev.borescope.internal.jvmti.Environment;
import dev.borescope.internal.memory.Headroom;
import dev.borescope.internal.recording.BadInputException;
import dev.borescope.internal.recording.Kind;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreWriter;
import dev.borescope.internal.recording.fleet.Labels;
import dev.borescope.internal.recording.fleet.Rotation;
import dev.borescope.internal.recording.trace.TraceOptions;
import dev.borescope.jvmti.DirectEvent;
import dev.borescope.jvmti.Listener;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Owns a recording's stream and the one thread that writes it. No application thread ever waits for
 * the disk, except at exit and then for a bounded time. Any failure ends the recording alone.
 */
public final class Recording implements Runnable, Listener<DirectEvent.VmDeath> {
  private static final long FLUSH_PERIOD_NANOS = 150_000_000;
  private static final long CLOSE_PATIENCE_NANOS = 5_000_000_000L;

  private static final long ROOM_POLL_NANOS = 20_000_000;

  /** The ring and the signal serve one recording at a time. */
  private static final AtomicBoolean RUNNING = new AtomicBoolean();

  // `heap leaks` reads these two in a dump, by name, to tell whether a recording is of its run.
  @SuppressWarnings("unused")
  private static long recordedPid;

  private static long firstStartMillis;

  private final OutputStream out;
  private final int descriptor;
  private final String run;
  private final Map<String, String> labels;
  private final Rotation rotation;

  private final int maxFrames;
  private final Measurements measurements;
  private final StartTime start;
  private final List<Recorder> recorders = new ArrayList<>();
  private final Thread thread;
  private final AtomicLong flushesAsked = new AtomicLong();
  private volatile long flushesDone;
  private long ownNanosInEarlierFiles;

  /** Nothing may follow a file's end. */
  private boolean betweenFiles;

  private @Nullable Budget budget;
  private @Nullable Thread exitHook;
  private volatile boolean closing;
  private volatile boolean exiting;

  private Recording(AgentOptions options, OutputStream out, int descriptor) {
    this.out = out;
    this.descriptor = descriptor;
    this.run = options.run();
    this.labels = options.labels();
    this.rotation = options.rotation();
    this.maxFrames = options.maxFrames();
    this.measurements = measurementsFor(options);
    this.start = StartTime.now();
    thread = newThread(this, "borescope");
  }

  /**
   * A daemon in the JVM's own group, so that the application's count of its threads stays as it
   * was.
   */
  public static Thread newThread(Runnable task, String name) {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    Thread thread = new Thread(group, task, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    return thread;
  }

  /**
   * Starts to record, from any platform thread. The recording closes the stream as it ends, for
   * whatever reason; if this call throws, the stream is still the caller's.
   *
   * @param out its {@code toString} names it in a message about a failed write
   * @param descriptor the stream's file, to which native code may append whole chunks, or -1
   * @throws BadInputException if a recording is running, or a recorder cannot start
   */
  public static Recording start(AgentOptions options, OutputStream out, int descriptor) {
    if (!RUNNING.compareAndSet(false, true)) {
      throw new BadInputException(
          "this JVM is already being recorded; wait for that to end"
              + (options.trace() == null ? "" : ", or change its trace with 'borescope trace'"));
    }
    Recording recording = null;
    try {
      recording = new Recording(options, out, descriptor);
      Budget budget = options.budget() == 0 ? null : new Budget(options.budget(), recording.start);
      recording.budget = budget;
      Recorders.start(options, recording.measurements, budget, recording.recorders);
      if (firstStartMillis == 0) {
        recordedPid = Linux.pid();
        firstStartMillis = recording.start.epochMillis();
      }
      TraceOptions trace = options.trace();
      if (trace != null) {
        recording.recorders.add(
            new TraceRecorder(trace, descriptor, recording.start, recording.identity(), budget));
      }
      recording.watchForExit();
      if (budget != null) {
        budget.start();
      }
      recording.thread.start();
      for (int index = 0; index < recording.recorders.size(); index++) {
        recording.recorders.get(index).started();
      }
      return recording;
    } catch (RuntimeException | Error e) {
      if (recording != null) {
        recording.stopRecorders();
        recording.release();
      }
      RUNNING.set(false);
      throw e;
    }
  }

  /** Whether it is still recording, or still writing its end. */
  public boolean isRunning() {
    return thread.isAlive();
  }

  /**
   * Waits, for a few seconds at most, until the stream has all that was measured before this call.
   * Not for the recording's own thread.
   */
  public void flush() {
    long asked = flushesAsked.incrementAndGet();
    long deadline = System.nanoTime() + CLOSE_PATIENCE_NANOS;
    while (flushesDone < asked && thread.isAlive() && deadline - System.nanoTime() > 0) {
      LockSupport.unpark(thread);
      LockSupport.parkNanos(1_000_000);
    }
  }

  /** Stops every recorder and waits, for a few seconds at most, for the last write. */
  public void close() {
    closing = true;
    LockSupport.unpark(thread);
    long deadline = System.nanoTime() + CLOSE_PATIENCE_NANOS;
    for (long left; thread.isAlive() && (left = deadline - System.nanoTime()) > 0; ) {
      try {
        thread.join(1 + left / 1_000_000);
      } catch (InterruptedException e) {
        // The caller is the agent or an exiting JVM, so the interrupt has no one else to reach.
      }
    }
  }

  /** Unlike a shutdown hook, this runs on halt too. */
  @Override
  public void onEvent(DirectEvent.VmDeath event) {
    exiting = true;
    close();
  }

  @Override
  public void run() {
    try (out) {
      recordOrExplain();
    } catch (IOException | RuntimeException | Error e) {
      // Nothing may reach the application's handler for uncaught exceptions.
    } finally {
      RUNNING.set(false);
      release();
    }
  }

  private static Measurements measurementsFor(AgentOptions options) {
    Measurements plain =
        options.sparesJvmti() ? new Measurements(null, options.jvmtiSampler()) : null;
    return plain != null && plain.usesWalker()
        ? plain
        : new Measurements(Environment.open("borescope"), options.jvmtiSampler());
  }

  private void watchForExit() {
    if (measurements.hasJvmti()) {
      measurements.jvmti().events().subscribe(DirectEvent.VmDeath.class, this);
    } else {
      exitHook = newThread(this::close, "borescope exit");
      try {
        Runtime.getRuntime().addShutdownHook(exitHook);
      } catch (IllegalStateException exitHasBegun) {
        throw new BadInputException("the JVM began to exit before the recording could start");
      }
    }
  }

  private void release() {
    if (budget != null) {
      budget.close();
    }

    try {
      measurements.close();
      if (exitHook != null) {
        Runtime.getRuntime().removeShutdownHook(exitHook);
      }
    } catch (IllegalStateException exitHasBegun) {
      // The hook is running, and waits for this thread.
    } catch (OutOfMemoryError e) {
      // What is left open costs less than an exception in the application's handler.
    }
  }

  private void recordOrExplain() {
    Output output = null;
    try {
      output = new Output(newWriter(), descriptor, start, measurements);
      output.rotates = rotation.isOn();
      output.stacks.maxFrames = maxFrames;
      record(output);
    } catch (UncheckedIOException e) {
      goOnWithoutStream(
          "cannot write " + out + " (" + Objects.requireNonNull(e.getCause()).getMessage() + ")");
    } catch (RuntimeException | Error e) {
      stopRecorders();
      giveUp("the agent failed (" + e + ")");
      if (output != null && !betweenFiles) {
        output.writer.note("The recording stopped early because the agent failed: " + e);
        output.writer.end();
      }
    }
  }

  /** A full disk is just when a black box is wanted, and that has its room already. */
  private void goOnWithoutStream(String cause) {
    List<Recorder> lasting = new ArrayList<>();
    for (Recorder recorder : recorders) {
      if (recorder.outlivesTheStream()) {
        lasting.add(recorder);
      }
    }
    recorders.removeAll(lasting);
    stopRecorders();
    if (lasting.isEmpty()) {
      giveUp(cause);
      return;
    }
    recorders.clear();
    recorders.addAll(lasting);
    Messages.print(cause + "; only tracing goes on, and the application runs on");
    while (!closing) {
      Thread.interrupted();
      LockSupport.parkNanos(FLUSH_PERIOD_NANOS);
    }
    stopRecorders();
  }

  private void record(Output output) {
    describeProcess(output.writer);
    for (Recorder recorder : recorders) {
      recorder.begin(output);
    }
    Headroom headroom = new Headroom();
    long flushedAt = flush(output);
    while (!closing) {
      long asked = flushesAsked.get();
      boolean works = asked != flushesDone || !headroom.isShort();
      long wakeAt = System.nanoTime() + ROOM_POLL_NANOS;
      try {
        wakeAt = works ? drain(output, asked != flushesDone) : wakeAt;
      } catch (OutOfMemoryError e) {
        headroom.ranOut();
        works = false;
      }
      long now = System.nanoTime();
      if (asked != flushesDone || now - flushedAt + (wakeAt - now) / 2 >= FLUSH_PERIOD_NANOS) {
        flushedAt = flush(output);
        flushesDone = asked;
      }
      if (works && needsNextFile(output, now)) {
        if (!rotate(output)) {
          headroom.ranOut();
        }
        wakeAt = now;
      }
      // Applications do interrupt every thread that they can find.
      Thread.interrupted();
      LockSupport.parkNanos(wakeAt - System.nanoTime());
    }
    stopRecorders();
    output.collect();
    for (Recorder recorder : recorders) {
      recorder.finish();
    }
    output.finish();
    flush(output);
    output.writer.end();
  }

  private boolean needsNextFile(Output output, long now) {
    return rotation.isDue(output.since(now), output.writer.bytesWritten())
        || (out instanceof RecordingFiles files && files.isLost());
  }

  /** Goes on in a new file, with every recorder still at work. False if the heap was full. */
  private boolean rotate(Output output) {
    StartTime next;
    try {
      for (Recorder recorder : recorders) {
        recorder.endFile();
      }
      next = output.endFile();
    } catch (OutOfMemoryError e) {
      return false;
    }
    ownNanosInEarlierFiles += writeProgress(output, next.nanoTime());
    betweenFiles = true;
    output.writer.end();
    int nextDescriptor = -1;
    // Any other stream carries one file after another, for its reader to part.
    if (out instanceof RecordingFiles files) {
      try {
        files.next(next.epochMillis());
      } catch (IOException e) {
        throw new UncheckedIOException(new IOException("no next file: " + e.getMessage(), e));
      }
      nextDescriptor = files.descriptor();
    }
    output.beginFile(newWriter(), nextDescriptor, next);
    betweenFiles = false;
    for (Recorder recorder : recorders) {
      recorder.beginFile();
    }
    return true;
  }

  /** A file has its header already. */
  private BoreWriter newWriter() {
    return new BoreWriter(out, !(out instanceof RecordingFiles));
  }

  /** Returns when to drain again. */
  private long drain(Output output, boolean everything) {
    long wakeAt = System.nanoTime() + Output.CALM_WAIT_NANOS;
    wakeAt = earlier(wakeAt, output.collect());
    for (int index = 0; index < recorders.size(); index++) {
      if (everything) {
        recorders.get(index).flush();
      }
      wakeAt = earlier(wakeAt, recorders.get(index).drain());
    }
    return wakeAt;
  }

  private static long earlier(long nanoTime, long waitNanos) {
    long now = System.nanoTime();
    return now + Math.min(nanoTime - now, waitNanos);
  }

  private void stopRecorders() {
    for (int index = 0; index < recorders.size(); index++) {
      try {
        if (exiting) {
          recorders.get(index).stopAtExit();
        } else {
          recorders.get(index).stop();
        }
      } catch (RuntimeException | Error e) {
        Messages.print("a recorder could not be stopped (" + e + ")");
      }
    }
  }

  private Map<String, String> identity() {
    Map<String, String> properties = new LinkedHashMap<>();
    properties.put(Bore.PID, Integer.toString(Linux.pid()));
    properties.put(Bore.PROGRAM, program());
    properties.put(
        Bore.JVM,
        System.getProperty("java.vm.name", "") + ' ' + System.getProperty("java.vm.version", ""));
    for (Map.Entry<String, String> label : labels.entrySet()) {
      properties.put(Labels.PROPERTY_PREFIX + label.getKey(), label.getValue());
    }
    return properties;
  }

  private void describeProcess(BoreWriter writer) {
    for (Map.Entry<String, String> property : identity().entrySet()) {
      writer.property(property.getKey(), property.getValue());
    }
    writer.property(Bore.START, Long.toString(start.epochMillis() * 1_000_000));

    if (!run.isEmpty()) {
      writer.property(Bore.RUN, run);
    }
    if (rotation.maxBytes() > 0) {
      writer.property(Bore.MAX_SIZE, Long.toString(rotation.maxBytes()));
    }
    StringJoiner kinds = new StringJoiner(",");
    for (Recorder recorder : recorders) {
      for (Kind kind : recorder.kinds()) {
        kinds.add(kind.id());
      }
    }
    writer.property(Bore.KINDS, kinds.toString());
  }

  /** The main class or jar. Its arguments may hold secrets, and are left out. */
  private static String program() {
    String command = System.getProperty("sun.java.command", "") + ' ';
    String jar = System.getProperty("java.class.path", "");
    return command.startsWith(jar + ' ') ? jar : command.substring(0, command.indexOf(' '));
  }

  private long flush(Output output) {
    long now = System.nanoTime();
    writeProgress(output, now);
    output.writer.flush();
    return now;
  }

  /** Returns the agent's own CPU time in this file. */
  private long writeProgress(Output output, long now) {
    long ownNanos = Linux.threadCpuNanos(Linux.tid()) + measurements.costNanos();
    for (int index = 0; index < recorders.size(); index++) {
      ownNanos += recorders.get(index).costNanos();
    }
    ownNanos = Math.max(0, ownNanos - ownNanosInEarlierFiles);
    long processNanos = Linux.processCpuNanos() - output.start.processCpuNanos();
    output.writer.progress(output.since(now), processNanos, ownNanos);
    return ownNanos;
  }

  private static void giveUp(String cause) {
    Messages.print(cause + "; the recording has stopped and the application runs on");
  }
}

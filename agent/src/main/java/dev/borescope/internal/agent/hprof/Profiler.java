package dev.borescope.internal.agent.hprof;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.agent.feed.Recording;
import dev.borescope.internal.agent.hprof.dump.Host;
import dev.borescope.internal.agent.hprof.dump.TraceMaker;
import dev.borescope.internal.agent.instrument.VmCode;
import dev.borescope.internal.codecs.hprof.BinaryWriter;
import dev.borescope.internal.codecs.hprof.HprofWriter;
import dev.borescope.internal.codecs.hprof.Table;
import dev.borescope.internal.codecs.hprof.TextWriter;
import dev.borescope.internal.codecs.hprof.Traces;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.recording.bore.BorePipe;
import dev.borescope.jvmti.Jvmti;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * HPROF as a dialect of the ordinary recorders: it runs a recording into a pipe, and writes what
 * comes out in the old format. After the start, it is for the session's thread alone.
 */
final class Profiler {
  /** A heap dump's sub-records might not fit one record's length above this. */
  private static final long SEGMENTED_FROM_HEAP_BYTES = 2_000_000_000;

  private final Jvmti jvmti;
  private final HprofOptions options;
  private final Destination destination;
  private final Console console;
  private final ThreadRoll threads;
  private final WaitLog waits = new WaitLog();
  private final Set<String> warnings = new HashSet<>();
  private final TraceMaker maker;
  private final Recorded recorded;
  private final BorePipe pipe;
  private final HeapProfiler heap;
  private @Nullable Recording recording;
  private @Nullable HprofWriter writer;
  private boolean recordersLost;

  Profiler(Jvmti jvmti, HprofOptions options, Destination destination, Console console) {
    this.jvmti = jvmti;
    this.options = options;
    this.destination = destination;
    this.console = console;
    threads = new ThreadRoll(options.byThread);
    maker =
        new TraceMaker(
            new Traces(options.lineNumbers, options.binary || options.oldFormat),
            options.byThread,
            options.depth);
    recorded = new Recorded(options, maker, threads);
    pipe = new BorePipe(recorded);
    heap = new HeapProfiler(jvmti, options, maker, threads, recorded);
  }

  /** Call first, so that the agent's own threads are known as they start. */
  void listen() {
    threads.listen(jvmti);
    if (options.monitor) {
      waits.listen(jvmti);
    }
  }

  void startRecorders() {
    AgentOptions recorders = options.recorders();
    if (options.cpuTimes) {
      VmCode.keepLibraryCalls();
    }
    if (recorders != null) {
      recording = Recording.start(recorders, pipe, -1);
    }
    heap.start();
  }

  void begin() throws IOException {
    if (options.binary) {
      boolean segmented = Runtime.getRuntime().maxMemory() >= SEGMENTED_FROM_HEAP_BYTES;
      BinaryWriter binary = new BinaryWriter(destination.stream, maker.traces, segmented);
      binary.header(options.heapDump || options.sites, options.cpuSamples, options.depth);
      binary.signature(options.summary());
      writer = binary;
      return;
    }
    Supplier<String> date =
        new Supplier<>() {
          @Override
          public String get() {
            return Host.localDate();
          }
        };
    TextWriter text = new TextWriter(destination.stream, maker.traces, date);
    if (!options.oldFormat) {
      text.header(options.summary());
    }
    writer = text;
  }

  /**
   * Takes in what has been measured, and writes the lines about what has happened. It can be called
   * again after an {@link OutOfMemoryError}.
   */
  void keepUp() throws IOException {
    List<ThreadRoll.Entry> ended = threads.findEnded();
    deliver();
    heap.keepUp();
    threads.writeStarts(writer());
    waits.write(threads, writer());
    threads.writeEnds(ended, writer());
  }

  void flush() throws IOException {
    writer().output().flush();
  }

  /** Writes every section that the options name. CPU and monitor figures then start from zero. */
  void dumpAll() throws IOException {
    // First, so that none of these figures includes the pauses that the heap's sections cause.
    catchUp();
    if (options.monitor) {
      console.progress(" contended monitor usage ...");
      writeMonitors();
    }
    if (options.heapDump || options.sites) {
      heap.findLive();
    }
    if (options.heapDump) {
      console.progress(" Java heap ...");
      dumpHeap();
    }
    if (options.sites) {
      console.progress(" allocation sites ...");
      writer().sites(sites(0), 0, options.cutoff);
    }
    if (options.cpuSamples) {
      console.progress(" CPU usage by sampling running threads ...");
      writer().cpuSamples(recorded.samples, options.cutoff);
    }
    if (options.cpuTimes) {
      console.progress(
          options.oldFormat
              ? " CPU usage in old prof format ..."
              : " CPU usage by timing methods ...");
      writeCallTimes(options.cutoff);
    }
    forgetCpu();
    flush();
    console.done();
    showWarnings();
  }

  /** After a failure, takes the cost of profiling off the application. */
  void stop() {
    heap.track(false);
    if (recording != null) {
      recording.close();
    }
  }

  /** Spares the classes that the last dump loads their probes. Sampled sites still need theirs. */
  void stopCountingAtExit() {
    if (recording != null && options.cpuTimes && !options.sampled) {
      recording.closeAtExit();
    }
  }

  void forbidCollections() {
    heap.mayCollect = false;
  }

  void warnOnce(String text) {
    if (warnings.add(text)) {
      console.warning(text);
    }
  }

  // The peer's commands.

  void collectGarbage() {
    jvmti.heap().collectGarbage();
  }

  void writeHeapDump() throws IOException {
    heap.findLive();
    dumpHeap();
  }

  void writeSites(int flags, double cutoff) throws IOException {
    heap.findLive();
    writer()
        .sites(sites(flags), flags & (HprofWriter.INCREMENTAL | HprofWriter.BY_ALLOCATION), cutoff);
  }

  void writeHeapSummary() throws IOException {
    if (writer() instanceof BinaryWriter binary) {
      heap.findLive();
      catchUp();
      binary.heapSummary(heap.sites());
    }
  }

  void writeTraces() throws IOException {
    catchUp();
    writer().traces(maker.traces.all());
  }

  void writeCpu(double cutoff) throws IOException {
    catchUp();
    if (options.cpuTimes) {
      writeCallTimes(cutoff);
    } else {
      writer().cpuSamples(recorded.samples, cutoff);
    }
  }

  void exit() throws IOException {
    flush();
    options.dumpOnExit = false;
    // On another thread, since the JVM's death waits for this one to end.
    jvmti.threads().startAgentThread("borescope hprof exit", () -> Runtime.getRuntime().halt(0));
  }

  void trackAllocation(boolean on) throws IOException {
    catchUp();
    heap.track(on);
  }

  /** Takes the id of a thread's object, or zero for all threads. */
  void sample(boolean on, int threadObject) throws IOException {
    catchUp();
    if (threadObject == 0) {
      recorded.sampleAll(on);
    }
    for (ThreadRoll.Entry entry : threads.alive().values()) {
      if (threadObject != 0 && entry.objectId == threadObject) {
        recorded.sample(on, entry.serial);
      }
    }
  }

  void clearCpu() throws IOException {
    catchUp();
    forgetCpu();
  }

  void clearSites() throws IOException {
    catchUp();
    heap.clearSites();
  }

  void setDepth(int depth) throws IOException {
    catchUp();
    maker.depth = depth;
    heap.applyDepth();
  }

  /** What follows a chunk that was half taken in would be misread, so the recorders then stop. */
  private void deliver() {
    try {
      if (!recordersLost) {
        pipe.deliver();
      }
    } catch (OutOfMemoryError e) {
      recordersLost = true;
      requireNonNull(recording).close();
    }
  }

  private void catchUp() throws IOException {
    if (recording != null) {
      recording.flush();
    }
    keepUp();
  }

  private Table sites(int flags) throws IOException {
    if (options.sampled) {
      // The sampler learns only now which of its objects the collection freed.
      catchUp();
    }
    threads.writeStarts(writer());
    return heap.sitesToWrite((flags & HprofWriter.INCREMENTAL) != 0);
  }

  private void dumpHeap() throws IOException {
    threads.writeStarts(writer());
    flush();
    heap.dump(writer(), destination.scratch(), console);
  }

  private void writeMonitors() throws IOException {
    TextWriter text = (TextWriter) writer();
    if (ModuleLayer.boot().findModule("java.management").isPresent()) {
      MonitorDump dump = new MonitorDump(threads, maker);
      threads.writeStarts(text);
      dump.write(text);
    } else {
      recorded.notes.add(
          "MONITOR DUMP needs the module java.management; add it with --add-modules");
    }
    text.monitorTime(recorded.blocked, options.cutoff);
    recorded.blocked.clear();
    if (waits.overflowed()) {
      recorded.notes.add(
          "only the first " + WaitLog.MAX_WAITS + " waits before each dump have WAIT lines");
    }
    waits.allowMore();
  }

  private void writeCallTimes(double cutoff) throws IOException {
    Table calls = requireNonNull(recorded.callTimes).table(jvmti);
    if (options.oldFormat) {
      ((TextWriter) writer()).callerPairs(calls);
    } else {
      ((TextWriter) writer()).cpuTime(calls, cutoff, cutoff == HprofOptions.DEFAULT_CUTOFF);
    }
  }

  private void forgetCpu() {
    recorded.samples.clear();
    if (recorded.callTimes != null) {
      recorded.callTimes.clear();
    }
  }

  private void showWarnings() {
    if (recordersLost) {
      warnOnce("the heap was full, so samples, calls and lock waits end at that moment");
    }
    for (String note; (note = recorded.notes.poll()) != null; ) {
      warnOnce(note);
    }
  }

  private HprofWriter writer() {
    return requireNonNull(writer);
  }
}

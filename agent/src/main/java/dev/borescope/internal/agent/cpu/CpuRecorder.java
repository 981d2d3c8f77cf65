package dev.borescope.internal.agent.cpu;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.agent.core.Measurements;
import dev.borescope.internal.agent.core.NativeStacks;
import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.Recorder;
import dev.borescope.internal.agent.core.RingReader;
import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.agent.platform.PlatformThreads;
import dev.borescope.internal.jvmti.Environment;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.options.Option;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.RawSample;
import dev.borescope.internal.recording.bore.RawSamples;
import dev.borescope.jvmti.DirectEvent;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.Listener;
import dev.borescope.jvmti.Subscription;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Samples every thread's CPU time: by timers where the walker knows the JVM, else through JVMTI.
 */
public final class CpuRecorder implements Recorder, Listener<DirectEvent>, RingReader.Receiver {
  /** Looking for threads waits this many times as long as it took, whatever their number. */
  private static final int DISCOVERY_REST_FACTOR = 500;

  private static final long MIN_DISCOVERY_REST_NANOS = 100_000_000;

  /** Threads that have ended hold their timers, which the kernel rations, until the next look. */
  private static final long MAX_DISCOVERY_REST_NANOS = 500_000_000;

  /**
   * While anyone listens for the ends of threads, JDK 21 builds JVMTI state for each new virtual
   * thread under a global lock, which makes short ones ten times slower.
   */
  private static final boolean ENDS_SLOW_VIRTUAL_THREADS = Runtime.version().feature() == 21;

  private static final String WITHOUT_JVMTI =
      "To keep virtual threads fast, platform threads were looked for a few times a second, so"
          + " the time of those that came and went in between shows as not sampled.";

  // Threads are heard of through the first, or else looked for through the second.
  private final @Nullable Jvmti jvmti;
  private final @Nullable PlatformThreads platformThreads;

  private final long intervalNanos;
  private final Measurements measurements;
  private final boolean usesTimers;

  /** Whether the application waits for the recording to start, as it does at the JVM's start. */
  private final boolean holdsUpApplication = !Output.isOwnThread(Thread.currentThread());

  private final ThreadTable threads;

  private @Nullable Output output;
  private @Nullable SampleWriter samples;
  private @Nullable YoungThreads young;
  private @Nullable UnseenTime unseen;
  private @Nullable ClockWatcher fallback;
  private volatile @Nullable KernelStacks kernelStacks;
  private boolean wantsKernel;
  private long nextDiscovery;
  private long lostEvents;
  private boolean lostSignal;

  /** The recorder whose timers run until this one begins. */
  private @Nullable CpuRecorder replaced;

  /** Earlier samples are from that one's timers. */
  private long ownSamplesFrom = System.nanoTime();

  /**
   * A replacement takes over the environment, since a new one would have the JVM report each mount
   * of a virtual thread again, for good.
   */
  private volatile boolean ownsJvmti;

  private @Nullable Subscription threadStarts;
  private @Nullable Subscription threadEnds;
  private volatile boolean hasCarriers;
  private volatile boolean stopped;

  /** Starts to sample the calling thread and any that start from now on. */
  public CpuRecorder(AgentOptions options, Measurements measurements) {
    this(options.intervalNanos(), measurements, wantsJvmti(options, measurements), null);
    wantsKernel = options.has(Option.KERNEL);
    startTimers();
  }

  private CpuRecorder(
      long intervalNanos,
      Measurements measurements,
      boolean usesJvmti,
      @Nullable CpuRecorder replaced) {
    this.replaced = replaced;
    this.measurements = measurements;
    this.intervalNanos = intervalNanos;
    usesTimers = measurements.usesWalker();
    threads = new ThreadTable(intervalNanos);
    Jvmti inherited = replaced == null ? null : replaced.jvmti;
    ownsJvmti = inherited == null;
    jvmti = inherited == null && usesJvmti ? Environment.open("borescope") : inherited;
    platformThreads = jvmti == null ? new PlatformThreads() : null;
    if (jvmti != null) {
      threadStarts = jvmti.events().subscribe(DirectEvent.ThreadStart.class, this);
      threadEnds = jvmti.events().subscribe(DirectEvent.ThreadEnd.class, this);
    }
    addCurrentThread(Thread.currentThread(), true);
  }

  private static boolean wantsJvmti(AgentOptions options, Measurements measurements) {
    return measurements.hasJvmti() && !(options.sparesJvmti() && measurements.usesWalker());
  }

  /** Runs on the application's threads as they start and end. */
  @Override
  public void onEvent(DirectEvent event) {
    if (event instanceof DirectEvent.ThreadStart start) {
      addCurrentThread(start.thread(), false);
      noticeCarrier(start.thread());
    } else if (event instanceof DirectEvent.ThreadEnd end) {
      // One that is not yet in the table began before the recording.
      threads.add(Linux.tid(), true).ended(end.thread());
    }
  }

  @Override
  public List<Kind> kinds() {
    return List.of(Kind.CPU);
  }

  @Override
  public void begin(Output output) {
    this.output = output;
    samples = new SampleWriter(output, intervalNanos);
    young = new YoungThreads(threads, samples, intervalNanos);
    output.describeSampler(Kind.CPU);
    if (!usesTimers) {
      fallback = new ClockWatcher(threads, output, samples, intervalNanos);
    }
    discover(true);
    unseen = new UnseenTime(threads, output, intervalNanos);
    if (jvmti == null) {
      note(WITHOUT_JVMTI);
    } else {

      findJavaThreads(jvmti, true);
    }
    // Only now, so that while the heap is full the files know the interval of the timers that run.
    output.writer.property(Bore.intervalKey(Kind.CPU), Long.toString(intervalNanos));
    if (replaced != null) {
      replaced.stop();
      ownSamplesFrom = System.nanoTime();
      startTimers();
      replaced = null;
    }
    checkTimers();
    if (usesTimers) {
      output.ring.sendCpuSamplesTo(this);
    }
    updateKernelStacks();
  }

  private void updateKernelStacks() {
    KernelStacks current = kernelStacks;
    if (current != null && !wantsKernel) {
      kernelStacks = null;
      current.stop();
    } else if (current == null && wantsKernel && usesTimers) {
      current = new KernelStacks();
      kernelStacks = current;
      for (SampledThread thread : threads.all()) {
        current.watchIfFew(thread.tid);
      }
      current.noteRefusal(requireNonNull(output));
    }
  }

  /** Other code may have taken the signal since the feed began. Its default is to kill. */
  private void startTimers() {
    if (usesTimers && NativeStacks.ownsSignal()) {
      threads.startTimers();
    }
  }

  private void findJavaThreads(Jvmti jvmti, boolean predateRecording) {
    for (Thread thread : jvmti.threads().all()) {
      OptionalInt tid = jvmti.threads().osThreadId(thread);
      if (tid.isPresent()) {
        threads.add(tid.getAsInt(), predateRecording).foundRunning(thread);
        noticeCarrier(thread);
      }
    }
  }

  @Override
  public void sampled(RawSample sample, int stack) {
    SampledThread thread = threads.find(sample.tid());
    // Otherwise its account is closed, with this sample counted as missed.
    if (thread == null || sample.nanoTime() - ownSamplesFrom < 0) {
      return;
    }
    if (kernelStacks != null) {
      kernelStacks.watch(thread.tid);
    }
    ThreadIdentity identity =
        sample.virtual() != null ? sample.virtual() : thread.identityAt(sample.nanoTime());
    TickAccount.Owner owner =
        new TickAccount.Owner(identity, requireNonNull(output).contextOf(sample.context()));
    int ticks = RawSamples.ticks(sample.signals());
    if (thread.young) {
      requireNonNull(young).addTick(sample.nanoTime(), thread, owner, stack, ticks);
    } else if (ticks == 0) {
      requireNonNull(samples)
          .writeSignals(sample.nanoTime(), thread, owner, stack, sample.signals());
    }
  }

  @Override
  public long drain() {
    spareVirtualThreads();
    if (System.nanoTime() - nextDiscovery >= 0) {
      updateAccounts();
      discover(false);
      requireNonNull(unseen).update();
      checkTimers();
    }
    return fallback == null ? Output.CALM_WAIT_NANOS : fallback.takeSamples();
  }

  @Override
  public void flush() {
    updateAccounts();
    requireNonNull(young).settle();
  }

  @Override
  public void endFile() {
    long processNanos = Linux.processCpuNanos();
    discover(false);
    requireNonNull(unseen).writeUpTo(processNanos);
    requireNonNull(output).collect();
    flush();
    for (SampledThread thread : threads.all()) {
      if (thread.young) {
        requireNonNull(young).settle(thread);
      } else {
        requireNonNull(samples).settle(thread, thread.samplesDue());
      }
    }
  }

  /**
   * Every account is kept in intervals, so another interval takes another recorder. So does a
   * subscriber that wants JVMTI, and would have heard of every thread if it had come first.
   */
  @Override
  public Recorder adapt(List<AgentOptions> wishes) {
    long wanted = Recorder.finestInterval(wishes);
    wantsKernel = false;
    boolean usesJvmti = false;
    for (AgentOptions wish : wishes) {
      wantsKernel |= wish.has(Option.KERNEL);
      usesJvmti |= wantsJvmti(wish, measurements);
    }
    if (wanted == intervalNanos && (jvmti != null || !usesJvmti)) {
      updateKernelStacks();
      return this;
    }
    CpuRecorder next = new CpuRecorder(wanted, measurements, usesJvmti, this);
    next.wantsKernel = wantsKernel;
    try {
      requireNonNull(output).collect();
      finish();
      // Its accounts begin where these have ended.
      next.output = output;
      next.discover(true);
      if (next.jvmti != null) {
        output.withdrawNote(Kind.CPU, WITHOUT_JVMTI);
      }
    } catch (RuntimeException | Error e) {
      next.replaced = null;
      next.stop();
      throw e;
    }
    output.ring.sendCpuSamplesTo(null);
    ownsJvmti = false;
    next.ownsJvmti = true;
    return next;
  }

  @Override
  public void beginFile() {
    requireNonNull(young).beginFile();
    for (SampledThread thread : threads.all()) {
      thread.isNamed = false;
    }
  }

  @Override
  public void stop() {
    stopped = true;
    if (replaced != null) {
      replaced.stop();
    }
    threads.stop();
    KernelStacks current = kernelStacks;
    if (current != null) {
      current.stop();
    }
    if (jvmti != null && ownsJvmti) {
      jvmti.close();
    } else {
      unsubscribe();
    }
  }

  private void unsubscribe() {
    if (threadStarts != null) {
      threadStarts.close();
      threadStarts = null;
    }
    if (threadEnds != null) {
      threadEnds.close();
      threadEnds = null;
    }
  }

  @Override
  public void finish() {
    // It is too late to sample a native thread that was never seen, so it is only counted.
    long processNanos = Linux.processCpuNanos();
    discover(false);
    requireNonNull(unseen).writeUpTo(processNanos);
    for (SampledThread thread : threads.all()) {
      close(thread);
    }
    requireNonNull(young).settle();
  }

  /** While the application waits, what the JVM's other threads do is for the agent's start. */
  @Override
  public long costNanos() {
    return holdsUpApplication && unseen != null ? unseen.beforeAccountsNanos : 0;
  }

  /** The ring has been emptied since the last look, so threads found gone then are complete. */
  private void updateAccounts() {
    for (SampledThread thread : threads.all()) {
      if (thread.gone) {
        close(thread);
        threads.remove(thread);
        if (kernelStacks != null) {
          kernelStacks.forget(thread.tid);
        }
      } else {
        requireNonNull(samples).bringUpToDate(thread);
        requireNonNull(young).update(thread);
      }
    }
    requireNonNull(young).payFamilies();
    if (kernelStacks != null) {
      kernelStacks.noteRefusal(requireNonNull(output));
    }
  }

  private void close(SampledThread thread) {
    requireNonNull(samples).bringUpToDate(thread);
    if (thread.young) {
      requireNonNull(young).close(thread);
    } else {
      samples.settle(thread, thread.samplesDue());
    }
  }

  private void addCurrentThread(Thread current, boolean predatesRecording) {
    SampledThread thread = threads.add(Linux.tid(), predatesRecording);
    thread.started(current);
    thread.watchExit();
    KernelStacks kernel = kernelStacks;
    if (kernel != null) {
      kernel.watchIfFew(thread.tid);
    }
  }

  private void noticeCarrier(Thread thread) {
    if (PlatformThreads.isCarrier(thread)) {
      hasCarriers = true;
    }
  }

  /** From then on, {@link ExitClocks} closes the accounts of threads that end. */
  private void spareVirtualThreads() {
    if (hasCarriers && threadEnds != null && ENDS_SLOW_VIRTUAL_THREADS) {
      threadEnds.close();
      threadEnds = null;
    }
  }

  private void discover(boolean predatesRecording) {
    long before = Linux.threadCpuNanos(Linux.tid());
    try {
      threads.discover(predatesRecording);
    } catch (IOException e) {
      note(
          "Native threads may be missing: /proc/self/task was unreadable ("
              + e.getMessage()
              + ").");
    }
    if (platformThreads != null) {
      for (Map.Entry<Integer, Thread> found : platformThreads.findNew().entrySet()) {
        threads.add(found.getKey(), predatesRecording).foundRunning(found.getValue());
      }
    }
    // A full heap keeps events from us. A recording that has stopped can ask nothing.
    if (jvmti != null && !stopped && jvmti.events().lostCount() != lostEvents) {
      lostEvents = jvmti.events().lostCount();
      findJavaThreads(jvmti, predatesRecording);
    }
    long rest = DISCOVERY_REST_FACTOR * (Linux.threadCpuNanos(Linux.tid()) - before);
    // The first look loads classes, which says nothing about the next.
    rest = predatesRecording ? 0 : Math.min(MAX_DISCOVERY_REST_NANOS, rest);
    nextDiscovery = System.nanoTime() + Math.max(MIN_DISCOVERY_REST_NANOS, rest);
  }

  private void checkTimers() {
    String outcome = jvmti == null ? "shows as not sampled." : "has stacks from safepoints.";
    if (threads.timerRefused()) {
      note(
          "The kernel refused a timer for some threads, whose time "
              + outcome
              + " Raise ulimit -i.");
      fallBack();
    }
    if (usesTimers && !lostSignal && !NativeStacks.ownsSignal()) {
      threads.stop();
      for (SampledThread thread : threads.all()) {
        if (thread.young) {
          close(thread);
          thread.endYouth();
        }
      }
      fallBack();
      lostSignal = true;
      note("Other code took the timers' signal, so later time " + outcome);
    }
  }

  /** From now on JVMTI samples the threads that have no timer. What they are owed is missed. */
  private void fallBack() {
    if (fallback != null || jvmti == null) {
      return;
    }
    for (SampledThread thread : threads.all()) {
      if (!thread.hasTimer() && thread.readClock()) {
        close(thread);
      }
    }
    fallback =
        new ClockWatcher(threads, requireNonNull(output), requireNonNull(samples), intervalNanos);
  }

  private void note(String sentence) {
    requireNonNull(output).note(Kind.CPU, sentence);
  }
}

package dev.borescope.internal.agent.locks;

import dev.borescope.internal.agent.core.Measurements;
import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.Recorder;
import dev.borescope.internal.agent.instrument.Instrumenter;
import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.boot.LockProbe;
import dev.borescope.internal.jvmti.Environment;
import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.memory.RawListener;
import dev.borescope.internal.model.Kind;
import dev.borescope.jvmti.Capability;
import dev.borescope.jvmti.DirectEvent.MonitorContendedEnter;
import dev.borescope.jvmti.DirectEvent.MonitorContendedEntered;
import dev.borescope.jvmti.Jvmti;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import org.jspecify.annotations.Nullable;

/** Records time blocked on monitors and on the locks of {@code java.util.concurrent}. */
public final class LockRecorder implements Recorder {
  private static final long HOLDER_PERIOD_NANOS = 40_000_000;

  /** Finding a monitor's holder pauses the JVM, so rounds take at most 1% of the time. */
  private static final int REST_FACTOR = 100;

  private static final long MAX_REST_NANOS = 2_000_000_000;

  private final Jvmti jvmti;
  private final Jvmti events;
  private final Waits waits;
  private final LockAdvice advice = new LockAdvice();
  private final Instrumenter instrumenter;
  private @Nullable Session session;
  private long stoppedAt;
  private long missedInEarlierFiles;

  /** What the feed's thread works with. */
  private final class Session {
    final Output output;
    final EarlierWaits earlier = new EarlierWaits(jvmti, waits);
    final Holders holders;
    final LongWaits longWaits;
    long holdersDueAt = System.nanoTime();
    long longWaitsDueAt = holdersDueAt;
    long lastRoundNanos;

    Session(Output output) {
      this.output = output;
      holders = new Holders(jvmti.threads(), waits, output);
      longWaits = new LongWaits(output);
    }

    List<Wait> inProgress() {
      List<Wait> all = waits.inProgress();
      all.addAll(earlier.inProgress());
      return all;
    }
  }

  public LockRecorder(Measurements measurements) {
    jvmti = measurements.jvmti();
    jvmti.addCapabilities(Capability.GET_MONITOR_INFO);
    measurements.open();
    waits = new Waits(measurements);
    // Loading a class takes locks, which a thread must not need in the middle of taking another.
    RawAccess.preload(
        Wait.class,
        JdkLocks.class,
        FullHeap.class,
        Kind.class,
        Class.class,
        ReentrantLock.class,
        ReentrantReadWriteLock.class,
        StampedLock.class);
    instrumenter = new Instrumenter(advice);
    instrumenter.start();
    Jvmti opened = null;
    try {
      opened = Environment.open("borescope", Capability.GENERATE_MONITOR_EVENTS);
      events = opened;
      listen();
    } catch (RuntimeException | Error e) {
      if (opened != null) {
        opened.close();
      }
      instrumenter.close();
      throw e;
    }
    LockProbe.install(waits);
  }

  private void listen() {
    events
        .events()
        .subscribe(
            MonitorContendedEntered.class,
            new RawListener() {
              @Override
              public void onEvent(Object monitor, long unused) {
                waits.endMonitor(monitor);
              }
            });
    // Second, so that no wait can begin and then end unheard.
    events
        .events()
        .subscribe(
            MonitorContendedEnter.class,
            new RawListener() {
              @Override
              public void onEvent(Object monitor, long unused) {
                waits.beginMonitor(monitor);
              }
            });
  }

  @Override
  public List<Kind> kinds() {
    return List.of(Kind.LOCKS, Kind.HOLDERS);
  }

  @Override
  public void begin(Output output) {
    waits.own = Thread.currentThread();
    session = new Session(output);
  }

  @Override
  public long drain() {
    Session session = Objects.requireNonNull(this.session);
    long now = System.nanoTime();
    if (now - session.holdersDueAt >= 0) {
      session.holders.sample(session.inProgress(), now);
      // One slow round is more often a collection or a class load than our own cost.
      long roundNanos = System.nanoTime() - now;
      long restNanos = REST_FACTOR * Math.min(roundNanos, session.lastRoundNanos);
      session.lastRoundNanos = roundNanos;
      long periodNanos = Math.max(HOLDER_PERIOD_NANOS, Math.min(MAX_REST_NANOS, restNanos));
      session.holdersDueAt = now + session.holders.jitter(periodNanos);
    }
    if (now - session.longWaitsDueAt >= 0) {
      waits.dropStale(now, jvmti.threads());
      session.longWaits.write(session.inProgress(), now, false);
      waits.spares.refill();
      waits.sampler.relax();
      instrumenter.catchUp();
      noteGaps(session.output);
      session.longWaitsDueAt = now + WaitSampler.PERIOD_NANOS;
    }
    return Math.min(session.holdersDueAt - now, session.longWaitsDueAt - now);
  }

  @Override
  public void flush() {
    Session session = Objects.requireNonNull(this.session);
    session.longWaits.write(session.inProgress(), System.nanoTime(), true);
  }

  /** Rounds can be seconds apart, and the next would charge this file's waits to another. */
  @Override
  public void endFile() {
    Session session = Objects.requireNonNull(this.session);
    session.holders.sample(session.inProgress(), System.nanoTime());
    flush();
    noteMissed(session.output);
  }

  @Override
  public void beginFile() {
    Session session = Objects.requireNonNull(this.session);
    session.holders.forgetStacks();
    waits.forgetStacks();
    for (Wait wait : session.inProgress()) {
      wait.stack = -1;
      wait.predatesSegment = wait.isClaimed();
    }
    session.longWaitsDueAt = System.nanoTime();
  }

  @Override
  public void stop() {
    LockProbe.install(null);
    waits.stop();
    stoppedAt = System.nanoTime();
    events.close();
  }

  @Override
  public void restore() {
    instrumenter.close();
  }

  @Override
  public void restored() {
    noteGaps(Objects.requireNonNull(session).output);
  }

  @Override
  public void stopAtExit() {
    stop();
    instrumenter.abandon();
  }

  @Override
  public void finish() {
    Session session = Objects.requireNonNull(this.session);
    List<Wait> unfinished = session.inProgress();
    session.holders.sample(unfinished, stoppedAt);
    session.longWaits.write(unfinished, stoppedAt, true);
    noteGaps(session.output);
    noteMissed(session.output);
  }

  private void noteGaps(Output output) {
    String trouble = advice.trouble;
    if (trouble != null) {
      output.note(Kind.LOCKS, trouble);
    }
  }

  private void noteMissed(Output output) {
    long missed = waits.missedCount() - missedInEarlierFiles;
    if (missed > 0) {
      output.writer.lost(
          Kind.LOCKS,
          missed,
          "# waits are missing, because the heap was full or more threads waited at once than"
              + " could be followed.");
      missedInEarlierFiles += missed;
    }
  }
}

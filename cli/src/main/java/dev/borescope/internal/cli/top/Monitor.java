package dev.borescope.internal.cli.top;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.borescope.internal.cli.attach.JvmFacts;
import dev.borescope.internal.cli.attach.Target;
import dev.borescope.internal.cli.top.Sampling.Wish;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.threads.ThreadPoll;
import dev.borescope.internal.recording.bore.RecentRecords;
import dev.borescope.internal.report.top.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link Snapshot} each second. Its own threads do all the waiting for the JVM, so the
 * screen answers keys while the JVM is paused or stopped.
 */
final class Monitor implements AutoCloseable {
  static final long PERIOD_NANOS = 1_000_000_000;

  /** The first screen comes early, and so covers less. */
  private static final long FIRST_PERIOD_NANOS = 200_000_000;

  private static final long SHORTEST_INTERVAL_MILLIS = 20;

  /** At some 50 µs each, these are 0.25% of a core. The interval grows to stay near it. */
  private static final double SAMPLES_PER_SECOND = 50;

  private static final Duration CLEARING_UP = Duration.ofSeconds(3);

  private final Target target;
  private final List<String> appPackages;
  private final CountDownLatch first = new CountDownLatch(1);

  private final Thread subscriber = daemon(this::keepSampling);

  private volatile @Nullable Snapshot latest;
  private volatile @Nullable Throwable failure;
  private volatile @Nullable Sampling sampling;
  private volatile boolean wantsEndpoints;
  private volatile boolean isClosed;
  private volatile double usualCores;
  private volatile String refusal = "";
  private volatile long askedAt = System.nanoTime();
  private volatile boolean isAsking = true;

  Monitor(Target target, List<String> appPackages, boolean wantsEndpoints) {
    this.target = target;
    this.appPackages = appPackages;
    this.wantsEndpoints = wantsEndpoints;
    daemon(this::poll).start();
  }

  static Snapshot.Jvm describe(Target target) {
    JvmFacts facts = new JvmFacts(target);
    return new Snapshot.Jvm(target.pid(), facts.program(), facts.version());
  }

  /** Null before the first. Throws what has ended the watch, such as the JVM's end. */
  @Nullable Snapshot latest() {
    if (failure instanceof RuntimeException exception) {
      throw exception;
    } else if (failure instanceof Error error) {
      throw error;
    }
    return latest;
  }

  void awaitFirst(Duration patience) throws InterruptedException {
    boolean unused = first.await(patience.toNanos(), NANOSECONDS);
  }

  /** How long the JVM has left the present poll unanswered. */
  long silenceNanos() {
    return isAsking ? System.nanoTime() - askedAt : 0;
  }

  /** Why what was wished for is not being recorded; else empty. */
  String trouble() {
    Sampling current = sampling;
    return refusal.isEmpty() && current != null && current.hasEnded()
        ? "Sampling has ended, so only threads and the heap are up to date; ? may say why."
        : refusal;
  }

  boolean wantsEndpoints() {
    return wantsEndpoints;
  }

  void wantEndpoints(boolean wanted) {
    wantsEndpoints = wanted;
    refusal = "";
    LockSupport.unpark(subscriber);
  }

  @Override
  public void close() {
    isClosed = true;
    Sampling last = sampling;
    if (last != null && failure == null && silenceNanos() < PERIOD_NANOS) {
      last.finish(CLEARING_UP);
    }
  }

  private void poll() {
    try (Polling polling = new Polling(target)) {
      subscriber.start();
      Snapshot.Jvm jvm = describe(target);
      polling.next();
      for (long period = FIRST_PERIOD_NANOS; !isClosed; period = PERIOD_NANOS) {
        isAsking = false;
        LockSupport.parkNanos(period);
        askedAt = System.nanoTime();
        isAsking = true;
        publish(jvm, polling.next());
      }
    }
  }

  private void publish(Snapshot.Jvm jvm, ThreadPoll poll) {
    Sampling current = sampling;
    RecentRecords records = current == null ? new RecentRecords() : current.records;
    boolean hasEndpoints = current != null && current.wish.hasEndpoints();
    latest = new Snapshot(jvm, poll, records.recent(appPackages), hasEndpoints);
    first.countDown();
    // Slowly, since each change of the interval begins the samples afresh.
    double before = usualCores;
    usualCores = before + ((double) poll.cpuNanos() / poll.windowNanos() - before) / 10;
    LockSupport.unpark(subscriber);
  }

  /** After a refusal it asks again only if the user does: asking can make the JVM collect. */
  private void keepSampling() {
    for (; !isClosed; LockSupport.park()) {
      Sampling old = sampling;
      long interval =
          intervalFor(
              usualCores, old == null ? SHORTEST_INTERVAL_MILLIS : old.wish.intervalMillis());
      Wish wish = new Wish(interval, wantsEndpoints);
      if (refusal.isEmpty() && (old == null || old.isSpent() || !wish.equals(old.wish))) {
        try {
          replace(old, new Sampling(target, wish));
        } catch (BadInputException e) {
          refusal = String.valueOf(e.getMessage());
          wantsEndpoints = old != null && old.wish.hasEndpoints();
        }
      }
    }
  }

  /** The two overlap, so that the agent keeps its recorders and probes. */
  private void replace(@Nullable Sampling old, Sampling next) {
    if (old != null) {
      next.records.follow(old.records);
      old.close();
    }
    next.startReading();
    sampling = next;
  }

  /** The present interval, unless that is far from what so many busy cores call for. */
  static long intervalFor(double cores, long presentMillis) {
    long wanted = Math.max(SHORTEST_INTERVAL_MILLIS, Math.round(1000 * cores / SAMPLES_PER_SECOND));
    return wanted > 2.5 * presentMillis || wanted < presentMillis / 2 ? wanted : presentMillis;
  }

  private Thread daemon(Runnable task) {
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler(
        (ended, cause) -> {
          failure = cause;
          first.countDown();
        });
    return thread;
  }
}

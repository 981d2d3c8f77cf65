package dev.borescope.internal.agent.requests;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.agent.core.Measurements;
import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.Recorder;
import dev.borescope.internal.agent.core.RingReader;
import dev.borescope.internal.agent.core.SampleContext;
import dev.borescope.internal.agent.instrument.Instrumenter;
import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.agent.requests.libraries.Libraries;
import dev.borescope.internal.agent.requests.libraries.Library;
import dev.borescope.internal.agent.requests.tracking.Activity;
import dev.borescope.internal.agent.requests.tracking.Name;
import dev.borescope.internal.agent.requests.tracking.Tracker;
import dev.borescope.internal.boot.RequestProbe;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.recording.bore.Measurement;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Records requests, and the statements, I/O and pools that they wait for. */
public final class RequestRecorder implements Recorder, RingReader.SiteReceiver {
  private static final long WATCH_PERIOD_NANOS = 60_000_000;
  private static final long LOOK_PERIOD_NANOS = 200_000_000;
  private static final long TOTALS_PERIOD_NANOS = 1_000_000_000;
  private static final long SHORTEST_WAIT_NANOS = 10_000_000;

  private final Tracker tracker;
  private final Libraries libraries;
  private final RequestAdvice advice;
  private final Instrumenter instrumenter;
  private @Nullable Session session;
  private boolean isStopped;
  private long stoppedAt;

  /** What the feed's thread works with. */
  private final class Session {
    final Output output;
    final TallyWriter tallies;
    final OpenRequests open;
    final ThreadWatch watch;
    long drainedAt = System.nanoTime();
    final Pace looks = new Pace(LOOK_PERIOD_NANOS, drainedAt);
    final Pace watches = new Pace(WATCH_PERIOD_NANOS, drainedAt);
    long totalsDueAt = drainedAt + TOTALS_PERIOD_NANOS;
    long drainedNumber = tracker.requests.lastNumber();

    Session(Output output) {
      this.output = output;
      tallies = new TallyWriter(tracker, output);
      open = new OpenRequests(tracker, output, tallies);
      watch = new ThreadWatch(tracker, output, tallies.sites);
    }

    private long sweptAt = System.nanoTime();

    void look(long now, long minNanos) {
      long period = Math.max(1, now - sweptAt);
      sweptAt = now;
      tracker.sweep(
          now,
          minNanos,
          new Consumer<>() {
            @Override
            public void accept(Activity activity) {
              tallies.sites.addRunning(activity, period, now, output.stacks.missed());
            }
          });
      open.list();
      // For the stacks of what has just ended.
      output.collect();
      tallies.writeSingles();
    }
  }

  /** Returns when the classes that are loaded have their probes. */
  public RequestRecorder(Measurements measurements) {
    measurements.open();
    tracker = new Tracker(measurements);
    try {
      libraries = new Libraries(tracker, measurements.jvmti());
      advice = new RequestAdvice(libraries.points);
      instrumenter = new Instrumenter(advice);
      instrumenter.start();
    } catch (RuntimeException | Error e) {
      tracker.stop();
      throw e;
    }
  }

  /** Only now, so that no request is seen to begin by a probe whose partner is not yet in. */
  @Override
  public synchronized void started() {
    if (isStopped) {
      return;
    }
    RequestProbe[] probes = new RequestProbe[libraries.points.size()];
    for (int id = 0; id < probes.length; id++) {
      probes[id] = libraries.points.get(id).hook();
    }
    tracker.peers.findListeningPorts();
    RequestProbe.install(probes);
  }

  @Override
  public List<Kind> kinds() {
    return List.of(
        Kind.REQUESTS,
        Kind.SQL,
        Kind.IO,
        Kind.QUEUE,
        Kind.BUSY,
        Kind.TRAFFIC,
        Kind.PARTS,
        Kind.OPEN);
  }

  @Override
  public void begin(Output output) {
    session = new Session(output);
    output.ring.sendSitesTo(this, output);
    output.supplyContexts(new SampleContexts(tracker, output, session.open, session.tallies.sites));
  }

  @Override
  public void seen(Measurement site, int stack, @Nullable SampleContext context) {
    Name name = tracker.names.withId((int) site.count());
    int ticket = (int) (site.count() >>> Integer.SIZE);
    if (ticket != 0) {
      requireNonNull(session).tallies.sites.remember(ticket, stack);
    }
    if (name != null) {
      requireNonNull(session)
          .tallies
          .sites
          .add(
              name,
              context == null ? "" : context.endpoint(),
              context == null ? 0 : context.request(),
              stack,
              site.value());
    }
  }

  @Override
  public long drain() {
    Session session = requireNonNull(this.session);
    long now = System.nanoTime();
    if (session.watches.nanosLeft(now) <= 0) {
      long cpuBefore = Linux.threadCpuNanos(Linux.tid());
      session.watch.look(now, Tracker.LONG_NANOS);
      session.watches.charge(now, Linux.threadCpuNanos(Linux.tid()) - cpuBefore);
    }
    if (session.looks.nanosLeft(now) <= 0) {
      long cpuBefore = Linux.threadCpuNanos(Linux.tid());
      session.look(now, Tracker.LONG_NANOS);
      session.looks.charge(now, Linux.threadCpuNanos(Linux.tid()) - cpuBefore);
      tracker.sites.relax();
      tracker.requests.relax();
      if (now - session.totalsDueAt >= 0) {
        session.open.write(now, false);
        session.tallies.writeTotals(now);
        session.totalsDueAt = now + TOTALS_PERIOD_NANOS - LOOK_PERIOD_NANOS / 2;
        noteGaps(session.output);
      }
      instrumenter.catchUp();
    }
    // The ring must be read while the requests of its samples are remembered.
    long begun = tracker.requests.lastNumber() - session.drainedNumber;
    long remembered = (now - session.drainedAt) / (begun + 1) * (tracker.requests.memory() / 4);
    session.drainedNumber += begun;
    session.drainedAt = now;
    long due = Math.min(session.looks.nanosLeft(now), session.watches.nanosLeft(now));
    return Math.min(due, Math.max(SHORTEST_WAIT_NANOS, remembered));
  }

  @Override
  public void flush() {
    writeAll(System.nanoTime());
  }

  @Override
  public void beginFile() {
    Session session = requireNonNull(this.session);
    session.tallies.sites.clear();
    tracker.names.forgetSites();
    session.open.beginFile();
  }

  @Override
  public synchronized void stop() {
    if (!isStopped) {
      isStopped = true;
      stoppedAt = System.nanoTime();
      RequestProbe.install(null);
      tracker.stop();
    }
  }

  @Override
  public void stopAtExit() {
    stop();
    instrumenter.abandon();
  }

  @Override
  public void finish() {
    writeAll(stoppedAt);
    abandon();
  }

  @Override
  public void abandon() {
    if (session != null) {
      session.output.supplyContexts(null);
    }
  }

  @Override
  public void restore() {
    tracker.clear();
    instrumenter.close();
  }

  @Override
  public void restored() {
    noteGaps(requireNonNull(session).output);
  }

  private void writeAll(long now) {
    Session session = requireNonNull(this.session);
    session.watch.look(now, 0);
    session.look(now, 0);
    session.open.write(now, true);
    session.tallies.writeTotals(now);
    noteGaps(session.output);
    long lost = tracker.takeLosses();
    if (lost > 0) {
      session.output.writer.lost(
          Kind.REQUESTS,
          lost,
          "# requests, tasks or calls are missing or lack their endpoint, because the heap was full or too many were in progress.");
    }
  }

  private void noteGaps(Output output) {
    for (Library library : libraries.all) {
      if (library.isSkipped()) {
        output.note(
            Kind.REQUESTS,
            library.name
                + " is skipped, since its version is unknown: "
                + library.skipReason()
                + '.');
      }
    }
    for (String note : advice.notes) {
      output.note(Kind.REQUESTS, note);
    }
    Throwable fault = tracker.fault();
    if (fault != null) {
      // Its message could hold the application's text.
      StackTraceElement[] trace = fault.getStackTrace();
      output.note(
          Kind.REQUESTS,
          "Some figures may be low, since a probe failed with "
              + fault.getClass().getName()
              + (trace.length == 0 ? "" : " at " + trace[0])
              + '.');
    }
  }
}

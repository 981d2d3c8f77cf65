package dev.borescope.internal.agent.requests;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.SampleContext;
import dev.borescope.internal.agent.core.StackTable;
import dev.borescope.internal.agent.requests.tracking.Endpoint;
import dev.borescope.internal.agent.requests.tracking.Name;
import dev.borescope.internal.agent.requests.tracking.Names;
import dev.borescope.internal.agent.requests.tracking.Request;
import dev.borescope.internal.agent.requests.tracking.Requests;
import dev.borescope.internal.agent.requests.tracking.ThreadContext;
import dev.borescope.internal.agent.requests.tracking.Tracker;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.RequestLabels;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.recording.bore.RawContext;
import org.jspecify.annotations.Nullable;

/**
 * Gives other recorders' samples their requests, and those requests their time on a CPU and at
 * locks. For the feed's thread.
 */
final class SampleContexts implements SampleContext.Source {
  private static final int RECENT_REQUESTS = 1024;

  /** By a request's number: that number, and until when its time has been given to the CPU. */
  private final long[] onCpuUntil = new long[2 * RECENT_REQUESTS];

  private final LockWaits lockWaits = new LockWaits();

  private final Tracker tracker;
  private final Output output;
  private final OpenRequests open;
  private final Sites sites;

  SampleContexts(Tracker tracker, Output output, OpenRequests open, Sites sites) {
    this.sites = sites;
    this.tracker = tracker;
    this.output = output;
    this.open = open;
  }

  @Override
  public @Nullable SampleContext of(Thread thread) {
    ThreadContext context = tracker.threads.of(thread);
    Request request = context == null ? null : context.request();
    if (context == null || (request == null && context.span() == null)) {
      return null;
    }
    return new SampleContext(
        request == null ? "" : request.endpoint().name,
        request == null ? 0 : request.number,
        context.span(),
        context.isInCall());
  }

  @Override
  public SampleContext of(RawContext raw) {
    return new SampleContext(
        raw.request() == 0 ? "" : endpointOf(raw).name, raw.request(), raw.span(), raw.isInCall());
  }

  @Override
  public void written(Sample sample, @Nullable SampleContext context, long nanoTime) {
    try {
      if (sample.kind().equals(Kind.CPU) && !sample.thread().virtual()) {
        addSite(sample, context);
      }
      if (context != null) {
        addPart(sample, context, nanoTime);
      }
    } catch (OutOfMemoryError e) {
      tracker.fail(e);
    }
  }

  /** It says what a pool's thread was doing. {@link ThreadWatch} sees those that wait. */
  private void addSite(Sample sample, @Nullable SampleContext context) {
    Names.Pool pool = tracker.names.knownPoolOfThread(sample.thread().name());
    if (pool != null) {
      sites.add(
          pool.busy(),
          context == null ? "" : context.endpoint(),
          0,
          sample.stack(),
          sample.value());
    }
  }

  /** Time in a statement or in I/O is that part's, and time after the request's end is no part. */
  private void addPart(Sample sample, SampleContext context, long nanoTime) {
    Name part =
        sample.kind().equals(Kind.CPU)
            ? tracker.names.cpu
            : sample.kind().equals(Kind.LOCKS) ? tracker.names.locks : null;
    if (part == null || context.request() == 0 || context.isInCall()) {
      return;
    }
    Requests.Ended ended = tracker.requests.ended(context.request());
    long nanos =
        part == tracker.names.cpu
            ? notInParallel(context.request(), sample.value(), nanoTime)
            : waitedAlone(context.request(), sample, nanoTime, ended);
    if (nanos == 0) {
      return;
    }
    Request request = ended == null ? open.find(context.request()) : null;
    if (request != null && !request.hasEnded()) {
      request.add(part, 0, nanos, nanoTime, nanoTime);
      return;
    }
    ended = ended == null ? tracker.requests.ended(context.request()) : ended;
    if (ended == null || nanoTime - ended.nanoTime() >= 0) {
      return;
    }
    if (ended.isSingle()) {
      LabelSet labels = part.labels.with(RequestLabels.ENDPOINT, ended.endpoint().name);
      output.write(
          new Sample(
              Kind.PARTS,
              output.since(ended.nanoTime()),
              0,
              sample.thread(),
              StackTable.EMPTY,
              labels,
              context.span(),
              0,
              nanos,
              context.request()));
    } else {
      tracker.totals.of(part, ended.endpoint()).add(0, nanos);
    }
  }

  /** A request gets no more CPU time than has passed, give or take a sample, as timers are late. */
  private long notInParallel(long request, long nanos, long nanoTime) {
    int place = 2 * (int) (request % RECENT_REQUESTS);
    long room =
        onCpuUntil[place] == request
            ? Math.min(2 * nanos, nanoTime - onCpuUntil[place + 1])
            : 2 * nanos;
    long given = Math.max(0, Math.min(nanos, room));
    onCpuUntil[place] = request;
    onCpuUntil[place + 1] = nanoTime - room + given;
    return given;
  }

  /** The part of a wait that came before the request's end, and beside no other wait for it. */
  private long waitedAlone(
      long request, Sample wait, long nanoTime, Requests.@Nullable Ended ended) {
    // Its length stops at the file's start, and its value does not.
    long end = nanoTime + wait.nanos();
    long until = ended != null && ended.nanoTime() - end < 0 ? ended.nanoTime() : end;
    return lockWaits.add(request, wait.thread().javaId(), end - wait.value(), until);
  }

  private Endpoint endpointOf(RawContext raw) {
    if (raw.endpoint() != 0) {
      return tracker.endpoints.withId(raw.endpoint());
    }
    Requests.Ended ended = tracker.requests.ended(raw.request());
    Request request = ended == null ? open.find(raw.request()) : null;
    if (request != null) {
      return request.endpoint();
    }
    // It may have ended meanwhile.
    ended = ended == null ? tracker.requests.ended(raw.request()) : ended;
    return ended == null ? tracker.endpoints.other() : ended.endpoint();
  }
}

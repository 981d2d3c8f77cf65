package dev.borescope.internal.agent.requests.tracking;

import dev.borescope.internal.agent.core.Measurements;
import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.platform.PlatformThreads;
import dev.borescope.internal.agent.platform.ThreadIds;
import dev.borescope.internal.agent.requests.text.Dialect;
import dev.borescope.internal.agent.requests.text.SqlMask;
import dev.borescope.internal.agent.requests.text.UrlPaths;
import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.memory.Headroom;
import dev.borescope.internal.model.Span;
import dev.borescope.internal.model.timing.Buckets;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.Measurement;
import dev.borescope.internal.recording.bore.RawContext;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All that one recorder knows of requests. Libraries' probes report to it on the application's
 * threads, which never block in it and ask {@link Room} before they allocate. The feed's thread
 * takes the amounts out.
 */
public final class Tracker {
  /** The feed claims the time of what has lasted this long. */
  public static final long LONG_NANOS = 100_000_000;

  private static final AtomicLong LAST_NUMBER = new AtomicLong();

  private static volatile @Nullable Tracker current;

  static {
    Headroom.whileResting(
        new Runnable() {
          @Override
          public void run() {
            Tracker tracker = current;
            if (tracker != null) {
              tracker.letGo();
            }
          }
        });
  }

  public final Names names = new Names();
  public final Endpoints endpoints = new Endpoints();
  public final Totals totals = new Totals(endpoints);
  public final ThreadContexts threads = new ThreadContexts(this);
  public final Requests requests = new Requests(this, LAST_NUMBER);
  public final Tasks tasks = new Tasks(this);
  public final Database database = new Database(this);
  public final Peers peers = new Peers(this);
  public final SitePicker sites;

  /** Those that no thread waits in: connections in use, and client libraries' calls. */
  final Attachments<Activity> activities = new Attachments<>(this);

  final Names.Pool virtualThreads = names.poolOfThread("virtual threads");
  final PauseClock pauses = new PauseClock();
  final ContextSlots slots = new ContextSlots();

  private final AtomicLong losses = new AtomicLong();
  private volatile @Nullable Throwable fault;

  /** Only one may be open at a time. */
  @SuppressWarnings("StaticAssignmentInConstructor")
  public Tracker(Measurements measurements) {
    sites = new SitePicker(measurements);
    // A probe that loaded a class could be called again from inside another agent's transformer.
    RawAccess.preload(
        Request.class,
        Tally.class,
        Activity.class,
        Handoff.class,
        Scope.class,
        ThreadContext.class,
        Endpoint.class,
        Peers.Link.class,
        Names.Peer.class,
        RawContext.class,
        SqlMask.class,
        Dialect.class,
        UrlPaths.class,
        Buckets.class,
        Measurement.class,
        Span.class,
        KernelSockets.class,
        PlatformThreads.class,
        Output.class,
        Bore.class,
        ThreadIds.class);
    RawAccess.preload(Attachments.class.getDeclaredClasses());
    RawAccess.preload(Interner.class.getDeclaredClasses());
    RawAccess.preload(Endpoints.class.getDeclaredClasses());
    Room.renew();
    current = this;
  }

  /** Counts something that went unrecorded for want of room. */
  public void countLoss() {
    losses.incrementAndGet();
  }

  /** Hears what a probe threw. */
  public void fail(Throwable cause) {
    countLoss();
    if (cause instanceof OutOfMemoryError error) {
      FullHeap.met(error);
    } else if (!(cause instanceof StackOverflowError)) {
      fault = cause;
    }
  }

  public long takeLosses() {
    return losses.getAndSet(0);
  }

  /** The last thing that a probe threw, other than for want of heap or stack. */
  public @Nullable Throwable fault() {
    return fault;
  }

  /**
   * Claims the time of long activities that are on no thread, and lets go of old objects. For the
   * feed's thread.
   *
   * @param minNanos how long one must have lasted
   */
  public void sweep(long now, long minNanos, Consumer<Activity> beforeClaim) {
    Room.renew();
    activities.sweep(
        new Attachments.Visitor<>() {
          @Override
          public boolean visit(Activity activity, boolean isOrphan) {
            beforeClaim.accept(activity);
            if (now - activity.start() > minNanos) {
              activity.claim(now);
            }
            return true;
          }
        });
    peers.links.sweep(
        new Attachments.Visitor<>() {
          @Override
          public boolean visit(Peers.Link link, boolean isOrphan) {
            link.claim(now);
            return true;
          }
        });
    tasks.queued.sweep(null);
    tasks.stages.sweep(null);
    database.statements.sweep(null);
  }

  /** Stops telling samplers and listening to the collector. It allocates nothing. */
  public void stop() {
    current = null;
    slots.shut();
    PauseClock.stop();
  }

  /** A call that outlasts the recording keeps this object, so it must be left nearly empty. */
  public void clear() {
    requests.close();
    activities.close();
    peers.links.close();
    tasks.queued.close();
    tasks.stages.close();
    database.statements.close();
    totals.clear();
    names.clear();
    endpoints.clear();
    threads.clear();
  }

  void add(Name name, @Nullable Request request, long count, long value, long from, long to) {
    Request owner = Request.unlessLongOver(request);
    if (owner == null) {
      totals.of(name, null).add(count, value);
    } else {
      owner.add(name, count, value, from, to);
    }
  }

  /** Begins one of the {@link #activities}, whose site is the caller. Null if there is no room. */
  @Nullable Activity beginUnder(
      Object key, Name name, @Nullable Request request, boolean asPart, long now) {
    int ticket = sites.offerLasting(name, request, now);
    Room.check();
    Activity activity = new Activity(this);
    activity.ticket = ticket;
    activity.begin(name, request, asPart, now);
    return activities.add(key, activity) ? activity : null;
  }

  /**
   * What its owners have dropped may be what fills the heap. The server keeps a request's carrier.
   */
  private void letGo() {
    activities.letGo();
    peers.links.letGo();
    tasks.queued.letGo();
    tasks.stages.letGo();
    database.statements.letGo();
  }
}

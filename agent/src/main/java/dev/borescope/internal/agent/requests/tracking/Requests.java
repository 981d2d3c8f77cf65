package dev.borescope.internal.agent.requests.tracking;

import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.requests.text.UrlPaths;
import dev.borescope.internal.memory.FullHeap;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * Begins and ends requests. Each is kept under a carrier, the server's own object for it, since it
 * may end on another thread.
 */
public final class Requests {
  /** A task that has run for longer before it begins a request did not wait for that request. */
  public static final long MAX_PRELUDE_NANOS = 250_000_000;

  /** Stands for the status of a request that ended without an answer. */
  public static final int ABORTED = 599;

  private static final int NOT_FOUND = 404;
  private static final int FIRST_ERROR = 500;

  // How many are recorded by themselves without being slow: at once, and in each of the feed's
  // periods.
  private static final int SINGLE_BURST = 1000;
  private static final int SINGLES_PER_PERIOD = 10;

  private static final int MAX_WAITING_SINGLES = 2048;

  public final Attachments<Request> open;

  private final Tracker tracker;
  private final AtomicLong lastNumber;

  /**
   * By a request's number: that number and its endpoint's in one word, and then its end, which is
   * odd for a single.
   */
  private final AtomicLongArray ended = new AtomicLongArray(2 * Limits.ENDED);

  private final Queue<Request> singles = new ConcurrentLinkedQueue<>();
  private final AtomicInteger waitingSingles = new AtomicInteger();
  private final AtomicInteger allowance = new AtomicInteger(SINGLE_BURST);

  /** What is still known of a request that has ended. */
  public record Ended(Endpoint endpoint, long nanoTime, boolean isSingle) {}

  /** Numbers go on from an earlier recorder's, whose samples may still be in the ring. */
  Requests(Tracker tracker, AtomicLong lastNumber) {
    this.tracker = tracker;
    this.lastNumber = lastNumber;
    open = new Attachments<>(tracker);
  }

  /**
   * Begins an HTTP request, which the thread's innermost scope is for from now on.
   *
   * @param target as the client sent it
   * @param socket its descriptor, if the thread serves many connections; otherwise -1
   */
  public void begin(
      ThreadContext context,
      Object server,
      Object carrier,
      String method,
      String target,
      int socket) {
    Room.check();
    begin(
        context, server, carrier, Endpoints.method(method), UrlPaths.pathOf(target), null, socket);
  }

  /** The same for a call whose name is its endpoint. */
  public void beginNamed(ThreadContext context, Object server, Object carrier, String name) {
    Room.check();
    begin(context, server, carrier, "", "", tracker.endpoints.named(name), -1);
  }

  /** Ends the oldest of a carrier's requests, and returns whether it had any. */
  public boolean end(@Nullable Object carrier, int status) {
    Request request = open.get(carrier);
    try {
      if (request != null) {
        end(request, status);
      }
      return request != null;
    } finally {
      // Last, so that the feed can always find it in one place or the other.
      open.takeOldest(request == null ? null : carrier);
    }
  }

  public long lastNumber() {
    return lastNumber.get();
  }

  /** How many more can end before {@link #ended} forgets one that has just ended. */
  public int memory() {
    return Limits.ENDED;
  }

  public @Nullable Ended ended(long number) {
    int place = placeOf(number);
    long word = ended.get(place);
    long end = ended.get(place + 1);
    return word >>> Character.SIZE == number && word == ended.get(place)
        ? new Ended(tracker.endpoints.withId((char) word), end, (end & 1) == 1)
        : null;
  }

  /** The next ended request that is to be written by itself. For the feed's thread. */
  public @Nullable Request peekSingle() {
    return singles.peek();
  }

  public int waitingSingles() {
    return waitingSingles.get();
  }

  public void removeSingle() {
    singles.remove();
    waitingSingles.decrementAndGet();
  }

  /** Ends one of the feed's periods. */
  public void relax() {
    if (allowance.get() < SINGLE_BURST) {
      allowance.addAndGet(SINGLES_PER_PERIOD);
    }
  }

  void close() {
    open.close();
    singles.clear();
  }

  private void begin(
      ThreadContext context,
      Object server,
      Object carrier,
      String method,
      String path,
      @Nullable Endpoint endpoint,
      int socket) {
    long now = System.nanoTime();
    long paused = tracker.pauses.nanos();
    Handoff wait = context.unclaimedWait[0];
    boolean waited =
        wait != null
            && now - context.waitEnd < MAX_PRELUDE_NANOS
            && RawAccess.replace(context.unclaimedWait, 0, wait, null);
    long waitEnd = waited ? context.waitEnd : now;
    long pausedAtWaitEnd = waited ? context.pausedAtWaitEnd : paused;
    if (!waited || wait == null) {
      // An event loop has no queue but the kernel's. Asking is a system call.
      long late = socket >= 0 && context.mayBeLate(now) ? KernelSockets.millisSinceData(socket) : 0;
      wait = new Handoff(null, now - late * 1_000_000, paused, 0);
    }
    Request request =
        new Request(
            tracker,
            server,
            lastNumber.incrementAndGet(),
            method,
            path,
            wait.queuedAt(),
            wait.paused());
    if (endpoint != null) {
      request.setEndpoint(endpoint);
    }
    if (!open.add(carrier, request)) {
      return;
    }
    context.switchTo(request, waited, now);
    if (waitEnd != wait.queuedAt()) {
      tracker.tasks.addWait(context, request, wait, waitEnd, pausedAtWaitEnd);
    }
  }

  private void end(Request request, int status) {
    long now = System.nanoTime();
    Endpoint endpoint = request.settle(status != NOT_FOUND);
    Activity awaited = request.awaited;
    if (awaited != null && awaited.request() == request) {
      awaited.claim(now);
    }
    if (!request.markEnded()) {
      return;
    }
    request.addPauses(now);
    request.end = now;
    request.failed = status >= FIRST_ERROR;
    long nanos = Math.max(0, now - request.start);
    boolean isSingle =
        (endpoint.isAmongSlowest(nanos)
                || request.isFollowed
                || (allowance.get() > 0 && allowance.decrementAndGet() >= 0))
            && waitingSingles.get() < MAX_WAITING_SINGLES
            && !FullHeap.isFull();
    int place = placeOf(request.number);
    ended.setRelease(place, 0);
    ended.setRelease(place + 1, isSingle ? now | 1 : now & ~1L);
    ended.setRelease(place, request.number << Character.SIZE | endpoint.id);
    if (isSingle) {
      singles.add(request);
      waitingSingles.incrementAndGet();
    } else {
      endpoint.add(nanos, request.failed);
      request.moveToTotals();
    }
  }

  private static int placeOf(long number) {
    return 2 * (int) (number & (Limits.ENDED - 1));
  }
}

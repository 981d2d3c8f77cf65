package dev.borescope.internal.agent.requests;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.StackTable;
import dev.borescope.internal.agent.requests.libraries.Library;
import dev.borescope.internal.agent.requests.tracking.Attachments;
import dev.borescope.internal.agent.requests.tracking.Endpoint;
import dev.borescope.internal.agent.requests.tracking.Request;
import dev.borescope.internal.agent.requests.tracking.Tracker;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Sample;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the files up to date on the requests that have not ended. They are a level: each statement
 * of it takes back the one before, so a file that is cut off has the last. For the feed's thread.
 */
final class OpenRequests implements Attachments.Visitor<Request> {
  /** Younger ones are stated only as a file ends. */
  private static final long OLD_NANOS = 1_000_000_000;

  /** So many of the oldest are recorded by themselves. */
  private static final int FOLLOWED = 32;

  private static final Comparator<Request> OLDEST_FIRST =
      new Comparator<>() {
        @Override
        public int compare(Request one, Request other) {
          return Long.signum(one.start - other.start);
        }
      };

  private final Tracker tracker;
  private final Output output;
  private final TallyWriter tallies;

  private final Map<Long, Request> byNumber = new HashMap<>();
  private long listedUpTo;

  /** What the files have, and whether only those do that began before this segment. */
  private final Deque<Sample> stated = new ArrayDeque<>();

  private boolean isStatedInOlderFiles;

  OpenRequests(Tracker tracker, Output output, TallyWriter tallies) {
    this.tracker = tracker;
    this.output = output;
    this.tallies = tallies;
  }

  /** Lists them afresh. */
  void list() {
    long last = tracker.requests.lastNumber();
    byNumber.clear();
    tracker.requests.open.sweep(this);
    listedUpTo = last;
  }

  @Override
  public boolean visit(Request request, boolean isOrphan) {
    boolean stays = !isOrphan && !((Library) request.server).isSkipped();
    if (stays) {
      byNumber.put(request.number, request);
    } else if (isOrphan) {
      tracker.countLoss();
    }
    return stays;
  }

  /** One that was open when they were last listed, or is now. */
  @Nullable Request find(long number) {
    if (number > listedUpTo) {
      list();
    }
    return byNumber.get(number);
  }

  /** Writes what the old ones, or all, have done so far, and states them. */
  void write(long now, boolean all) {
    List<Request> open = new ArrayList<>();
    for (Request request : byNumber.values()) {
      if (!request.hasEnded() && (all || now - request.start >= OLD_NANOS)) {
        open.add(request);
      }
    }
    open.sort(OLDEST_FIRST);
    takeBack(now);
    Map<Endpoint, long[]> rest = new HashMap<>();
    for (int index = 0; index < open.size(); index++) {
      Request request = open.get(index);
      long age = Math.max(1, now - request.start);
      if (index < FOLLOWED) {
        request.isFollowed = true;
        tallies.writeTallies(request);
        state(request.endpoint(), request, now, 1, age);
      } else {
        request.moveToTotals();
        rest.putIfAbsent(request.endpoint(), new long[2]);
        long[] sums = requireNonNull(rest.get(request.endpoint()));
        sums[0]++;
        sums[1] += age;
      }
    }
    for (Map.Entry<Endpoint, long[]> sums : rest.entrySet()) {
      state(sums.getKey(), null, now, sums.getValue()[0], sums.getValue()[1]);
    }
  }

  /** It may be called twice. */
  void beginFile() {
    isStatedInOlderFiles = true;
    takeBack(System.nanoTime());
  }

  private void takeBack(long now) {
    for (Sample old; (old = stated.peek()) != null; stated.remove()) {
      Sample opposite = old.at(output.since(now), old.stack()).worth(-old.count(), -old.value());
      if (isStatedInOlderFiles) {
        output.writer.sampleForOlderFiles(opposite);
      } else {
        output.write(opposite);
      }
    }
    isStatedInOlderFiles = false;
  }

  private void state(Endpoint endpoint, @Nullable Request request, long now, long count, long age) {
    Sample sample =
        new Sample(
            Kind.OPEN,
            output.since(now),
            0,
            request == null ? TallyWriter.MANY : request.thread(),
            StackTable.EMPTY,
            Kind.OPEN.labelled(endpoint.name),
            request == null ? null : request.span,
            count,
            age,
            request == null ? 0 : request.number);
    stated.add(sample);
    try {
      output.write(sample);
    } catch (OutOfMemoryError e) {
      stated.removeLast();
      throw e;
    }
  }
}

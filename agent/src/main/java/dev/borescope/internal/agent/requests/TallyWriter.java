package dev.borescope.internal.agent.requests;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.StackTable;
import dev.borescope.internal.agent.requests.tracking.Endpoint;
import dev.borescope.internal.agent.requests.tracking.Name;
import dev.borescope.internal.agent.requests.tracking.Request;
import dev.borescope.internal.agent.requests.tracking.Tally;
import dev.borescope.internal.agent.requests.tracking.Tracker;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.RequestLabels;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadIdentity;
import org.jspecify.annotations.Nullable;

/**
 * Writes what the tracker has added up: the totals of a period, and single requests. What it takes
 * from a tally and cannot write goes back. For the feed's thread.
 */
final class TallyWriter implements Endpoint.Sink {
  static final ThreadIdentity MANY = ThreadIdentity.named("(many threads)");

  final Sites sites = new Sites();

  private final Tracker tracker;
  private final Output output;

  // The period whose totals are being written, as System.nanoTime has it.
  private long from = System.nanoTime();
  private long to;

  TallyWriter(Tracker tracker, Output output) {
    this.tracker = tracker;
    this.output = output;
  }

  void writeTotals(long now) {
    to = now;
    for (Endpoint endpoint : tracker.endpoints.all()) {
      endpoint.drain(this);
    }
    for (Tally tally = tracker.totals.newest(); tally != null; tally = tally.next) {
      write(tally, tally.endpoint == null ? "" : tally.endpoint.name, null, from, to);
    }
    from = now;
    sites.age();
  }

  @Override
  public void take(Endpoint endpoint, boolean failed, long count, long nanos) {
    output.write(
        sample(
            Kind.REQUESTS,
            labelsOf(endpoint, failed),
            null,
            StackTable.EMPTY,
            from,
            to,
            count,
            nanos));
  }

  /** Writes the ended requests that are recorded by themselves. */
  void writeSingles() {
    // The application may add them faster than they can be written.
    for (int left = tracker.requests.waitingSingles(); left > 0; left--) {
      Request request = requireNonNull(tracker.requests.peekSingle());
      writeTallies(request);
      LabelSet labels = labelsOf(request.endpoint(), request.failed);
      output.write(
          sample(
              Kind.REQUESTS,
              labels,
              request,
              StackTable.EMPTY,
              request.start,
              request.end,
              1,
              Math.max(0, request.end - request.start)));
      tracker.requests.removeSingle();
    }
  }

  /** Of one that is open, all but the parts of its time. */
  void writeTallies(Request request) {
    for (Tally tally = request.tallies(); tally != null; tally = tally.next) {
      if (request.hasEnded() || !tally.name.kind.equals(Kind.PARTS)) {
        write(tally, request.endpoint().name, request, tally.from, tally.to);
      }
    }
  }

  private void write(
      Tally tally, String endpoint, @Nullable Request request, long start, long end) {
    if (tally.isEmpty()) {
      return;
    }
    Name name = tally.name;
    LabelSet labels = name.labels.with(RequestLabels.ENDPOINT, endpoint);
    int[] stacks = sites.of(name, endpoint);
    long count = tally.takeCount();
    long value = tally.takeValue();
    try {
      boolean isShared = stacks != null && request == null && count >= Sites.DRAWS;
      for (int draw = 0; draw < Sites.DRAWS && (count | value) != 0; ) {
        int next = isShared ? draw + 1 : Sites.DRAWS;
        while (stacks != null && next < Sites.DRAWS && stacks[next] == stacks[draw]) {
          next++;
        }
        int stack =
            stacks == null
                ? withoutSite(name)
                : isShared
                    ? stacks[draw]
                    : sites.oneOf(name, endpoint, request == null ? 0 : request.number);
        long someCount = count * (next - draw) / (Sites.DRAWS - draw);
        long someValue = value * (next - draw) / (Sites.DRAWS - draw);
        output.write(sample(name.kind, labels, request, stack, start, end, someCount, someValue));
        count -= someCount;
        value -= someValue;
        draw = next;
      }
    } finally {
      tally.add(count, value);
    }
  }

  /** A task has no stack while it waits. */
  private int withoutSite(Name name) {
    boolean waitsInQueue =
        name.kind.equals(Kind.QUEUE)
            && name.labels.get(RequestLabels.POOLED).equals(RequestLabels.THREADS);
    return name.kind.hasStacks() && !waitsInQueue ? output.stacks.missed() : StackTable.EMPTY;
  }

  private Sample sample(
      Kind kind,
      LabelSet labels,
      @Nullable Request request,
      int stack,
      long start,
      long end,
      long count,
      long value) {
    boolean lasts = kind.shape() == Kind.Shape.INTERVAL;
    long time = output.since(lasts ? start : end);
    return new Sample(
        kind,
        time,
        lasts ? Math.max(0, output.since(end) - time) : 0,
        request == null ? MANY : request.thread(),
        stack,
        labels,
        request == null ? null : request.span,
        count,
        value,
        request == null ? 0 : request.number);
  }

  private static LabelSet labelsOf(Endpoint endpoint, boolean failed) {
    return Kind.REQUESTS
        .labelled(endpoint.name)
        .with(RequestLabels.OUTCOME, failed ? RequestLabels.FAILED : "");
  }
}

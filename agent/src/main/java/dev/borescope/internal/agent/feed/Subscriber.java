package dev.borescope.internal.agent.feed;

import dev.borescope.internal.agent.core.StartTime;
import dev.borescope.internal.agent.core.Tap;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.recording.bore.BoreWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One recording as the feed sees it: what it asks for, and the file that is being made for it. */
final class Subscriber {
  private static final long NOTABLE_REST_NANOS = 500_000_000;

  final AgentOptions options;
  final String mainClass = Program.mainClass();
  final ChunkQueue queue;

  /** Whether it can go on in a new file, after a rotation or a gap. */
  final boolean hasManyFiles;

  /**
   * Complete once it {@link #isSubscribed}. It has room for all, so none is taken and then lost.
   */
  final List<SharedRecorder> recorders = new ArrayList<>(16);

  /** Those of which it was the last user. It has room for all, so that leaving needs no heap. */
  final List<SharedRecorder> retired = new ArrayList<>(16);

  // The recording's threads set these.
  volatile boolean wantsFile = true;
  volatile boolean wantsToLeave;
  volatile boolean exiting;
  volatile boolean isSubscribed;
  final AtomicLong flushesAsked = new AtomicLong();

  /** When its first file must begin, if that is not the feed's to say. */
  @Nullable StartTime fixedStart;

  /** The CPU time of its start and of its delivery, which count where no CPU samples show them. */
  volatile long startingNanos;

  volatile long deliveringNanos;

  // The feed sets these.
  volatile @Nullable StartTime fileStart;
  volatile boolean hasJoined;
  volatile boolean hasLeft;
  volatile @Nullable Throwable failure;
  volatile long flushesDone;

  // The rest is the feed's own.
  /** Null before the first file, and between two. */
  private @Nullable Tap tap;

  long flushesSeen;
  private final boolean samplesCpu;
  private boolean hasReleased;
  private long subscribedAt;
  private long costBefore;
  private long restedBefore;

  Subscriber(AgentOptions options, ChunkQueue queue, boolean hasManyFiles) {
    this.options = options;
    this.queue = queue;
    this.hasManyFiles = hasManyFiles;
    samplesCpu = Recorders.samplesCpu(options);
  }

  /** Whether it is to have a file in the next segment. */
  boolean isServed() {
    return fileStart != null && !hasReleased;
  }

  boolean uses(SharedRecorder recorder) {
    return recorders.contains(recorder);
  }

  /** However short it was, a recording that has started gets its file first. */
  boolean isLeaving() {
    return wantsToLeave && (hasJoined || failure != null);
  }

  /** Makes it leave if a recorder has failed, or if nothing more can reach its only file. */
  void checkHealth() {
    for (int index = 0; index < recorders.size(); index++) {
      Throwable cause = recorders.get(index).failure;
      if (cause != null) {
        fail(cause);
      }
    }
    if (!hasManyFiles && queue.hasOverflowed()) {
      wantsToLeave = true;
    }
  }

  void fail(Throwable cause) {
    failure = failure == null ? cause : failure;
    wantsToLeave = true;
  }

  /** Subscribes as the first, and starts the recorders without waiting for the feed's thread. */
  void startRecorders(Feed feed) {
    for (SharedRecorder recorder : recorders) {
      recorder.isStarted = true;
    }
    feed.subscribe(this);
    for (int index = 0; index < recorders.size(); index++) {
      recorders.get(index).recorder.started();
    }
  }

  /** Gives up its recorders, once, and stops those that nobody else uses. */
  void stopRecorders(RecorderTable table) {
    for (int index = 0; !hasReleased && index < recorders.size(); index++) {
      SharedRecorder recorder = recorders.get(index);
      if (table.release(recorder)) {
        recorder.isRetired = true;
        retired.add(recorder);
        recorder.stop(exiting);
      }
    }
    hasReleased = true;
  }

  /** Once it has left, on any thread: puts back what those changed, and ends its last file. */
  void restoreRecorders(RecorderTable table) {
    // A trace is the last to start, and goes on until it is restored.
    for (int index = retired.size() - 1; index >= 0; index--) {
      retired.get(index).restore(tap != null);
      table.remove(retired.get(index));
    }
    flush();
    queue.endFile(true);
  }

  /** Ends its file here, though recorders that it shared write to it until the next segment. */
  void cutOff() {
    flush();
    queue.shut();
    tap = null;
  }

  /** Ends its file, if it has one, and fixes the start of the next. It allocates nothing. */
  void turnFile(StartTime next, Cost cost, long restedNanos) {
    boolean first = fileStart == null;
    StartTime start = first && fixedStart != null ? fixedStart : next;
    writeProgress(next.nanoTime(), cost);
    flush();
    tap = null;
    // In this order, since its thread may ask for the next file as soon as it sees this one.
    wantsFile = false;
    fileStart = start;
    restedBefore = restedNanos;
    if (first) {
      subscribedAt = start.nanoTime();
      costBefore = cost.nanos(samplesCpu);
    } else {
      costBefore = ownNanos(cost);
      queue.endFile(false);
    }
  }

  /** Returns its current file, which it begins if need be. */
  Tap openFile() {
    if (tap == null) {
      StartTime start = Objects.requireNonNull(fileStart);
      BoreWriter writer = new BoreWriter(queue, false);
      RecordingProperties.write(this, start, subscribedAt, writer);
      tap = new Tap(writer, start, subscribedAt, options);
    }
    return tap;
  }

  void noteRest(long restedNanos) {
    long nanos = restedNanos - restedBefore;
    if (tap != null && nanos > NOTABLE_REST_NANOS) {
      tap.writer.note(
          "The heap was full for "
              + Math.round(nanos / 1e8) / 10.0
              + " s. The agent allocated nothing meanwhile, so it took no wall-clock or holder samples then.");
      restedBefore = restedNanos;
    }
  }

  /** Comes as its file ends, once the recorders have had their word. */
  void noteLosses() {
    if (tap != null) {
      tap.writeLosses();
    }
  }

  /** The cost is the whole agent's during the file, whomever it served. */
  void writeProgress(long now, Cost cost) {
    if (tap != null) {
      tap.writer.progress(
          now - tap.start.nanoTime(),
          cost.processNanos - tap.start.processCpuNanos(),
          Math.max(0, ownNanos(cost) - costBefore));
    }
  }

  void flush() {
    if (tap != null) {
      tap.writer.flush();
    }
  }

  private long ownNanos(Cost cost) {
    return cost.nanos(samplesCpu) + (samplesCpu ? 0 : startingNanos + deliveringNanos);
  }

  /** The feed's last reading of CPU time so far. */
  static final class Cost {
    long processNanos;

    /** The feed's thread, the walker and the recorders. */
    long agentNanos;

    /** What the application's threads spent on measurements, which CPU samples would show. */
    long measuringNanos;

    long nanos(boolean besideCpuSamples) {
      return agentNanos + (besideCpuSamples ? 0 : measuringNanos);
    }
  }
}

package dev.borescope.internal.agent.feed;

import dev.borescope.internal.agent.budget.Budget;
import dev.borescope.internal.agent.core.Measurements;
import dev.borescope.internal.agent.core.StartTime;
import dev.borescope.internal.agent.platform.AgentThreads;
import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.agent.platform.Messages;
import dev.borescope.internal.agent.platform.SharedArchive;
import dev.borescope.internal.agent.platform.StartUp;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.options.trace.TraceOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Starts and ends one subscription to the {@link Feed}, and has the thread that runs its {@link
 * Delivery}. Any number can run at once. No application thread ever waits for the disk, except at
 * exit and then for a bounded time. Any failure ends the recording alone.
 */
public final class Recording implements Runnable {
  /** Outside the heap, and touched only as far as a subscriber has ever fallen behind. */
  static final int QUEUE_BYTES = 16 << 20;

  static final long CLOSE_PATIENCE_NANOS = 5_000_000_000L;

  /** An exiting JVM waits no longer for a command that has stopped reading. */
  private static final long STUCK_NANOS = 1_000_000_000;

  private static final long POLL_NANOS = 200_000_000;
  private static final long BRIEF_NANOS = 1_000_000;

  /** Held while a recording starts, since two must not start the same recorder. */
  private static final Object STARTING = new Object();

  // `heap leaks` reads these two in a dump, by name, to tell whether a recording is of its run.
  @SuppressWarnings("unused")
  private static long recordedPid;

  private static long firstStartMillis;

  private final Feed feed;
  private final OutputStream out;
  private final Thread thread = AgentThreads.create(this, "borescope writer");
  private final ByteBuffer memory;
  private final Subscriber subscriber;
  private final @Nullable Budget budget;
  private volatile @Nullable Delivery delivery;
  private final ExitWatch exitWatch = new ExitWatch(this);
  private volatile boolean closing;
  private volatile boolean hasStarted;
  private volatile boolean isWithdrawn;
  private boolean isWoundUp;
  private volatile boolean hasEndedQueue;

  private Recording(Feed feed, AgentOptions options, OutputStream out) {
    this.feed = feed;
    this.out = out;
    budget = options.budget() == 0 ? null : new Budget(options.budget());
    memory = ChunkQueue.map(QUEUE_BYTES);
    boolean hasManyFiles = options.rotation().isOn() || out instanceof RecordingFiles;
    subscriber = new Subscriber(options, new ChunkQueue(memory, thread), hasManyFiles);
  }

  /**
   * Starts to record, from any platform thread. The recording closes the stream as it ends, for
   * whatever reason; if this call throws, the stream is still the caller's.
   *
   * @param out its {@code toString} names it in a message about a failed write
   * @param descriptor the stream's file, for a black box, or -1
   * @throws BadInputException if a recorder cannot start
   */
  public static Recording start(AgentOptions options, OutputStream out, int descriptor) {
    if (options.changesClasses()) {
      SharedArchive.requireNoneIsWritten();
    }
    synchronized (STARTING) {
      Feed feed = Feed.enter(options);
      Recording recording;
      try {
        recording = new Recording(feed, options, out);
      } catch (RuntimeException | Error e) {
        feed.exit();
        throw e;
      }
      try {
        recording.subscribe(descriptor);
        return recording;
      } catch (RuntimeException | Error e) {
        recording.withdraw(e);
        throw e;
      }
    }
  }

  /** Whether the feed still serves it. */
  public boolean isRecording() {
    return !subscriber.hasLeft;
  }

  /**
   * Waits, for a few seconds at most, until the stream has all that was measured before this call.
   * Not for the feed's thread or the recording's.
   */
  public void flush() {
    long asked = subscriber.flushesAsked.incrementAndGet();
    long deadline = System.nanoTime() + CLOSE_PATIENCE_NANOS;
    feed.wake();
    while ((subscriber.flushesDone < asked || !subscriber.queue.isEmpty())
        && thread.isAlive()
        && deadline - System.nanoTime() > 0) {
      LockSupport.parkNanos(BRIEF_NANOS);
    }
  }

  /** Ends the recording and waits, for a few seconds at most, for the last write. */
  public void close() {
    askToClose();
    awaitClosing(System.nanoTime() + CLOSE_PATIENCE_NANOS);
  }

  /** The same for a JVM that is exiting, whose classes are left as they are. */
  public void closeAtExit() {
    subscriber.exiting = true;
    close();
  }

  private void askToClose() {
    closing = true;
    LockSupport.unpark(thread);
  }

  void awaitClosing(long deadline) {
    while (thread.isAlive() && deadline - System.nanoTime() > 0 && !isStuck()) {
      awaitThread();
    }
  }

  /**
   * Ends the recording and restores the application, even if the stream takes nothing. Then it
   * waits for the last write, however long that takes.
   */
  public void finish() {
    closing = true;
    leave();
    windUp();
    while (thread.isAlive()) {
      awaitThread();
    }
  }

  void askToCloseAtExit() {
    subscriber.exiting = true;
    askToClose();
  }

  @Override
  public void run() {
    while (!hasStarted && !isWithdrawn) {
      AgentThreads.pause(POLL_NANOS);
    }
    if (!hasStarted) {
      return;
    }
    try {
      deliver();
    } catch (IOException | RuntimeException | Error e) {
      giveUp(e);
    }
    try {
      out.close();
    } catch (IOException | RuntimeException | Error e) {
      // Nothing may reach the application's handler for uncaught exceptions.
    }
    release();
  }

  private void subscribe(int descriptor) {
    AgentOptions options = subscriber.options;
    feed.expect(subscriber);
    Measurements measurements = feed.measurements;
    if (!options.sparesJvmti() || !measurements.usesWalker()) {
      measurements.openJvmti();
    }
    long cpuBefore = Linux.threadCpuNanos(Linux.tid());
    boolean isFirst = !feed.hasBegun();
    StartTime start = StartTime.now();
    Recorders recorders = new Recorders(feed, subscriber, budget);
    recorders.start();
    // Changing classes can take seconds, in which the samplers have not yet begun.
    start = StartUp.isInProgress() ? start : StartTime.now();
    TraceOptions trace = options.trace();
    start = trace == null ? start : recorders.startTrace(trace, out, descriptor, start);
    subscriber.fixedStart = isFirst || trace != null ? start : null;
    if (firstStartMillis == 0) {
      recordedPid = Linux.pid();
      firstStartMillis = start.epochMillis();
    }
    exitWatch.start(measurements);
    if (budget != null) {
      budget.start(start);
      budget.publish();
    }
    thread.start();
    if (isFirst) {
      // An application's start does not wait for the feed's thread.
      subscriber.startRecorders(feed);
      subscriber.startingNanos = Linux.threadCpuNanos(Linux.tid()) - cpuBefore;
    } else {
      feed.subscribe(subscriber);
      awaitJoining();
    }
    hasStarted = true;
    LockSupport.unpark(thread);
  }

  private void awaitJoining() {
    while (!subscriber.hasJoined && !subscriber.hasLeft) {
      AgentThreads.pause(BRIEF_NANOS);
    }
    if (subscriber.failure instanceof Error error) {
      throw error;
    } else if (subscriber.failure instanceof RuntimeException exception) {
      throw exception;
    }
  }

  /** Undoes a start that failed. */
  private void withdraw(Throwable cause) {
    isWithdrawn = true;
    subscriber.fail(cause);
    LockSupport.unpark(thread);
    if (!feed.hasBegun() || subscriber.recorders.isEmpty()) {
      Segments.dropUnserved(feed.table, subscriber, cause);
    } else {
      // It may have become the last user of a recorder that the feed is running.
      feed.subscribe(subscriber);
    }
    leave();
    windUp();
    release();
  }

  private void deliver() throws IOException {
    Delivery delivery = new Delivery(feed, subscriber, out);
    this.delivery = delivery;
    for (boolean wasClosing = false; ; AgentThreads.pause(POLL_NANOS)) {
      try {
        if (subscriber.hasLeft) {
          windUp();
        }
        if (!delivery.deliver()) {
          return;
        }
        if (!closing) {
          delivery.checkFile();
        } else if (!subscriber.wantsToLeave) {
          boolean firstTime = !wasClosing;
          wasClosing = true;
          if (delivery.prepareToLeave(firstTime)) {
            askToLeave();
          }
        }
      } catch (OutOfMemoryError e) {
        if (closing && subscriber.hasLeft) {
          throw e;
        } else if (closing) {
          askToLeave();
        }
        feed.ranOut();
        while (feed.isResting && !closing) {
          AgentThreads.pause(POLL_NANOS);
        }
      }
    }
  }

  private void giveUp(Throwable cause) {
    leave();
    windUp();
    Throwable failure = cause instanceof UncheckedIOException ? cause.getCause() : cause;
    try {
      Messages.print(
          (failure instanceof IOException
                  ? "cannot write " + out + " (" + failure.getMessage()
                  : "the agent failed (" + failure)
              + "); the recording has stopped and the application runs on");
    } catch (OutOfMemoryError e) {
      // There is no room even to say so.
    }
  }

  private void askToLeave() {
    subscriber.wantsToLeave = true;
    feed.wake();
  }

  private void leave() {
    askToLeave();
    while (!subscriber.hasLeft) {
      AgentThreads.pause(BRIEF_NANOS);
    }
  }

  /** Once it has left: restores what it was the last to use, and ends its queue. */
  private void windUp() {
    synchronized (this) {
      if (isWoundUp) {
        return;
      }
      isWoundUp = true;
    }
    if (budget != null) {
      budget.close();
    }
    subscriber.restoreRecorders(feed.table);
    hasEndedQueue = true;
  }

  private void release() {
    Delivery last = delivery;
    if (last != null) {
      // It is still on only if the file got no end.
      last.stopRescue(true);
    }
    // Another thread may still be winding up.
    while (!hasEndedQueue) {
      AgentThreads.pause(POLL_NANOS);
    }
    ChunkQueue.unmap(memory);
    exitWatch.stop();
    try {
      feed.exit();
    } catch (RuntimeException | OutOfMemoryError e) {
      // The JVM is exiting, or what is left open costs less than an exception in its handler.
    }
  }

  private boolean isStuck() {
    Delivery current = delivery;
    long since = current == null ? 0 : current.writingSince;
    return since != 0 && System.nanoTime() - since > STUCK_NANOS;
  }

  private void awaitThread() {
    try {
      thread.join(POLL_NANOS / 1_000_000);
    } catch (InterruptedException e) {
      // The caller is the agent or an exiting JVM, so the interrupt has no one else to reach.
    }
  }
}

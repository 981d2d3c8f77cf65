package dev.borescope.internal.agent.feed;

import dev.borescope.internal.agent.core.Measurements;
import dev.borescope.internal.agent.platform.AgentThreads;
import dev.borescope.internal.memory.Headroom;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.AgentOptions;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's one feed of samples, and its thread, which drains the recorders into the subscribers'
 * queues and does what the subscribers ask. It waits for none of them and does no I/O. It exists
 * from the first recording's start to the last one's end.
 */
final class Feed implements Runnable {
  private static final long FLUSH_PERIOD_NANOS = 150_000_000;
  private static final long ROOM_POLL_NANOS = 20_000_000;

  // Guarded by the class.
  private static @Nullable Feed current;
  private int members;

  final Measurements measurements;
  final RecorderTable table = new RecorderTable();

  /** Whether the heap is too short for the agent's threads to allocate. */
  volatile boolean isResting;

  private final Thread thread = AgentThreads.create(this, "borescope");

  /** Replaced under this object's lock. One that has left stays until the next segment begins. */
  private volatile Subscriber[] subscribers = {};

  private volatile boolean hasBegun;
  private volatile boolean ended;
  private volatile boolean otherRanOut;
  private long flushedAt = System.nanoTime();

  private Feed(AgentOptions first) {
    measurements = new Measurements(null, first.jvmtiSampler());
  }

  /** Returns the feed, which lasts until each caller has called {@link #exit}. */
  static synchronized Feed enter(AgentOptions options) {
    if (current == null) {
      current = new Feed(options);
    } else if (current.isResting) {
      // Its start would take the application's last bytes, and could cost the others their samples.
      throw new BadInputException(
          "the JVM's heap is too full for a second recording; try again later");
    }
    current.members++;
    return current;
  }

  /** For a member whose subscriber has left, or never came. */
  void exit() {
    synchronized (Feed.class) {
      if (--members == 0) {
        current = null;
        ended = true;
        wake();
        measurements.close();
      }
    }
  }

  /** False until the first subscriber has come. */
  boolean hasBegun() {
    return hasBegun;
  }

  /** Comes before it takes any recorder, so that giving them back needs no heap. */
  synchronized void expect(Subscriber subscriber) {
    forgetLeavers();
    Subscriber[] next = Arrays.copyOf(subscribers, subscribers.length + 1);
    next[next.length - 1] = subscriber;
    subscribers = next;
  }

  /** They would keep their recorders in the application's heap. */
  synchronized void forgetLeavers() {
    Subscriber[] next = new Subscriber[subscribers.length];
    int count = 0;
    for (Subscriber known : subscribers) {
      if (!known.hasLeft) {
        next[count++] = known;
      }
    }
    subscribers = Arrays.copyOf(next, count);
  }

  /** From here on the feed answers for its recorders. Only the first call can throw. */
  void subscribe(Subscriber subscriber) {
    subscriber.isSubscribed = true;
    if (!hasBegun) {
      thread.start();
      hasBegun = true;
    }
    wake();
  }

  /** Makes it look at what its subscribers ask for. */
  void wake() {
    LockSupport.unpark(thread);
  }

  /** Hears that an allocation has failed on a recording's thread. */
  void ranOut() {
    otherRanOut = true;
    isResting = true;
  }

  @Override
  public void run() {
    // Made on this thread, so that the application's start does not wait for their classes.
    Headroom headroom = null;
    Segments segments = null;
    while (!ended) {
      try {
        headroom = headroom == null ? new Headroom() : headroom;
        segments = segments == null ? new Segments(this, headroom) : segments;
        AgentThreads.pause(work(segments, headroom, subscribers) - System.nanoTime());
      } catch (RuntimeException | Error e) {
        // It is no one recorder's fault. Nothing may reach the application's handler.
        for (Subscriber subscriber : subscribers) {
          if (subscriber.isSubscribed && segments == null) {
            Segments.dropUnserved(table, subscriber, e);
          } else if (subscriber.isSubscribed && segments != null) {
            segments.drop(subscriber, e);
          }
        }
        AgentThreads.pause(ROOM_POLL_NANOS);
      }
    }
  }

  /** One round. Returns when the next is due. */
  private long work(Segments segments, Headroom headroom, Subscriber[] all) {
    if (otherRanOut) {
      otherRanOut = false;
      headroom.ranOut();
    }
    Subscriber asking = firstAsking(all);
    // Only a new file for one that has a file can wait for room in the heap.
    boolean urgent = asking != null && (asking.wantsToLeave || !asking.hasJoined);
    boolean flushes = false;
    for (Subscriber subscriber : all) {
      subscriber.flushesSeen = subscriber.flushesAsked.get();
      flushes |= subscriber.flushesSeen != subscriber.flushesDone && !subscriber.hasLeft;
    }
    boolean resting = !urgent && !flushes && headroom.isShort();
    // Work that cannot wait says nothing of the heap.
    isResting = resting || (urgent && isResting);
    long wakeAt = System.nanoTime() + ROOM_POLL_NANOS;
    try {
      if (!resting && (asking != null || segments.isUnsettled())) {
        segments.turn(asking, all);
        flushedAt = System.nanoTime();
        return flushedAt;
      }
      wakeAt = resting ? wakeAt : segments.drain(flushes);
    } catch (OutOfMemoryError e) {
      headroom.ranOut();
      isResting = true;
      if (asking != null && urgent) {
        segments.drop(asking, e);
      }
    }
    long now = System.nanoTime();
    if (flushes || now - flushedAt + (wakeAt - now) / 2 >= FLUSH_PERIOD_NANOS) {
      segments.flush(all);
      flushedAt = now;
      for (Subscriber subscriber : all) {
        subscriber.flushesDone = subscriber.flushesSeen;
      }
    }
    return wakeAt;
  }

  /** One that comes or goes is served before one that only wants a new file. */
  private static @Nullable Subscriber firstAsking(Subscriber[] all) {
    Subscriber rotating = null;
    for (Subscriber subscriber : all) {
      if (subscriber.hasLeft || !subscriber.isSubscribed) {
        continue;
      }
      subscriber.checkHealth();
      if (subscriber.wantsToLeave || !subscriber.hasJoined) {
        return subscriber;
      }
      rotating = rotating == null && subscriber.wantsFile ? subscriber : rotating;
    }
    return rotating;
  }
}

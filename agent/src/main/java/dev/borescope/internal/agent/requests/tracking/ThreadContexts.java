package dev.borescope.internal.agent.requests.tracking;

import dev.borescope.internal.agent.instrument.ThreadStateTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds and makes threads' contexts. */
public final class ThreadContexts {
  private final Tracker tracker;
  private final ThreadStateTable<ThreadContext> table = new ThreadStateTable<>();

  ThreadContexts(Tracker tracker) {
    this.tracker = tracker;
  }

  public @Nullable ThreadContext of(Thread thread) {
    return table.find(thread);
  }

  /** The calling thread's, if it has one. */
  public @Nullable ThreadContext current() {
    return table.find(Thread.currentThread());
  }

  /** The request that work inherits if the calling thread starts it now. */
  public @Nullable Request request() {
    ThreadContext context = current();
    return context == null ? null : context.request();
  }

  /**
   * The calling thread's, made if need be. The caller must begin something in it. Null for the
   * agent's own threads, and if there is no room.
   */
  public @Nullable ThreadContext obtain() {
    Thread thread = Thread.currentThread();
    ThreadContext context = table.find(thread);
    if (context == null) {
      Room.check();
      context = new ThreadContext(tracker, thread, tracker.slots.claim(thread));
      if (!table.add(context)) {
        tracker.slots.free(context.slot);
        tracker.countLoss();
        return null;
      }
      if (context.slot == ContextSlots.NONE) {
        tracker.countLoss();
      }
    }
    return context.isOwn ? null : context;
  }

  /** For the feed's thread. It drops those of ended threads. */
  public List<ThreadContext> living() {
    List<ThreadContext> living = new ArrayList<>();
    for (ThreadContext context : table.entries()) {
      if (context.isAlive()) {
        living.add(context);
      } else {
        remove(context);
      }
    }
    return living;
  }

  void remove(ThreadContext context) {
    if (table.remove(context)) {
      tracker.slots.free(context.slot);
    }
  }

  void clear() {
    for (ThreadContext context : table.entries()) {
      table.remove(context);
    }
  }
}

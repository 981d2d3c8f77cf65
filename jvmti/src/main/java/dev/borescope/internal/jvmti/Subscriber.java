package dev.borescope.internal.jvmti;

import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.memory.RawListener;
import dev.borescope.jvmti.Event;
import dev.borescope.jvmti.Listener;
import dev.borescope.jvmti.Subscription;
import org.jspecify.annotations.Nullable;

/** One subscription: a listener, and which of an event's occurrences it wants. */
final class Subscriber implements Subscription {
  final EventKind kind;
  final boolean queued;
  final @Nullable Thread thread;

  /** The method of a breakpoint or the field of a watch. */
  final @Nullable MemberImpl member;

  final int bytecodeIndex;

  /** Null if the event is enabled only for its effect on the JVM. */
  final @Nullable Listener<Event> listener;

  /** The same listener, if it takes no event objects. */
  final @Nullable RawListener raw;

  private final Environment environment;
  private volatile boolean closed;
  private volatile boolean failed;

  @SuppressWarnings("unchecked") // It is given only events of its kind.
  Subscriber(
      Environment environment,
      EventKind kind,
      boolean queued,
      @Nullable Thread thread,
      @Nullable MemberImpl member,
      int bytecodeIndex,
      @Nullable Listener<?> listener) {
    this.environment = environment;
    this.kind = kind;
    this.queued = queued;
    this.thread = thread;
    this.member = member;
    this.bytecodeIndex = bytecodeIndex;
    this.listener = (Listener<Event>) listener;
    this.raw = listener instanceof RawListener it ? it : null;
  }

  void deliver(Object event) {
    if (closed
        || listener == null
        || raw != null
        || (thread != null && thread != Thread.currentThread())) {
      return;
    }
    try {
      if (Observers.installed != null) {
        Observers.delivering(environment, kind);
      }
      listener.onEvent((Event) event);
    } catch (Throwable failure) {
      onFailure(failure);
    }
  }

  void deliverRaw(Object subject, long value) {
    if (closed || raw == null || (thread != null && thread != Thread.currentThread())) {
      return;
    }
    try {
      raw.onEvent(subject, value);
    } catch (Throwable failure) {
      onFailure(failure);
    }
  }

  private void onFailure(Throwable failure) {
    // The heap may have room again by now, but our own listeners never ask for much.
    boolean own = listener != null && Environment.isOwn(listener.getClass().getName());
    if (failure instanceof OutOfMemoryError && (own || FullHeap.isFull())) {
      Dispatcher.countMiss(environment.handle);
    } else if (!failed && !FullHeap.isFull()) {
      environment.report("a listener for " + kind.typeName, failure);
      failed = true;
    }
  }

  /** The thread for which the JVM enables the event; null for all. */
  @Nullable Thread scope() {
    return kind.isGlobal() ? null : thread;
  }

  boolean hasSameTarget(Subscriber other) {
    return member != null && member.equals(other.member) && bytecodeIndex == other.bytecodeIndex;
  }

  @Override
  public void close() {
    closed = true;
    environment.events().remove(this);
  }
}

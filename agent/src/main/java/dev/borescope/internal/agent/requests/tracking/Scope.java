package dev.borescope.internal.agent.requests.tracking;

import org.jspecify.annotations.Nullable;

/**
 * A stretch of one thread's time in which it works for a request, or for none. Scopes nest, and are
 * used again. Ending one ends those inside it, so an end that was missed does no lasting harm.
 */
public final class Scope {
  final ThreadContext context;
  final @Nullable Scope outer;
  @Nullable Scope inner;
  boolean isOpen;
  boolean beganInCall;

  @Nullable Request request;

  /** The task that the thread runs, in this scope or an outer one. */
  @Nullable Object task;

  /** The connection that a server is reading, likewise. */
  @Nullable Object channel;

  Scope(ThreadContext context, @Nullable Scope outer) {
    this.context = context;
    this.outer = outer;
  }

  public void setChannel(Object read) {
    channel = read;
  }

  public void end() {
    context.leave(this);
  }
}

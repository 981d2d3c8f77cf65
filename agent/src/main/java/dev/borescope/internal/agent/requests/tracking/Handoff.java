package dev.borescope.internal.agent.requests.tracking;

import org.jspecify.annotations.Nullable;

/**
 * A task on its way to another thread.
 *
 * @param request null if it is for none
 * @param queuedAt a {@link System#nanoTime}, or {@link #UNTIMED} for a task that waits for no pool
 * @param paused the {@link PauseClock} then
 * @param covered the request's {@link Request#covered} then
 */
record Handoff(@Nullable Request request, long queuedAt, long paused, long covered) {
  static final long UNTIMED = 0;
}

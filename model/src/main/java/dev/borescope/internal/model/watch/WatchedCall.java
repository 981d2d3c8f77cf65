package dev.borescope.internal.model.watch;

import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.Method;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call that has ended.
 *
 * @param readAtExit whether the receiver and the arguments are as the call left them
 * @param receiver null in a static method or a constructor
 * @param outcome the result or the exception; null if nothing was returned
 * @param callers the innermost first; empty unless they were asked for
 */
public record WatchedCall(
    Method method,
    ThreadIdentity thread,
    Instant start,
    long nanos,
    boolean readAtExit,
    @Nullable Snapshot receiver,
    List<Snapshot> arguments,
    boolean threw,
    @Nullable Snapshot outcome,
    List<String> callers) {}

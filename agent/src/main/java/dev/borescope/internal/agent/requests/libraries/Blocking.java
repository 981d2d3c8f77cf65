package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.requests.tracking.Names;
import dev.borescope.internal.agent.requests.tracking.ThreadContext;
import org.jspecify.annotations.Nullable;

/** A hook whose {@code enter} returns what {@link Peers#begin} does. */
class Blocking extends Hook {
  /** What the method's result counts. */
  enum Result {
    NOTHING,
    BYTES_READ,
    BYTES_WRITTEN,
    /** It is the byte, or -1. */
    ONE_BYTE_READ
  }

  final Result counts;

  Blocking() {
    this(Result.NOTHING);
  }

  Blocking(Result counts) {
    this.counts = counts;
  }

  @Override
  void exit(Object self, @Nullable Object state, @Nullable Object result, long number) {
    if (state instanceof ThreadContext context) {
      long read =
          counts == Result.BYTES_READ
              ? number
              : counts == Result.ONE_BYTE_READ && number >= 0 ? 1 : 0;
      library.tracker.peers.end(context, read, counts == Result.BYTES_WRITTEN ? number : 0);
    }
  }

  /** For a write that gives no result. */
  final @Nullable ThreadContext beginWrite(Names.Peer peer, long bytes) {
    ThreadContext context = library.tracker.peers.begin(peer);
    try {
      if (context != null) {
        library.tracker.peers.count(peer.written(), context.request(), bytes);
      }
    } catch (OutOfMemoryError e) {
      library.tracker.fail(e);
    }
    return context;
  }
}

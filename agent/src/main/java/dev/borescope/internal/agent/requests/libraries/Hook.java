package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.requests.tracking.Scope;
import dev.borescope.internal.boot.RequestProbe;
import org.jspecify.annotations.Nullable;

/**
 * What happens as one of a library's methods begins and ends. A hook overrides the shortest form
 * that has what it needs. It runs on the application's threads, and must call no method of the
 * application's or a library's: it reads {@linkplain FieldPath fields}.
 */
abstract class Hook extends RequestProbe {
  @SuppressWarnings("NullAway.Init") // Set as it is added to one.
  Library library;

  /** Learnt at the first call. Each virtual call here misses the CPU's caches in a real service. */
  private boolean ignoresResults;

  /**
   * Returns a state for the exit. In a static method or a constructor, the object means nothing.
   */
  @Nullable Object enter(Object self) {
    return null;
  }

  /** With the first argument that is an object. */
  @Nullable Object enter(Object self, @Nullable Object first) {
    return enter(self);
  }

  /** With the next one too, and the last that is an int or a long. */
  @Nullable Object enter(
      Object self, @Nullable Object first, @Nullable Object second, long number) {
    return enter(self, first);
  }

  /** Comes first at a return. */
  void returned(Object self, @Nullable Object result) {
    ignoresResults = true;
  }

  /** Comes first as an exception leaves. */
  void threw(Object self, @Nullable Object state) {}

  /**
   * Comes last either way, even once the library is skipped, and by default ends a scope.
   *
   * @param number what was returned, if that is an int or a long
   */
  void exit(Object self, @Nullable Object state, @Nullable Object result, long number) {
    if (state instanceof Scope scope) {
      scope.end();
    }
  }

  @Override
  protected final @Nullable Object onEnter(
      @Nullable Object self, @Nullable Object first, @Nullable Object second, long number) {
    return library.isSkipped() ? null : enter(self == null ? this : self, first, second, number);
  }

  @Override
  protected final void onExit(
      @Nullable Object self,
      @Nullable Object state,
      @Nullable Object result,
      long number,
      boolean thrown) {
    Object object = self == null ? this : self;
    try {
      if (thrown) {
        threw(object, state);
      } else if (!ignoresResults && !library.isSkipped()) {
        returned(object, result);
      }
    } finally {
      exit(object, state, result, thrown ? -1 : number);
    }
  }

  @Override
  protected final void onFailure(Throwable cause) {
    library.tracker.fail(cause);
  }
}

package dev.borescope.internal.jvmti;

import org.jspecify.annotations.Nullable;

/** Holds the one {@link Observer}. What Borescope's own environments do is kept from it. */
public final class Observers {
  static volatile @Nullable Observer installed;

  private Observers() {}

  /** Null removes it. */
  public static void install(@Nullable Observer observer) {
    if (observer != installed) {
      installed = observer;
      observeCalls(observer != null);
    }
  }

  static void delivering(Environment environment, EventKind kind) {
    Observer observer = installed;
    if (observer != null && !environment.isBuiltIn()) {
      observer.delivering(environment.owner(), kind.typeName);
    }
  }

  /** Called from {@code observer.c}. */
  static void called(long handle, String function, int error) {
    Observer observer = installed;
    Environment environment = Dispatcher.environment(handle);
    if (observer != null && environment != null && !environment.isBuiltIn()) {
      observer.called(environment.owner(), function, error);
    }
  }

  private static native void observeCalls(boolean on);
}

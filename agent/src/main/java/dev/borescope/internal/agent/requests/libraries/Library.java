package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.requests.tracking.Request;
import dev.borescope.internal.agent.requests.tracking.Scope;
import dev.borescope.internal.agent.requests.tracking.ThreadContext;
import dev.borescope.internal.agent.requests.tracking.Tracker;
import dev.borescope.jvmti.Jvmti;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The hooks of one library, which its constructor adds. If a method or a field that they need is
 * missing, it is of an unknown version, and is skipped whole. {@link Libraries} lists them all.
 */
public abstract class Library {
  /** A server that leaves this many without an end, and has never ended one, is not understood. */
  private static final int MAX_UNENDED = 3;

  public final String name;
  final Tracker tracker;
  final List<Point> points = new ArrayList<>();

  private final Jvmti jvmti;
  private volatile @Nullable String skipReason;
  private boolean hasEndedOne;
  private int unended;

  Library(String name, Libraries all) {
    this.name = name;
    tracker = all.tracker;
    jvmti = all.jvmti;
  }

  public final boolean isSkipped() {
    return skipReason != null;
  }

  public final @Nullable String skipReason() {
    return skipReason;
  }

  public final void skip(String reason) {
    skipReason = skipReason == null ? reason : skipReason;
  }

  /** For hooks that go into classes of any name: whether this is one. */
  public boolean claims(Class<?> type) {
    return false;
  }

  /** The same, from its file. */
  public boolean claims(byte[] classFile) {
    return false;
  }

  /** Adds a hook to methods that every known version has. */
  final void on(String className, Hook hook, String... methods) {
    add(className, true, hook, methods);
  }

  /** The same for ones that only some have. */
  final void onAny(String className, Hook hook, String... methods) {
    add(className, false, hook, methods);
  }

  final FieldPath field(String path) {
    return new FieldPath(path, jvmti, this);
  }

  /** One whose absence only gives null. */
  final FieldPath anyField(String path) {
    return new FieldPath(path, jvmti, null);
  }

  /** Begins to work for a request, or for none. */
  final @Nullable Scope scope(@Nullable Request request) {
    ThreadContext context = tracker.threads.obtain();
    return context == null ? null : context.enter(request);
  }

  /** The same for a carrier's request. Null, with nothing changed, if it has none. */
  final @Nullable Scope resume(@Nullable Object carrier) {
    Request request = tracker.requests.open.get(carrier);
    return request == null ? null : scope(request);
  }

  /** Begins a request, in a scope of its own, on a carrier that has one at a time. */
  final @Nullable Scope serve(
      @Nullable Object carrier, @Nullable String method, @Nullable String target, int socket) {
    if (carrier == null || method == null || target == null) {
      return null;
    }
    if (tracker.requests.open.takeOldest(carrier) != null) {
      tracker.countLoss();
      if (++unended >= MAX_UNENDED && !hasEndedOne) {
        skip("its requests are not seen to end");
      }
    }
    ThreadContext context = tracker.threads.obtain();
    Scope scope = context == null ? null : context.enter(null);
    try {
      if (context != null) {
        tracker.requests.begin(context, this, carrier, method, target, socket);
      }
    } catch (RuntimeException | VirtualMachineError e) {
      // The scope must still be ended.
      tracker.fail(e);
    }
    return scope;
  }

  /** The same for a call whose name is its endpoint. */
  final @Nullable Scope serveNamed(Object carrier, String endpoint) {
    ThreadContext context = tracker.threads.obtain();
    Scope scope = context == null ? null : context.enter(null);
    try {
      if (context != null) {
        tracker.requests.beginNamed(context, this, carrier, endpoint);
      }
    } catch (RuntimeException | VirtualMachineError e) {
      tracker.fail(e);
    }
    return scope;
  }

  final void end(@Nullable Object carrier, long status) {
    if (tracker.requests.end(carrier, (int) status) && !hasEndedOne) {
      hasEndedOne = true;
    }
  }

  /** Gives the current request its route. */
  final void route(@Nullable String pattern) {
    ThreadContext context = tracker.threads.current();
    if (context != null && pattern != null) {
      context.route(pattern.isEmpty() ? "/" : pattern);
    }
  }

  private void add(String className, boolean isRequired, Hook hook, String... methods) {
    hook.library = this;
    for (String method : methods) {
      points.add(new Point(this, className, method, isRequired, hook));
    }
  }
}

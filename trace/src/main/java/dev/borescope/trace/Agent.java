package dev.borescope.trace;

import dev.borescope.internal.boot.TraceLink;
import dev.borescope.internal.boot.TraceProbe;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every use of the agent's classes. This class is loaded only once they are known to be there. */
final class Agent implements TraceLink.Listener {
  private final TraceLink link;
  private final List<TraceListener> listeners;

  private Agent(TraceLink link, List<TraceListener> listeners) {
    this.link = link;
    this.listeners = listeners;
  }

  /** Null unless a trace is running. */
  static @Nullable Agent find(List<TraceListener> listeners) {
    TraceLink link = TraceLink.installed();
    return link == null ? null : new Agent(link, listeners);
  }

  /** False once its trace has ended. */
  boolean isRunning() {
    return TraceLink.installed() == link;
  }

  boolean register(Application application) {
    application.first = -1;
    application.first = link.register(application.name, application.templates, application.on);
    return application.first >= 0;
  }

  /**
   * The agent keeps this, and so the application's class loader, only while there are listeners.
   */
  void listen() {
    link.listen(this, !listeners.isEmpty());
  }

  boolean set(String options) {
    return link.set(options);
  }

  void act(String action) {
    link.act(action);
  }

  @Nullable Object begin(Application application, int id, String types) {
    int first = application.first;
    if (first < 0) {
      return null;
    }
    if (!link.accepts(first + id, types)) {
      throw new IllegalArgumentException(
          "the values do not suit the template '" + application.templates[id] + "'");
    }
    return TraceProbe.point(first + id);
  }

  static @Nullable Object with(Object token, long value) {
    return TraceProbe.value(token, value);
  }

  static @Nullable Object with(Object token, double value) {
    return TraceProbe.value(token, value);
  }

  static @Nullable Object with(Object token, @Nullable Object value) {
    return TraceProbe.value(token, value);
  }

  static void fire(Object token) {
    TraceProbe.commit(token);
  }

  @Override
  public void onTracepoint(String component, int number, long nanoTime, String text) {
    for (TraceListener listener : listeners) {
      listener.onTracepoint(component, number, nanoTime, text);
    }
  }
}

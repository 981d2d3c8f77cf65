package dev.borescope.internal.boot;

import org.jspecify.annotations.Nullable;

/**
 * How the application's jar reaches the engine. Applications keep old copies of that jar, so
 * nothing may be removed from this class, nor from what the jar uses of {@link TraceProbe}.
 */
public abstract class TraceLink {
  private static volatile @Nullable TraceLink installed;

  /** Hears the tracepoints that go to {@code external}, on the thread that fires them. */
  public interface Listener {
    void onTracepoint(String component, int number, long nanoTime, String text);
  }

  protected TraceLink() {}

  public static @Nullable TraceLink installed() {
    return installed;
  }

  public static void install(@Nullable TraceLink link) {
    installed = link;
  }

  /**
   * Returns the index of the component's first tracepoint, or -1.
   *
   * @param on the engine keeps each element true while its tracepoint has a destination
   */
  public abstract int register(String name, String[] templates, boolean[] on);

  /**
   * Checks the values of a call against a template.
   *
   * @param types a descriptor's letter for each, with T for a string
   * @return false if the call should throw
   */
  public abstract boolean accepts(int tracepoint, String types);

  /** Applies options, and returns whether they were good. */
  public abstract boolean set(String options);

  /** Runs a trigger's action, by its name in capitals. */
  public abstract void act(String action);

  public abstract void listen(Listener listener, boolean listens);
}

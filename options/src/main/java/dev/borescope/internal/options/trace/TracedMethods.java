package dev.borescope.internal.options.trace;

import dev.borescope.internal.options.values.MethodPattern;
import dev.borescope.internal.options.values.MethodSelector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Which methods the options give probes, and what those do. It runs as classes load, so uses no
 * lambda. Class names have dots.
 */
public final class TracedMethods {
  public static final TracedMethods NONE = new TracedMethods(List.of(), List.of(), List.of());

  private final MethodSelector listed;
  private final MethodSelector masked;
  private final MethodSelector triggering;
  private final List<MethodPattern> all;
  private final boolean masksAny;

  TracedMethods(
      Collection<MethodPattern> listed,
      Collection<MethodPattern> masked,
      Collection<Trigger> triggers) {
    List<MethodPattern> watched = new ArrayList<>();
    for (Trigger trigger : triggers) {
      if (trigger.method != null) {
        watched.add(trigger.method);
      }
    }
    this.listed = new MethodSelector(listed);
    this.masked = new MethodSelector(masked);
    triggering = new MethodSelector(watched);
    masksAny = !masked.isEmpty();
    List<MethodPattern> patterns = new ArrayList<>(listed);
    patterns.addAll(masked);
    patterns.addAll(watched);
    all = List.copyOf(patterns);
  }

  /** Every pattern: those of {@code methods}, of {@code mask} and of the triggers. */
  public List<MethodPattern> specs() {
    return all;
  }

  /** Whether {@code methods} asks for any. */
  public boolean listsAny() {
    return !listed.included().isEmpty();
  }

  public boolean masksAny() {
    return masksAny;
  }

  /** Whether some method of the class could have probes. The application's jar never has. */
  public boolean reaches(String className) {
    return (listed.reaches(className) || masked.reaches(className) || triggering.reaches(className))
        && !className.startsWith("dev.borescope.trace.");
  }

  public boolean traces(String className, String methodName) {
    return listed.matches(className, methodName) || isWatched(className, methodName);
  }

  /** Whether its probes read its values, if only to know what to mask. */
  public boolean readsValues(String className, String methodName) {
    return listed.wantsValues(className, methodName)
        || triggering.wantsValues(className, methodName)
        || masks(className, methodName);
  }

  public boolean masks(String className, String methodName) {
    return masked.matches(className, methodName);
  }

  /** Whether a mask could name some method of a class. */
  public boolean masksPartOf(String className) {
    return masked.reaches(className);
  }

  /** Whether a mask or a trigger depends on its probes. */
  public boolean isWatched(String className, String methodName) {
    return masks(className, methodName) || triggering.matches(className, methodName);
  }
}

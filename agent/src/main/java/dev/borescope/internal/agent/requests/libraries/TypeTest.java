package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.instrument.ClassCache;
import org.jspecify.annotations.Nullable;

/** An {@code instanceof} for a type that the agent cannot load. It goes by the end of the name. */
final class TypeTest extends ClassCache<Boolean> {
  private final String name;

  TypeTest(String name) {
    this.name = name;
  }

  boolean has(@Nullable Object object) {
    return object != null && get(object.getClass());
  }

  /** It remembers nothing. */
  boolean isAbove(@Nullable Class<?> type) {
    if (type == null || type.getName().endsWith(name)) {
      return type != null;
    }
    for (Class<?> implemented : type.getInterfaces()) {
      if (isAbove(implemented)) {
        return true;
      }
    }
    return isAbove(type.getSuperclass());
  }

  @Override
  protected Boolean compute(Class<?> type) {
    return isAbove(type);
  }
}

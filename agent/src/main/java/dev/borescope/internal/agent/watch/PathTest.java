package dev.borescope.internal.agent.watch;

import dev.borescope.internal.agent.instrument.ClassCache;
import dev.borescope.internal.model.watch.Snapshot;
import dev.borescope.internal.options.watch.Comparison;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * Tests one {@link Comparison} on the application's thread. Unless it has to walk a collection, a
 * test of classes that it has met calls only intrinsics and allocates nothing.
 */
final class PathTest {
  final int root;
  final ValueTest end;

  private final PathStep[] steps;
  private final int wanted;

  PathTest(Comparison comparison, Layouts layouts, Notes notes) {
    root = comparison.root();
    end = new ValueTest(comparison, layouts, notes);
    steps = new PathStep[comparison.steps().size()];
    for (int index = 0; index < steps.length; index++) {
      steps[index] = new PathStep(comparison.steps().get(index), comparison.path(), layouts, notes);
    }
    wanted = comparison.negated() ? ValueTest.FALSE : ValueTest.TRUE;
  }

  /** Takes the root: its type as in a {@link Field}, and its bits or its object. */
  boolean holds(char type, long bits, @Nullable Object object) {
    if (type != Field.REFERENCE) {
      return steps.length == 0 && end.test(type, bits) == wanted;
    }
    Object value = object;
    for (int at = 0; at < steps.length; at++) {
      PathStep step = steps[at];
      PathStep.Access access = value == null ? null : lookUp(step, value.getClass());
      if (value == null || access == null) {
        return false;
      }
      Field field = access.field();
      if (access.type() != Field.REFERENCE) {
        return at == steps.length - 1
            && (field != null
                ? end.test(access.type(), field.bits(value)) == wanted
                : holdsOfPrimitive(step, access, value));
      }
      value = field != null ? field.reference(value) : element(step, access, value);
      if (value == PathStep.NONE) {
        return false;
      }
    }
    return end.test(value) == wanted;
  }

  /** Null if the class is new, and the call is the agent's own. */
  static <V> @Nullable V lookUp(ClassCache<V> cache, Class<?> type) {
    V known = cache.known(type);
    return known != null ? known : learn(cache, type);
  }

  private static <V> @Nullable V learn(ClassCache<V> cache, Class<?> type) {
    AgentWork work = AgentWork.begin();
    if (work == null) {
      return null;
    }
    try {
      return cache.get(type);
    } finally {
      work.end();
    }
  }

  private boolean holdsOfPrimitive(PathStep step, PathStep.Access access, Object owner) {
    if (access.how() == PathStep.ARRAY_ELEMENT) {
      return isInside(step, owner)
          && end.test(access.type(), Field.bitsAt(owner, (int) step.index)) == wanted;
    }
    long size =
        switch (access.how()) {
          case PathStep.ARRAY_LENGTH -> Array.getLength(owner);
          case PathStep.STRING_LENGTH -> RawText.length((String) owner);
          default -> step.size(owner);
        };
    return size != Snapshot.NO_SIZE && end.test('J', size) == wanted;
  }

  private static @Nullable Object element(PathStep step, PathStep.Access access, Object owner) {
    if (access.how() == PathStep.ARRAY_ELEMENT) {
      return isInside(step, owner) ? ((Object[]) owner)[(int) step.index] : PathStep.NONE;
    }
    Shortcut shortcut = access.shortcut();
    Object found = shortcut == null ? Shortcut.UNDECIDED : shortcut.find(owner);
    if (found != Shortcut.UNDECIDED) {
      return found;
    }
    return access.how() == PathStep.ELEMENT ? step.element(owner) : PathStep.NONE;
  }

  private static boolean isInside(PathStep step, Object array) {
    return step.index >= 0 && step.index < Array.getLength(array);
  }
}

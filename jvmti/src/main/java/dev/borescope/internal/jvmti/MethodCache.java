package dev.borescope.internal.jvmti;

import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.JvmtiException;
import java.lang.ref.WeakReference;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns method ids into methods. It holds them weakly, so that it keeps no class loaded, and takes
 * no lock, since an event can interrupt any code that uses it. A lost race costs one more lookup.
 */
final class MethodCache {
  private static final int INDEX_BITS = 13;

  private final Environment environment;
  private final @Nullable Entry[] entries = new Entry[1 << INDEX_BITS];

  private static final class Entry extends WeakReference<MethodImpl> {
    Entry(MethodImpl method) {
      super(method);
    }
  }

  MethodCache(Environment environment) {
    this.environment = environment;
  }

  /** Throws {@code INVALID_METHODID} if the method's class has been unloaded. */
  MethodImpl get(long id) {
    // Ids are addresses, mostly in runs eight bytes apart, and such a run never collides with
    // itself.
    int index = (int) ((id >>> 3) ^ (id >>> (3 + INDEX_BITS))) & (entries.length - 1);
    Entry entry = entries[index];
    MethodImpl method = entry == null ? null : entry.get();
    return method != null && method.id == id ? method : resolve(id, index);
  }

  private MethodImpl resolve(long id, int index) {
    Class<?> holder = (Class<?>) Calls.GetMethodDeclaringClass(environment.handle(), null, id);
    MethodImpl method = new MethodImpl(environment, holder, id);
    entries[index] = new Entry(method);
    return method;
  }

  /** Empty if the method's class has been unloaded. */
  Optional<JvmMethod> find(long id) {
    try {
      return Optional.of(get(id));
    } catch (JvmtiException e) {
      if (e.error() != JvmtiError.INVALID_METHODID) {
        throw e;
      }
      return Optional.empty();
    }
  }
}

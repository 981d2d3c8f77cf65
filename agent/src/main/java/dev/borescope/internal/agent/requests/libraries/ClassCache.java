package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.requests.tracking.Room;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * A value for each class that was met lately. Unlike a {@link ClassValue} it takes no lock and
 * stores nothing in the class. It keeps no class loaded.
 */
abstract class ClassCache<V> {
  private static final int SLOTS = 32;
  private static final int WAYS = 4;

  private final @Nullable Entry<?>[] entries = new Entry<?>[SLOTS];

  /** Most places only ever see one class. */
  private Entry<?> newest = new Entry<>(null, "");

  private static final class Entry<V> extends WeakReference<Class<?>> {
    final V value;

    Entry(@Nullable Class<?> type, V value) {
      super(type);
      this.value = value;
    }
  }

  /** It may be asked about a class again. */
  abstract V compute(Class<?> type);

  @SuppressWarnings("unchecked") // Only add stores entries.
  final V get(Class<?> type) {
    Entry<?> likely = newest;
    return likely.get() == type ? (V) likely.value : search(type);
  }

  @SuppressWarnings("unchecked")
  private V search(Class<?> type) {
    int first = System.identityHashCode(type);
    for (int way = 0; way < WAYS; way++) {
      Entry<?> entry = entries[(first + way) & (SLOTS - 1)];
      if (entry != null && entry.get() == type) {
        return (V) entry.value;
      }
    }
    return add(type, first);
  }

  private V add(Class<?> type, int first) {
    Room.check();
    V value = compute(type);
    int slot = first;
    for (int way = 0; way < WAYS; way++) {
      Entry<?> entry = entries[(first + way) & (SLOTS - 1)];
      if (entry == null || entry.refersTo(null)) {
        slot = first + way;
        break;
      }
    }
    Entry<V> added = new Entry<>(type, value);
    RawAccess.release(entries, slot & (SLOTS - 1), added);
    newest = added;
    return value;
  }
}

package dev.borescope.internal.agent.instrument;

import dev.borescope.internal.memory.FullHeap;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * A value for each class that was met lately. Unlike a {@link ClassValue} it takes no lock and
 * stores nothing in the class. It keeps no class loaded.
 */
public abstract class ClassCache<V> {
  private static final int USUAL_SLOTS = 32;
  private static final int WAYS = 4;

  private final @Nullable Entry<?>[] entries;

  /** Most places only ever see one class. */
  private Entry<?> newest = new Entry<>(null, "");

  private static final class Entry<V> extends WeakReference<Class<?>> {
    final V value;

    Entry(@Nullable Class<?> type, V value) {
      super(type);
      this.value = value;
    }
  }

  protected ClassCache() {
    this(USUAL_SLOTS);
  }

  /** Takes a power of two. */
  protected ClassCache(int slots) {
    entries = new Entry<?>[slots];
  }

  /** It may be asked about a class again. */
  protected abstract V compute(Class<?> type);

  public final V get(Class<?> type) {
    V known = known(type);
    return known != null ? known : add(type, System.identityHashCode(type));
  }

  /** Null if it would have to be computed. It calls only intrinsics. */
  @SuppressWarnings("unchecked") // Only add stores entries.
  public final @Nullable V known(Class<?> type) {
    Entry<?> likely = newest;
    return likely.get() == type ? (V) likely.value : search(type);
  }

  @SuppressWarnings("unchecked")
  private @Nullable V search(Class<?> type) {
    int first = System.identityHashCode(type);
    for (int way = 0; way < WAYS; way++) {
      Entry<?> entry = entries[(first + way) & (entries.length - 1)];
      if (entry != null && entry.get() == type) {
        return (V) entry.value;
      }
    }
    return null;
  }

  private V add(Class<?> type, int first) {
    FullHeap.check();
    V value = compute(type);
    int slot = first;
    for (int way = 0; way < WAYS; way++) {
      Entry<?> entry = entries[(first + way) & (entries.length - 1)];
      if (entry == null || entry.refersTo(null)) {
        slot = first + way;
        break;
      }
    }
    Entry<V> added = new Entry<>(type, value);
    RawAccess.release(entries, slot & (entries.length - 1), added);
    newest = added;
    return value;
  }
}

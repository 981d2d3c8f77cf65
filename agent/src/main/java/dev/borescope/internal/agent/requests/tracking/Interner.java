package dev.borescope.internal.agent.requests.tracking;

import dev.borescope.internal.model.Profile;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One object for each distinct text, up to a limit, past which all share that of "other". It also
 * remembers what recent raw texts came to, which spares working that out again.
 */
abstract class Interner<T> {
  private static final int RECENT_SLOTS = 512;
  private static final int MAX_RECENT_LENGTH = 2048;

  private final Map<String, T> all = new ConcurrentHashMap<>();
  private final AtomicLong characters = new AtomicLong();
  private final @Nullable Recent<?>[] recent = new Recent<?>[RECENT_SLOTS];

  /** A long text is known by its identity, and held weakly. */
  private record Recent<T>(Object raw, Object variant, T value) {
    @SuppressWarnings("unchecked") // Only remember makes them.
    boolean isOf(String text) {
      return raw instanceof String
          ? raw.equals(text)
          : ((WeakReference<String>) raw).refersTo(text);
    }
  }

  /** It is called once for a text, under a lock of the map's. */
  abstract T create(String text);

  final T of(String text, int limit) {
    T known = all.get(text);
    if (known != null) {
      return known;
    }
    boolean fits = all.size() < limit && characters.get() + text.length() <= Limits.CHARACTERS;
    return fits ? add(text) : other();
  }

  final T other() {
    T known = all.get(Profile.OTHER);
    return known != null ? known : add(Profile.OTHER);
  }

  final @Nullable T find(String text) {
    return all.get(text);
  }

  /** What {@link #remember} was last told, if that is still known. Variants must be identical. */
  @SuppressWarnings("unchecked") // Only remember stores them.
  final @Nullable T recall(String raw, Object variant) {
    Recent<?> found = recent[slotOf(raw, variant)];
    return found != null && found.variant == variant && found.isOf(raw) ? (T) found.value : null;
  }

  final T remember(String raw, Object variant, T value) {
    Object held = raw.length() <= MAX_RECENT_LENGTH ? raw : new WeakReference<>(raw);
    recent[slotOf(raw, variant)] = new Recent<>(held, variant, value);
    return value;
  }

  final void clear() {
    all.clear();
    Arrays.fill(recent, null);
  }

  private T add(String text) {
    Room.check();
    return all.computeIfAbsent(text, creator);
  }

  private final Function<String, T> creator =
      new Function<>() {
        @Override
        public T apply(String text) {
          characters.addAndGet(text.length());
          return create(text);
        }
      };

  private static int slotOf(String raw, Object variant) {
    int hash =
        (raw.length() <= MAX_RECENT_LENGTH ? raw.hashCode() : raw.length()) + variant.hashCode();
    return (hash ^ hash >>> 16) & (RECENT_SLOTS - 1);
  }
}

package dev.borescope.internal.recording.bore;

import dev.borescope.internal.model.Span;
import org.jspecify.annotations.Nullable;

/**
 * What a thread was working for, as it told {@code context_slots.c}: a state word, then a span's
 * three.
 *
 * @param request its number, or zero
 * @param endpoint the number of its endpoint, or zero if that was not yet known
 * @param isInCall whether the thread was in a statement or in I/O, whose time is measured
 */
public record RawContext(long request, int endpoint, boolean isInCall, @Nullable Span span) {
  static final int WORDS = 4;

  // The state is [request:46 endpoint:16 in a call:1 has a span:1].
  private static final int HAS_SPAN = 1;
  private static final int IN_CALL = 2;
  private static final int ENDPOINT_SHIFT = 2;
  private static final int REQUEST_SHIFT = ENDPOINT_SHIFT + Character.SIZE;

  /** Zero for a thread that has no context. */
  public static long state(long request, int endpoint, boolean isInCall, boolean hasSpan) {
    return request << REQUEST_SHIFT
        | (long) endpoint << ENDPOINT_SHIFT
        | (isInCall && request != 0 ? IN_CALL : 0)
        | (hasSpan ? HAS_SPAN : 0);
  }

  public static long requestOf(long state) {
    return state >>> REQUEST_SHIFT;
  }

  static RawContext read(long[] words, int from) {
    long state = words[from];
    return new RawContext(
        requestOf(state),
        (char) (state >>> ENDPOINT_SHIFT),
        (state & IN_CALL) != 0,
        (state & HAS_SPAN) == 0
            ? null
            : Span.of(words[from + 1], words[from + 2], words[from + 3]));
  }
}

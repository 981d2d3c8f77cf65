package dev.borescope.internal.formats.gclog;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The bytes in use around a collection.
 *
 * @param committed the heap's size afterwards, or {@link Figures#UNKNOWN}
 * @param percent ZGC's figure for {@code before}, as a share of the limit; zero for other
 *     collectors
 */
record HeapChange(long before, long after, long committed, int percent) {
  private static final Pattern CHANGE =
      Pattern.compile(
          "(?<![\\d.,])(SIZE)(?:\\((?:SIZE|(\\d{1,3})%)\\))?->(SIZE)\\((?:(SIZE)|\\d{1,3}%)\\)"
              .replace("SIZE", Figures.SIZE));

  /** The first in a text, as in {@code 21M->6M(61M)} or {@code 104M(10%)->88M(9%)}. */
  static @Nullable HeapChange in(CharSequence text) {
    Matcher match = CHANGE.matcher(text);
    return !match.find()
        ? null
        : new HeapChange(
            Figures.bytes(match.group(1)),
            Figures.bytes(match.group(3)),
            match.group(4) == null ? Figures.UNKNOWN : Figures.bytes(match.group(4)),
            match.group(2) == null ? 0 : Integer.parseInt(match.group(2)));
  }
}

package dev.borescope.internal.heap.analysis;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The reachable strings and string builders that contain some text, the shortest first. */
public record TextSearch(long matchCount, List<Match> matches) {
  private static final int REFERRERS = 3;

  /** The characters that are shown on each side of a match. */
  private static final int CONTEXT = 60;

  /** A long string is decoded so many characters at a time. */
  private static final int WINDOW = 1 << 16;

  /**
   * One string.
   *
   * @param text the part around its first match
   * @param start where that part starts
   * @param referrers the first few
   */
  public record Match(
      Item object,
      String text,
      long start,
      long length,
      String holder,
      long referrerCount,
      List<Inspection.Referrer> referrers) {}

  public static TextSearch of(Heap heap, String text, boolean ignoresCase, int limit) {
    Search search = new Search(heap, text, ignoresCase);
    LongArrayList found = new LongArrayList();
    heap.shareReachable(
        heap.typesWhere(Strings::isText),
        "searching strings",
        object -> {
          Strings.Chars chars = search.chars(object);
          if (chars != null && search.firstIn(chars) >= 0) {
            synchronized (found) {
              found.add(chars.length() << Integer.SIZE | object);
            }
          }
        });
    found.unstableSort(null);
    Values values = new Values(heap);
    List<Match> matches = new ArrayList<>();
    for (int at = 0; at < Math.min(limit, found.size()); at++) {
      int object = (int) found.getLong(at);
      Strings.Chars chars = requireNonNull(search.chars(object));
      long first = search.firstIn(chars);
      long start = Math.max(0, first - CONTEXT);
      matches.add(
          new Match(
              Item.of(heap, object),
              chars.read(heap, start, (int) (first - start) + text.length() + CONTEXT),
              start,
              chars.length(),
              Holder.of(heap, object),
              heap.referrers().count(object),
              Inspection.referrers(heap, values, object, REFERRERS)));
    }
    return new TextSearch(found.size(), matches);
  }

  /** For any thread. */
  private static final class Search {
    private final Heap heap;
    private final int length;
    private final Strings[] readers;
    private final ToIntFunction<String> finder;

    Search(Heap heap, String text, boolean ignoresCase) {
      this.heap = heap;
      length = text.length();
      readers = new Strings[heap.types.size()];
      for (Type type : heap.types.all()) {
        if (Strings.isText(type)) {
          readers[type.index] = new Strings(heap, type);
        }
      }
      Pattern anyCase =
          Pattern.compile(text, Pattern.LITERAL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
      finder =
          !ignoresCase
              ? window -> window.indexOf(text)
              : window -> {
                Matcher matcher = anyCase.matcher(window);
                return matcher.find() ? matcher.start() : -1;
              };
    }

    Strings.@Nullable Chars chars(int object) {
      return readers[heap.graph.type(object)].chars(object);
    }

    long firstIn(Strings.Chars chars) {
      for (long start = 0; start + length <= chars.length(); start += WINDOW) {
        int at = finder.applyAsInt(chars.read(heap, start, WINDOW + length));
        if (at >= 0) {
          return start + at;
        }
      }
      return -1;
    }
  }
}

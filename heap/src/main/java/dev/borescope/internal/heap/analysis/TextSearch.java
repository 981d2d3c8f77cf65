package dev.borescope.internal.heap.analysis;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The reachable strings and string builders that contain some text, the shortest first. */
public record TextSearch(long matchCount, List<Match> matches) {
  private static final int REFERRERS = 3;

  /** The characters that are shown on each side of a match. */
  private static final int CONTEXT = 60;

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
              Paths.holderAndStrength(heap, object),
              heap.referrers().count(object),
              Inspection.referrers(heap, values, object, REFERRERS)));
    }
    return new TextSearch(found.size(), matches);
  }

  /** For any thread. */
  private static final class Search {
    private final Heap heap;
    private final boolean ignoresCase;
    private final char[] wanted;
    private final Strings[] readers;

    Search(Heap heap, String text, boolean ignoresCase) {
      this.heap = heap;
      this.ignoresCase = ignoresCase;
      wanted = text.toCharArray();
      for (int at = 0; at < wanted.length; at++) {
        wanted[at] = folded(wanted[at]);
      }
      readers = new Strings[heap.types.size()];
      for (Type type : heap.types.all()) {
        if (Strings.isText(type)) {
          readers[type.index] = new Strings(heap, type);
        }
      }
    }

    Strings.@Nullable Chars chars(int object) {
      return readers[heap.graph.type(object)].chars(object);
    }

    /** Reads in place: most strings are short, and a copy would cost more than the search. */
    long firstIn(Strings.Chars chars) {
      for (long start = 0; start + wanted.length <= chars.length(); start++) {
        int same = 0;
        while (same < wanted.length && folded(chars.at(heap, start + same)) == wanted[same]) {
          same++;
        }
        if (same == wanted.length) {
          return start;
        }
      }
      return -1;
    }

    private char folded(char letter) {
      return ignoresCase ? Character.toLowerCase(Character.toUpperCase(letter)) : letter;
    }
  }
}

package dev.borescope.internal.heap.analysis;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One view of a heap, for a browser. Its text comes from the dump, and is not yet safe to show.
 *
 * @param hasMore whether a higher limit would give more rows
 */
public record Page(String title, List<Row> rows, boolean hasMore) {
  public enum View {
    /** What an object dominates. */
    TREE,
    /** Those of them that have one class. */
    GROUP,
    FIELDS,
    /** The elements of a collection. */
    ENTRIES,
    REFERRERS,
    PATH,
    CLASSES,
    INSTANCES,
    SEARCH
  }

  /**
   * Which page.
   *
   * @param object 0 for the whole heap
   * @param text a class's name, or what to search for
   */
  public record Address(View view, int object, String text) {
    public Address(View view, int object) {
      this(view, object, "");
    }
  }

  /**
   * A line.
   *
   * @param retainedBytes -1 if it has no size
   * @param object the one that it stands for, or the largest of several, or 0
   * @param target where opening it leads
   */
  public record Row(long retainedBytes, String text, int object, @Nullable Address target) {
    public static Row note(String text) {
      return new Row(-1, text, 0, null);
    }
  }
}

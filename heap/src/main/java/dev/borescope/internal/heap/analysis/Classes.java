package dev.borescope.internal.heap.analysis;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.heap.dump.Census;
import dev.borescope.internal.heap.dump.Histogram;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.dump.Types;
import dev.borescope.internal.heap.dump.ValueType;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.Tree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The table of classes, or of groups of them. Sums are of the rows that pass the filter.
 *
 * @param reachableOnly false if the dump was only counted, so that garbage is included
 */
public record Classes(
    boolean reachableOnly, long rowCount, long objects, long shallowBytes, List<Row> classes) {
  /** What a row stands for. */
  public enum Grouping {
    CLASS,
    PACKAGE,
    LOADER
  }

  /** Which rows come first. */
  public enum Order {
    SHALLOW,
    RETAINED,
    COUNT
  }

  /**
   * A class or a group.
   *
   * @param loader the id of a class's loader, unless it is the boot loader, or of a group's
   * @param retainedBytes what its objects retain each on its own, with nothing counted twice
   */
  public record Row(
      String name,
      @Nullable String loader,
      long objects,
      long shallowBytes,
      @Nullable Long retainedBytes) {}

  /**
   * What to list.
   *
   * @param filter keeps the classes whose name has a match
   */
  public record Query(@Nullable Pattern filter, Grouping grouping, Order order, int limit) {}

  public static Classes of(Heap heap, Query query) {
    Groups groups =
        new Groups(heap.types, query, type -> Item.of(heap, heap.loaderOf(type)).title());
    Histogram sums =
        query.grouping == Grouping.CLASS
            ? groups.sum(heap.histogram)
            : heap.tree.histogram(Tree.TOP, groups.ofType, groups.rows.size());
    return groups.table(sums, true);
  }

  public static Classes of(Census census, Query query) {
    Groups groups =
        new Groups(census.types, query, type -> type.loaderId() == 0 ? "boot loader" : "loader");
    return groups.table(groups.sum(census.histogram()), false);
  }

  /** Group 0 takes what the filter leaves out. */
  private static final class Groups {
    final int[] ofType;
    final List<Row> rows = new ArrayList<>(List.of(new Row("", null, 0, 0, null)));
    private final Query query;

    Groups(Types types, Query query, Function<Type, String> loaderTitle) {
      this.query = query;
      ofType = new int[types.size()];
      Map<Object, Integer> numbers = new HashMap<>();
      for (Type type : types.all()) {
        if (query.filter != null && !query.filter.matcher(type.name).find()) {
          continue;
        }
        Object key =
            switch (query.grouping) {
              case CLASS -> type;
              case PACKAGE -> packageOf(type);
              case LOADER -> type.loaderId();
            };
        if (numbers.putIfAbsent(key, rows.size()) == null) {
          String loader = type.loaderId() == 0 ? null : "0x" + Long.toHexString(type.loaderId());
          rows.add(
              switch (query.grouping) {
                case CLASS -> new Row(type.name, loader, 0, 0, null);
                case PACKAGE -> new Row(packageOf(type), null, 0, 0, null);
                case LOADER -> new Row(loaderTitle.apply(type), loader, 0, 0, null);
              });
        }
        ofType[type.index] = requireNonNull(numbers.get(key));
      }
    }

    /** Retained sizes add up only where each group is one type. */
    Histogram sum(Histogram byType) {
      Histogram sums = new Histogram(rows.size());
      for (int type = 0; type < ofType.length; type++) {
        sums.add(ofType[type], byType.count(type), byType.shallow(type));
        sums.addRetained(ofType[type], byType.retained(type));
      }
      return sums;
    }

    Classes table(Histogram sums, boolean hasRetained) {
      List<Row> filled = new ArrayList<>();
      long objects = 0;
      long bytes = 0;
      for (int group = 1; group < rows.size(); group++) {
        if (sums.count(group) > 0) {
          Row row = rows.get(group);
          Long retained = hasRetained ? Long.valueOf(sums.retained(group)) : null;
          filled.add(
              new Row(row.name, row.loader, sums.count(group), sums.shallow(group), retained));
          objects += sums.count(group);
          bytes += sums.shallow(group);
        }
      }
      filled.sort((one, other) -> Long.compare(rank(other), rank(one)));
      List<Row> shown = List.copyOf(filled.subList(0, Math.min(filled.size(), query.limit)));
      return new Classes(hasRetained, filled.size(), objects, bytes, shown);
    }

    private long rank(Row row) {
      return switch (query.order) {
        case SHALLOW -> row.shallowBytes;
        case RETAINED -> Objects.requireNonNullElse(row.retainedBytes, row.shallowBytes);
        case COUNT -> row.objects;
      };
    }

    private static String packageOf(Type type) {
      int dot = type.name.lastIndexOf('.');
      if (dot > 0) {
        return type.name.substring(0, dot);
      }
      return type.isArray() && type.element != ValueType.OBJECT
          ? "(primitive arrays)"
          : "(unnamed package)";
    }
  }
}

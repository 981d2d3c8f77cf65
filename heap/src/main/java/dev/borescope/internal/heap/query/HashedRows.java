package dev.borescope.internal.heap.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Spliterators;
import java.util.stream.StreamSupport;
import org.h2.message.DbException;
import org.h2.value.DataType;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows whose columns equal some values. H2 has no hash join, and would scan the inner
 * table for each outer row. The first search by some columns does scan; the second sorts the rows
 * by their hashes, in 8 bytes a row.
 */
final class HashedRows<R> {
  private static final long[] SEARCHED_ONCE = {};

  private final Rows<R> rows;
  private final List<Rows.Attribute<R>> attributes;
  private final List<R> all = new ArrayList<>();

  /** By the columns that are searched: each row's hash, then its place in {@link #all}. */
  private final Map<BitSet, long[]> sorted = new HashMap<>();

  HashedRows(Rows<R> rows) {
    this.rows = rows;
    attributes = rows.attributes();
  }

  /** Takes by column the value that it must equal, or null, and converts those in place. */
  Iterator<R> find(@Nullable Value[] wanted) {
    BitSet columns = new BitSet();
    for (int at = 0; at < wanted.length; at++) {
      Value value = wanted[at];
      TypeInfo type = attributes.get(at).type();
      if (value != null && isHashable(value, type)) {
        try {
          wanted[at] = value.convertTo(type);
        } catch (DbException outOfRange) {
          return Collections.emptyIterator();
        }
        columns.set(at);
      }
    }
    if (columns.isEmpty() || sorted.putIfAbsent(columns, SEARCHED_ONCE) == null) {
      return matching(rows.scan(), columns, wanted);
    }
    long[] entries = sorted.compute(columns, (key, old) -> isSorted(old) ? old : sort(key));
    int hash = 0;
    for (int at = columns.nextSetBit(0); at >= 0; at = columns.nextSetBit(at + 1)) {
      hash = 31 * hash + Objects.hashCode(wanted[at]);
    }
    int found = Arrays.binarySearch(entries, (long) hash << Integer.SIZE);
    List<R> candidates = new ArrayList<>();
    for (int at = found < 0 ? ~found : found;
        at < entries.length && entries[at] >> Integer.SIZE == hash;
        at++) {
      candidates.add(all.get((int) entries[at]));
    }
    return matching(candidates.iterator(), columns, wanted);
  }

  /** Other pairs of types, such as text that ignores case, can be equal with different hashes. */
  private static boolean isHashable(Value value, TypeInfo column) {
    int type = value.getValueType();
    return type == Value.NULL
        || type == column.getValueType()
        || (DataType.isNumericType(type) && column.getValueType() == Value.BIGINT);
  }

  private static boolean isSorted(long @Nullable [] entries) {
    return entries != null && entries.length > 0;
  }

  private long[] sort(BitSet columns) {
    if (all.isEmpty()) {
      rows.scan().forEachRemaining(all::add);
    }
    long[] entries = new long[all.size()];
    for (int place = 0; place < entries.length; place++) {
      int hash = 0;
      for (int at = columns.nextSetBit(0); at >= 0; at = columns.nextSetBit(at + 1)) {
        hash = 31 * hash + attributes.get(at).cell().apply(all.get(place)).hashCode();
      }
      entries[place] = (long) hash << Integer.SIZE | place;
    }
    Arrays.sort(entries);
    return entries;
  }

  /** For IN, H2 searches once for each value, so a row that only may match would come twice. */
  private Iterator<R> matching(Iterator<R> candidates, BitSet columns, @Nullable Value[] wanted) {
    return StreamSupport.stream(Spliterators.spliteratorUnknownSize(candidates, 0), false)
        .filter(
            row -> {
              for (int at = columns.nextSetBit(0); at >= 0; at = columns.nextSetBit(at + 1)) {
                if (!attributes.get(at).cell().apply(row).equals(wanted[at])) {
                  return false;
                }
              }
              return true;
            })
        .iterator();
  }
}

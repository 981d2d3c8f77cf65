package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Field;
import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether keys have changed since they were hashed, though a dump has no {@code hashCode} to
 * run. Records, {@code Objects.hash} and IDEs all sum the fields' hashes by powers of 31. If such a
 * sum of some fields gives the stored hashes but for a constant, the formula is found. If no seed,
 * other multiplier or other field can account for that constant, a field had another value when it
 * was hashed.
 */
final class KeyHashes {
  private static final int KEYS = 24;
  private static final int MOST_FIELDS = 5;
  private static final int MOST_SEED = 127;
  private static final int MOST_TEXT = 1000;
  private static final int USUAL_MULTIPLIER = 31;
  private static final int MOST_MULTIPLIER = 101;

  /** Lombok's hashes of true, false and null, after the JDK's. */
  private static final int[][] LOMBOK = {{1231, 79}, {1237, 97}, {0, 43}};

  /** For each field, the hash that it has in each key. */
  private final List<int[]> columns = new ArrayList<>();

  private final int[] stored;
  private int multiplier = USUAL_MULTIPLIER;
  private boolean fits;
  private boolean isOff;

  private KeyHashes(int[] stored) {
    this.stored = stored;
  }

  /** Takes keys of one class, and the hash under which each is stored. */
  static boolean haveChanged(Heap heap, IntArrayList keys, IntArrayList hashes) {
    if (keys.size() < KEYS) {
      return false;
    }
    KeyHashes search = new KeyHashes(Arrays.copyOf(hashes.toIntArray(), KEYS));
    Type type = heap.type(keys.getInt(0));
    if (type.fields().size() > MOST_FIELDS || new IntOpenHashSet(search.stored).size() < KEYS / 2) {
      return false;
    }
    boolean hasConstant = false;
    for (Field field : type.fields()) {
      int[] column = new int[KEYS];
      IntOpenHashSet unknown = new IntOpenHashSet();
      for (int at = 0; at < KEYS; at++) {
        Integer hash = hash(heap, keys.getInt(at), field);
        column[at] = hash == null ? 0 : hash;
        if (hash == null) {
          unknown.add(field.slot() < 0 ? 0 : heap.slot(keys.getInt(at), field.slot()));
        }
      }
      // One object in all keys, such as an enum's constant, may add any number.
      if (unknown.size() == 1) {
        return false;
      }
      if (unknown.isEmpty()) {
        search.columns.add(column);
        hasConstant |= new IntOpenHashSet(column).size() == 1;
      }
    }
    search.extend(new int[KEYS], 0, 1);
    return hasConstant && search.isOff && !search.fitsAnotherFormula();
  }

  private boolean fitsAnotherFormula() {
    for (int pass = 0; pass < 2; pass++) {
      for (multiplier = 1; multiplier <= MOST_MULTIPLIER && !fits; multiplier += 2) {
        extend(new int[KEYS], 0, 1);
      }
      for (int[] column : columns) {
        for (int[] pair : LOMBOK) {
          if (Arrays.stream(column).allMatch(hash -> hash == pair[0])) {
            Arrays.fill(column, pair[1]);
          }
        }
      }
    }
    return fits;
  }

  /** Tries each order of each choice of the columns that are not in the set {@code used}. */
  private void extend(int[] sums, int used, int power) {
    for (int column = 0; column < columns.size(); column++) {
      if ((used & (1 << column)) == 0) {
        int[] next = new int[KEYS];
        for (int at = 0; at < KEYS; at++) {
          next[at] = sums[at] * multiplier + columns.get(column)[at];
        }
        compare(next, power * multiplier);
        extend(next, used | (1 << column), power * multiplier);
      }
    }
  }

  /** A concurrent map drops the top bit, which unspreading copies to bit 15. */
  private void compare(int[] sums, int power) {
    int rest = stored[0] - sums[0];
    for (int at = 1; at < KEYS; at++) {
      int gap = stored[at] - sums[at] - rest;
      if (((gap + (1 << 16)) & 0x7FFF) != 0 || Math.abs((gap << 1) >> 1) > 1 << 16) {
        return;
      }
    }
    isOff = true;
    for (int seed = 0; seed <= MOST_SEED; seed++) {
      int difference = stored[0] ^ (sums[0] + seed * power);
      fits |= difference == 0 || difference == 0x8000_8000;
    }
  }

  /** Null unless the JDK specifies it. */
  private static @Nullable Integer hash(Heap heap, int object, Field field) {
    if (field.slot() < 0) {
      return heap.record(object) < 0 ? null : heap.primitive(object, field).hashCode();
    }
    int target = heap.slot(object, field.slot());
    if (target == 0) {
      return 0;
    }
    Type type = heap.type(target);
    if (type.name.equals("java.lang.String")) {
      String text = Strings.text(heap, target, MOST_TEXT);
      return text == null || text.length() == MOST_TEXT ? null : text.hashCode();
    }
    Field boxed = type.name.startsWith("java.lang.") ? type.field("value") : null;
    return boxed != null && boxed.slot() < 0 ? hash(heap, target, boxed) : null;
  }
}

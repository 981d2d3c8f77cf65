package dev.borescope.internal.heap.dump;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Arrays;

/**
 * Numbers objects from 1 in the order of their ids, with no sort and no entry for each. It is a
 * bitmap of the address space, in pages, and each word also counts the bits before it. That takes
 * 3% of the dumped heap's size, which is small enough to stay in the processor's cache.
 */
public final class Addresses {
  private static final int WORD_BITS = 5;
  private static final int PAGE_WORDS = 64;
  private static final int PAGE_BITS = WORD_BITS + 6;
  private static final int SPARSENESS = 32;
  private static final int MOST_NEAR_PAGES = 1 << 28;

  /** The low half of a word is the bitmap, and the high half the number of its first object. */
  private final Long2ObjectOpenHashMap<long[]> pages = new Long2ObjectOpenHashMap<>();

  /** The same pages from the first key on, where keys are as dense as a heap's. */
  private long[][] nearPages = {};

  private long firstKey;
  private long lastKey = -1;
  private long[] lastPage = new long[0];

  /** Objects are in the unsigned order of this. Ids that are not addresses stay dense too. */
  public static long sortKey(long id) {
    return Long.rotateRight(id, 3);
  }

  /** Returns 0 for null, and for an object that is not in the dump. Safe from any thread. */
  public int numberOf(long id) {
    long key = sortKey(id);
    long near = (key >>> PAGE_BITS) - firstKey;
    long[] page =
        near >= 0 && near < nearPages.length ? nearPages[(int) near] : pages.get(key >>> PAGE_BITS);
    if (page == null) {
      return 0;
    }
    long word = page[(int) (key >>> WORD_BITS) & (PAGE_WORDS - 1)];
    int bit = 1 << (int) key;
    int bits = (int) word;
    return (bits & bit) == 0 ? 0 : (int) (word >>> 32) + Integer.bitCount(bits & (bit - 1));
  }

  void add(long id) {
    long key = sortKey(id);
    if (key >>> PAGE_BITS != lastKey) {
      lastKey = key >>> PAGE_BITS;
      lastPage = page(lastKey);
    }
    lastPage[(int) (key >>> WORD_BITS) & (PAGE_WORDS - 1)] |= 1L << (key & 31);
  }

  void addAll(Addresses other) {
    for (Long2ObjectMap.Entry<long[]> entry : other.pages.long2ObjectEntrySet()) {
      long[] mine = pages.putIfAbsent(entry.getLongKey(), entry.getValue());
      for (int word = 0; mine != null && word < PAGE_WORDS; word++) {
        mine[word] |= entry.getValue()[word];
      }
    }
  }

  /** Ends the adding, and returns how many objects there are. */
  long assignNumbers() {
    long[] keys = pages.keySet().toLongArray();
    Arrays.sort(keys);
    if (keys.length > 0) {
      firstKey = keys[0];
      long span = keys[keys.length - 1] - firstKey + 1;
      nearPages =
          new long[(int) Math.min(span, Math.min(MOST_NEAR_PAGES, (long) SPARSENESS * keys.length))]
              [];
    }
    long next = 1;
    for (long key : keys) {
      long[] page = pages.get(key);
      next = number(page, next);
      if (key - firstKey < nearPages.length) {
        nearPages[(int) (key - firstKey)] = page;
      }
    }
    return next - 1;
  }

  private static long number(long[] page, long first) {
    long next = first;
    for (int word = 0; word < PAGE_WORDS; word++) {
      int count = Long.bitCount(page[word]);
      page[word] |= next << 32;
      next += count;
    }
    return next;
  }

  private long[] page(long key) {
    long[] page = pages.get(key);
    if (page == null) {
      page = new long[PAGE_WORDS];
      pages.put(key, page);
    }
    return page;
  }
}

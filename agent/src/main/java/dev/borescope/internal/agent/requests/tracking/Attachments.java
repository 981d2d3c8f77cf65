package dev.borescope.internal.agent.requests.tracking;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

import dev.borescope.internal.agent.instrument.RawAccess;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Values that belong to the application's objects, by identity, since a loaded class can get no new
 * field. An object may have several, in a queue. For any thread; it runs none of an object's code.
 *
 * <p>Most entries are gone within microseconds, and a weak reference would be half their cost. So
 * an entry holds its key until it has met two {@linkplain #sweep sweeps}, and only weakly from
 * then.
 */
public final class Attachments<V> {
  private static final int BUCKETS = Math.max(1024, Limits.ATTACHMENTS / 32);
  private static final int MAX_CHAIN = 64;

  private static final int SPINS_BEFORE_YIELDING = 100;
  private static final int LEAST_SPINS = 10_000;
  private static final long PATIENCE_NANOS = 200_000_000;

  /** The bits of an object's header that hold its identity hash in every layout up to JDK 27. */
  private static final long HASH_BITS = ((1L << 28) - 1) << 11;

  private static final boolean SEES_HASHES = seesHashes();

  /** Stands in a bucket while a thread changes its chain. */
  private static final Entry LOCKED = new Entry(Attachments.class, 0, Attachments.class);

  private final @Nullable Entry[] buckets = new Entry[BUCKETS];
  private volatile boolean isFull;
  private final Tracker tracker;

  /** Hears of each value in a sweep. */
  public interface Visitor<V> {
    /** Returns whether to keep it. An orphan's object has been collected, so it goes anyway. */
    boolean visit(V value, boolean isOrphan);
  }

  private static final class Entry {
    final int hash;
    volatile @Nullable WeakReference<Object> weakKey;
    @Nullable Object key;
    Object value;
    @Nullable Entry next;
    boolean wasSwept;

    // The ring of one key's values. Only the oldest's entry is in the bucket's chain.
    Entry later = this;
    Entry earlier = this;
    int size = 1;

    Entry(Object key, int hash, Object value) {
      this.key = key;
      this.hash = hash;
      this.value = value;
    }

    boolean isOf(Object wanted, int wantedHash) {
      if (hash != wantedHash || key == wanted) {
        return hash == wantedHash;
      }
      WeakReference<Object> weak = weakKey;
      return weak != null && weak.refersTo(wanted);
    }
  }

  Attachments(Tracker tracker) {
    this.tracker = tracker;
  }

  /** Adds a value after the object's others. False, with the loss counted, if there is no room. */
  boolean add(Object key, V value) {
    boolean isAdded = !isFull && insert(key, value);
    if (!isAdded) {
      tracker.countLoss();
    }
    return isAdded;
  }

  private boolean insert(Object key, V value) {
    Room.check();
    Entry added = new Entry(key, System.identityHashCode(key), value);
    int bucket = added.hash & (BUCKETS - 1);
    Entry head = lock(bucket);

    try {
      int length = 0;
      for (Entry entry = head; entry != null; entry = entry.next, length++) {
        if (entry.isOf(key, added.hash)) {
          return append(entry, added);
        }
      }
      if (length < MAX_CHAIN) {
        added.next = head;
        head = added;
      }
      return length < MAX_CHAIN;
    } finally {
      RawAccess.release(buckets, bucket, head);
    }
  }

  /** False if it certainly has no value. That mostly takes one read. */
  public boolean mayHave(Object key) {
    return !lacksHash(key);
  }

  /** The oldest. */
  @SuppressWarnings("unchecked") // Only add stores values.
  public @Nullable V get(@Nullable Object key) {
    if (key == null || lacksHash(key)) {
      return null;
    }
    int hash = System.identityHashCode(key);
    for (Entry entry = headOf(hash & (BUCKETS - 1)); entry != null; entry = entry.next) {
      if (entry.isOf(key, hash)) {
        return (V) entry.value;
      }
    }
    return null;
  }

  public @Nullable V takeOldest(@Nullable Object key) {
    return take(key, false);
  }

  public @Nullable V takeNewest(@Nullable Object key) {
    return take(key, true);
  }

  /** For the feed's thread. The visitor may be null. */
  @SuppressWarnings("unchecked") // Only add stores values.
  public void sweep(@Nullable Visitor<V> visitor) {
    long size = 0;
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      for (Entry entry = buckets[bucket] == null ? null : headOf(bucket);
          entry != null;
          entry = entry.next) {
        weaken(entry);
        WeakReference<Object> weak = entry.weakKey;
        boolean isOrphan = weak != null && weak.refersTo(null);
        boolean stays = !isOrphan;
        Entry member = entry;
        for (int count = entry.size; visitor != null && count > 0; count--, member = member.later) {
          stays &= visitor.visit((V) member.value, isOrphan);
        }
        if (stays) {
          size += entry.size;
        } else {
          remove(bucket, entry);
        }
      }
    }
    isFull = size > Limits.ATTACHMENTS;
  }

  /** Drops the entries that hold their objects, for a heap that is full. It allocates nothing. */
  void letGo() {
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      for (Entry entry = headOf(bucket); entry != null; entry = entry.next) {
        if (entry.key != null) {
          remove(bucket, entry);
        }
      }
    }
  }

  /** Keeps nothing from now on. */
  void close() {
    isFull = true;
    Arrays.fill(buckets, null);
  }

  private static void weaken(Entry entry) {
    Object key = entry.key;
    if (key != null && entry.wasSwept) {
      entry.weakKey = new WeakReference<>(key);
      entry.key = null;
    }
    entry.wasSwept = true;
  }

  private static boolean append(Entry oldest, Entry added) {
    if (oldest.size >= Limits.ATTACHMENTS / 2) {
      return false;
    }
    added.key = null;
    added.later = oldest;
    added.earlier = oldest.earlier;
    oldest.earlier.later = added;
    oldest.earlier = added;
    oldest.size++;
    return true;
  }

  @SuppressWarnings("unchecked") // Only add stores values.
  private @Nullable V take(@Nullable Object key, boolean newest) {
    if (key == null || lacksHash(key)) {
      return null;
    }
    int hash = System.identityHashCode(key);
    int bucket = hash & (BUCKETS - 1);
    if (RawAccess.acquire(buckets, bucket) == null) {
      return null;
    }
    Entry head = lock(bucket);
    try {
      Entry entry = head;
      while (entry != null && !entry.isOf(key, hash)) {
        entry = entry.next;
      }
      if (entry == null) {
        return null;
      }
      Object value = (newest ? entry.earlier : entry).value;
      if (entry.size == 1) {
        head = without(head, entry);
      } else {
        Entry spare = newest ? entry.earlier : entry.later;
        entry.value = newest ? entry.value : spare.value;
        spare.earlier.later = spare.later;
        spare.later.earlier = spare.earlier;
        entry.size--;
      }
      return (V) value;
    } finally {
      RawAccess.release(buckets, bucket, head);
    }
  }

  private void remove(int bucket, Entry entry) {
    RawAccess.release(buckets, bucket, without(lock(bucket), entry));
  }

  /** The entry keeps its link, for a reader that stands on it. */
  private static @Nullable Entry without(@Nullable Entry head, Entry removed) {
    for (Entry entry = head; entry != null; entry = entry.next) {
      if (entry.next == removed) {
        entry.next = removed.next;
      }
    }
    return head == removed ? removed.next : head;
  }

  /** Returns the chain, which the caller must store again. */
  private @Nullable Entry lock(int bucket) {
    Entry head;
    do {
      head = headOf(bucket);
    } while (!RawAccess.replace(buckets, bucket, head, LOCKED));
    return head;
  }

  private @Nullable Entry headOf(int bucket) {
    Entry head = RawAccess.acquire(buckets, bucket);
    return head != LOCKED ? head : await(bucket);
  }

  /** It cannot park, since schedulers call it. A holder that never comes back loses its chain. */
  @SuppressWarnings("ThreadPriorityCheck") // The holder may be waiting for this CPU.
  private @Nullable Entry await(int bucket) {
    long deadline = System.nanoTime() + PATIENCE_NANOS;
    for (int spins = 0; ; spins++) {
      Entry head = RawAccess.acquire(buckets, bucket);
      if (head != LOCKED) {
        return head;
      } else if (spins < SPINS_BEFORE_YIELDING || RawAccess.isVirtual(Thread.currentThread())) {
        Thread.onSpinWait();
      } else {
        Thread.yield();
      }
      // Time alone would run out in one long pause.
      if (spins > LEAST_SPINS
          && System.nanoTime() - deadline > 0
          && RawAccess.replace(buckets, bucket, LOCKED, null)) {
        tracker.countLoss();
      }
    }
  }

  /** An object that was never hashed has no entry, and hashing it would be a call into the JVM. */
  private static boolean lacksHash(Object object) {
    return SEES_HASHES && hasBlankHeader(object);
  }

  /** The low bits are 01 unless it is locked, and then the header may be elsewhere. */
  private static boolean hasBlankHeader(Object object) {
    return (RAW.getLong(object, 0) & (HASH_BITS | 3)) == 1;
  }

  private static boolean seesHashes() {
    Object object = new Object();
    return hasBlankHeader(object)
        && System.identityHashCode(object) != 0
        && !hasBlankHeader(object);
  }
}

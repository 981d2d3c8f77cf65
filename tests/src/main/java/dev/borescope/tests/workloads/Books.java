package dev.borescope.tests.workloads;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Work with known answers for every recorder: it allocates, throws and takes both kinds of lock.
 */
public final class Books {
  public static final int POSTINGS_PER_AUDIT = 200;

  private final Lock auditing = new ReentrantLock();
  private long postings;
  private long balance;

  /** Throws {@link IllegalStateException} if anything does not add up. */
  public void audit() {
    List<long[]> receipts = new ArrayList<>();
    int refused = 0;
    auditing.lock();
    try {
      long before = post(0);
      for (int amount = 1; amount < POSTINGS_PER_AUDIT - 1; amount++) {
        try {
          post(amount % 10 == 0 ? -amount : amount);
          receipts.add(new long[amount]);
        } catch (IllegalArgumentException expected) {
          refused += amount;
        }
      }
      long posted = post(0) - before;
      long received = 0;
      for (long[] receipt : receipts) {
        received += receipt.length;
      }
      // 1 to 198, of which 10 to 190 are refused.
      if (refused != 1_900 || posted != 19_701 - 1_900 || received != posted) {
        throw new IllegalStateException("wrong sums " + List.of(refused, posted, received));
      }
    } finally {
      auditing.unlock();
    }
  }

  /** How often {@link #post} was called. */
  public synchronized long postings() {
    return postings;
  }

  synchronized long post(int amount) {
    postings++;
    if (amount < 0) {
      throw new IllegalArgumentException("negative");
    }
    balance += amount;
    return balance;
  }
}

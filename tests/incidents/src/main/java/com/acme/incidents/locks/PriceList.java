package com.acme.incidents.locks;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** A writer holds a read-write lock for most of each second, and the readers wait. */
@Answer(
    causes = Cause.LOCK,
    names = {"PriceList.reload", "ReentrantReadWriteLock"})
public final class PriceList {
  private static final ReadWriteLock LOCK = new ReentrantReadWriteLock();
  private static final Map<Integer, Integer> PRICES = new HashMap<>();

  private static void reload() throws InterruptedException {
    LOCK.writeLock().lock();
    try {
      for (int page = 0; page < 10; page++) {
        Thread.sleep(60);
        PRICES.put(page, Catalogue.any().price());
      }
    } finally {
      LOCK.writeLock().unlock();
    }
  }

  private static int price(int id) {
    LOCK.readLock().lock();
    try {
      return PRICES.getOrDefault(id, 0);
    } finally {
      LOCK.readLock().unlock();
    }
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("reloader", 1, 200, PriceList::reload);
    Threads.loop("pricing", 10, 5, () -> Program.use(price(Program.random(10))));
    Program.run();
  }
}

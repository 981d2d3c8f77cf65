package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** A reader that finds the table stale asks for the write lock, while it holds the read lock. */
@Answer(causes = Cause.DEADLOCK, names = "RoutingTable.reload|RoutingTable.route")
@Scenario(jdk = 21)
public final class RoutingTable {
  private static final long LIFE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
  private List<String> brokers = List.of("alpha", "beta");
  private long loadedAt = System.nanoTime();

  private String route(int key) {
    lock.readLock().lock();
    try {
      if (System.nanoTime() - loadedAt > LIFE_NANOS) {
        reload();
      }
      return brokers.get(key % brokers.size());
    } finally {
      lock.readLock().unlock();
    }
  }

  private void reload() {
    lock.writeLock().lock();
    try {
      brokers = List.of("alpha", "beta", "gamma");
      loadedAt = System.nanoTime();
    } finally {
      lock.writeLock().unlock();
    }
  }

  public static void main(String[] arguments) throws Exception {
    RoutingTable table = new RoutingTable();
    Threads.loop("dispatcher", 6, 10, () -> Program.use(table.route(Catalogue.any().id())));
    Threads.loop("billing", 2, 10, () -> Program.use(Paperwork.process()));
    Program.run();
  }
}

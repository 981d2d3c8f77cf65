package com.acme.incidents.locks;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Two endpoints take a monitor and a lock in opposite orders, and other requests pile up behind.
 */
@Answer(
    causes = Cause.DEADLOCK,
    names = {"Warehouse.pick", "Warehouse.restock"})
@Scenario(
    load = {
      @Load(path = "/pick", clients = 5, pauseMillis = 5),
      @Load(path = "/restock", clients = 2, pauseMillis = 5)
    })
public final class Warehouse {
  private static final Object SHELVES = new Object();
  private static final Lock LEDGER = new ReentrantLock();

  private static int stock;

  private static int pick() throws InterruptedException {
    synchronized (SHELVES) {
      Thread.sleep(10);
      LEDGER.lock();
      try {
        return --stock;
      } finally {
        LEDGER.unlock();
      }
    }
  }

  private static int restock() throws InterruptedException {
    LEDGER.lock();
    try {
      Thread.sleep(10);
      synchronized (SHELVES) {
        return ++stock;
      }
    } finally {
      LEDGER.unlock();
    }
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Servers.jetty(Map.of("/pick", Warehouse::pick, "/restock", Warehouse::restock)));
  }
}

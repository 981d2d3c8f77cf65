package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Catalogue.Product;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.ReentrantLock;

/** Sixteen threads wake together and meet at a lock and a monitor, each held for microseconds. */
@Answer(causes = {})
@Scenario(jdk = 21, flags = "-XX:+UseG1GC")
public final class AdBudgets {
  private static final int CAMPAIGNS = 64;

  private final ReentrantLock lock = new ReentrantLock();
  private final long[] spent = new long[CAMPAIGNS];
  private final Deque<String> recent = new ArrayDeque<>();

  private int chargeLeastSpent(int price) {
    lock.lock();
    try {
      int least = 0;
      for (int campaign = 1; campaign < CAMPAIGNS; campaign++) {
        least = spent[campaign] < spent[least] ? campaign : least;
      }
      spent[least] += price;
      return least;
    } finally {
      lock.unlock();
    }
  }

  private synchronized void log(String win) {
    if (recent.size() == 1000) {
      recent.removeFirst();
    }
    recent.addLast(win);
  }

  private void bid() {
    Program.use(Paperwork.process());
    for (int slot = 0; slot < 20; slot++) {
      Product product = Catalogue.any();
      log(chargeLeastSpent(product.price()) + " shows " + product.name());
    }
  }

  public static void main(String[] arguments) throws Exception {
    AdBudgets budgets = new AdBudgets();
    ExecutorService bidders = Threads.pool("bidder", 16);
    Threads.every(
        "exchange",
        20,
        () -> {
          for (int i = 0; i < 16; i++) {
            bidders.execute(budgets::bid);
          }
        });
    Program.run();
  }
}
